# SPDX-License-Identifier: Apache-2.0
"""What a run of the `codry` experiment is given."""

from typing import Literal

from pydantic import Field

from boardyard_workers.experiments.codry.link import LinkName
from boardyard_workers.experiments.codry.pair import Variant
from boardyard_workers.experiments.gpurip.params import NetworkParams


class CodryParams(NetworkParams):
    study: Literal["record", "faults"] = "record"
    """One recording and its cost; or wrong predictions, cut links and altered messages."""
    variant: Variant = "speculation"
    """Each has what those before it have. They are the paper's Naive, OursM, OursMD and OursMDS."""
    link: LinkName = "wifi"
    """20 ms and 80 Mbit/s, 50 ms and 40 Mbit/s, or no limits."""
    earlier_recordings: int = Field(3, ge=0, le=10)
    """That speculation has in its history."""
    inputs: int = Field(10, ge=1, le=100)
    """New ones, on which each recording is replayed."""
    mispredictions: int = Field(20, ge=0, le=200)
    """For faults: wrong values, five to a recording."""
    link_faults: int = Field(20, ge=0, le=200)
    """For faults: cuts, and as many altered messages."""
