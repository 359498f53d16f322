# SPDX-License-Identifier: Apache-2.0
"""What a run of the `trustshadow` experiment is given."""

from typing import Literal

from pydantic import Field

from boardyard_workers.experiments import Model

Operation = Literal[
    "null-call",
    "open-close",
    "mmap",
    "page-fault",
    "signal-install",
    "signal-delivery",
    "fork-exit",
    "fork-exec",
    "select",
    "context-switch",
]
Writing = Literal["sequential-write", "random-write", "sequential-sync", "random-sync"]


class TrustShadowParams(Model):
    study: Literal["programs", "leaks", "tampering", "operation", "file", "nginx"] = "programs"
    """The first three are checks. The others compare costs: native, shielded, and encrypted too."""
    operation: Operation = "null-call"
    writing: Writing = "sequential-write"
    """For `file`: of 4 KiB at a time, with `sync` each followed by fsync."""
    protected: bool = True
    """For `file`: whether the manifest protects it."""
    response_kib: int = Field(1, ge=1, le=4096)
    """For `nginx`."""
    rounds: int = Field(5, ge=1, le=100)
    """In each, the three modes take a turn."""
    faults: int = Field(20, ge=1, le=1000)
    """For `tampering`: of each kind."""
    seed: int = Field(1, ge=0, le=1_000_000)
