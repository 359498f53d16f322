# SPDX-License-Identifier: Apache-2.0
"""What callers rely on from any meter."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.base import Origin


@dataclass(frozen=True)
class MeterInfo:
    origin: Origin
    rails: tuple[str, ...]
    """No rail is a total of others, so their sum is the board's power."""
    digital: tuple[str, ...]
    """The digital channels, from bit 0 up."""
    period_ns: int
    resolution_ns: int
    """The shortest change that the samples really resolve. Never less than the period."""
    stall_limit_ns: int | None
    """A block with a longer stall than this makes a measurement unusable."""
    source: str


@dataclass(frozen=True, eq=False)
class SampleBlock:
    """Evenly spaced samples, each the mean over its period. A jump in `start_ns` is a gap."""

    start_ns: int
    """On the lab host's `time.monotonic_ns()`."""
    power_w: NDArray[np.float32]
    """One row a rail."""
    digital: NDArray[np.uint32]
    longest_stall_ns: int
    """The longest that the host held up the board, counted from the start of the stall."""


class Meter(Protocol):
    """Every method raises LabError if the meter cannot be reached."""

    def describe(self) -> MeterInfo:
        """The resolution is that of recent activity, so ask once the board has booted."""

    def blocks(self) -> Iterator[SampleBlock]:
        """About ten blocks a second, from the moment of this call to that of `stop`."""

    def stop(self) -> None:
        """End the stream that is running, or else the next one. Call it from any thread."""
