# SPDX-License-Identifier: Apache-2.0
"""What callers rely on from any meter."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.clocks import ClockReading
from boardyard_schemas.traces import TraceHeader

SILENCE_LIMIT_S = 15

MeterClock = Literal["host", "board", "own"]


@dataclass(frozen=True)
class MeterInfo:
    header: TraceHeader
    clock: MeterClock
    """Whose clock times the samples. A meter's own is set by the host's at the start of a run."""
    stall_limit_ns: int | None = None
    """A block with a longer stall than this makes a measurement unusable."""
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class SampleBlock:
    """Samples with no gap among them. Between blocks of even samples, a jump in time is a gap."""

    start_ns: int
    values: NDArray[np.float32]
    """One row a channel, in watts, amperes or volts. NaN is a missing reading."""
    digital: NDArray[np.uint32] | None = None
    """One word a sample, with the first line in bit 0."""
    longest_stall_ns: int = 0
    """The longest that the host held up the board, counted from the start of the stall."""
    times_ns: NDArray[np.int64] | None = None
    """Each sample's time, from a meter with no rate."""
    stamp_error_ns: int = 0
    """How far each of those may be from the moment that its sample stands for."""
    after_gap: bool = False
    clock_readings: tuple[ClockReading, ...] = ()
    """From a meter with a clock of its own."""


class Meter(Protocol):
    """Both methods raise LabError if the meter cannot be read."""

    def describe(self) -> MeterInfo:
        """The resolution may follow the board's activity, so ask again after a run."""

    def blocks(self) -> Generator[SampleBlock]:
        """Never ends, and is never silent for long. Closing it lets go of the instrument."""
