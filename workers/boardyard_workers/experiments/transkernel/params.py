# SPDX-License-Identifier: Apache-2.0
"""What a run of the `transkernel` experiment is given."""

from pydantic import Field

from boardyard_workers.experiments import Model


class TranskernelParams(Model):
    cycles: int = Field(50, ge=0, le=10_000)
    """Of suspend and resume under ARK, each followed by a check of every device."""
    rounds: int = Field(15, ge=1, le=1000)
    """In each, a native cycle is counted beside one under ARK, and one beside the baseline's."""
    faults: int = Field(20, ge=0, le=1000)
    """Of each kind: an instruction without a rule, a warning, a bus error, and a late device."""
    seed: int = Field(1, ge=0)
