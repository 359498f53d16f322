# SPDX-License-Identifier: Apache-2.0
"""Puts the board's times and the lab host's on a trace, which keeps the meter's clock."""

import threading
import time
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.clocks import ClockMap, ClockReading, Drift, Moment
from boardyard_lab.errors import LabError
from boardyard_lab.meters.protocol import MeterClock
from boardyard_lab.runner import Runner
from boardyard_schemas.traces import Alignment

# Each reading wakes the board, and so shows in its power.
READING_EVERY_S = 10.0
_GOOD_READING_NS = 300_000
_BOUND_CHECKS = 256
_MOST_CORRECTIONS = 8  # each leaves a thousandth of the error, or less

Clock = Literal["host", "board"]


@dataclass(frozen=True)
class Fit:
    """What a set of readings says. A map is None where there is nothing to relate."""

    meter_clock: MeterClock
    zero_ns: int
    board_to_host: ClockMap | None
    host_to_meter: ClockMap | None
    block_starts_ns: list[int]
    stamp_errors_ns: list[int]

    def place(self, clock: Clock, time_ns: int) -> Moment:
        moment = Moment(time_ns, 0)
        for step in self._steps(clock):
            moment = step.carry(moment)
        stamp_error_ns = self._stamp_error_ns(moment)
        return Moment(moment.time_ns - self.zero_ns, moment.uncertainty_ns + stamp_error_ns)

    def trace_times(self, board_ns: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where `place` puts each of some rising times of the board's. They still rise."""
        for step in self._steps("board"):
            board_ns = step.carry_all(board_ns)
        return np.maximum.accumulate(board_ns) - self.zero_ns

    def board_times(self, trace_ns: NDArray[np.int64], near_ns: int) -> NDArray[np.int64]:
        """The reverse of `trace_times`, for times that start at about the board's `near_ns`."""
        board_ns = trace_ns - trace_ns[0] + near_ns
        for _ in range(_MOST_CORRECTIONS):
            short_ns = trace_ns - self.trace_times(board_ns)
            board_ns += short_ns
            if np.abs(short_ns).max() <= 1:
                break
        return np.maximum.accumulate(board_ns)

    def worst_ns(self, start_ns: int, end_ns: int) -> int:
        """The largest uncertainty in a range of the board's times."""
        times_ns = np.linspace(start_ns, end_ns, _BOUND_CHECKS, dtype=np.int64).tolist()
        return max(self.place("board", time_ns).uncertainty_ns for time_ns in times_ns)

    def alignment(self, uncertainty_ns: int) -> Alignment:
        if self.meter_clock == "board":
            return Alignment(method="shared clock", uncertainty_ns=uncertainty_ns)
        drifts = [step.drift for step in (self.board_to_host, self.host_to_meter) if step]
        drift = Drift(sum(each.rate for each in drifts), sum(each.error for each in drifts))
        known = drift.is_clear and not any(self.jumps())
        return Alignment(
            method="message exchange",
            uncertainty_ns=uncertainty_ns,
            drift_ppm=-drift.rate * 1e6 if known else None,
        )

    def jumps(self) -> Iterator[str]:
        meter = self.host_to_meter if self.meter_clock == "own" else None
        for whose, step in (("board", self.board_to_host), ("meter", meter)):
            if step and step.jumped:
                yield (
                    f"The {whose}'s clock did not keep a steady pace with the lab host's, "
                    "so some markers are less certain."
                )

    def _steps(self, clock: Clock) -> list[ClockMap]:
        steps = self.board_to_host if clock == "board" else None, self.host_to_meter
        return [step for step in steps if step and clock != self.meter_clock]

    def _stamp_error_ns(self, moment: Moment) -> int:
        """The worst of the blocks whose samples may be the moment's neighbours."""
        first = bisect_left(self.block_starts_ns, moment.time_ns - moment.uncertainty_ns) - 1
        stop = bisect_right(self.block_starts_ns, moment.time_ns + moment.uncertainty_ns) + 1
        return max(self.stamp_errors_ns[max(first, 0) : stop], default=0)


class Aligner:
    """Gathers readings of the clocks, from any thread. The board's must precede its first use."""

    def __init__(self, meter_clock: MeterClock, host_zero_ns: int) -> None:
        self.board_readings: list[ClockReading] = []
        self.meter_readings = self.board_readings if meter_clock == "board" else []
        self._meter_clock = meter_clock
        self._host_zero_ns = host_zero_ns
        self._stamp_errors: list[tuple[int, int]] = []

    @property
    def zero_ns(self) -> int:
        """What the meter's clock showed at the trace's time zero."""
        if self._meter_clock != "board":
            return self._host_zero_ns
        first = self.board_readings[0]
        return self._host_zero_ns + first.clock_ns - first.host_ns

    def add_stamp_error(self, block_start_ns: int, error_ns: int) -> None:
        self._stamp_errors.append((block_start_ns, error_ns))

    def fit(self, *, provisional: bool = False) -> Fit:
        """A provisional fit takes only the latest readings, and so no time."""
        used = slice(-1 if provisional else 0, None)
        board, meter = self.board_readings[used], self.meter_readings[used]
        errors = self._stamp_errors[used]
        return Fit(
            meter_clock=self._meter_clock,
            zero_ns=self.zero_ns,
            board_to_host=ClockMap.to_host(board) if board else None,
            host_to_meter=ClockMap.from_host(meter) if meter else None,
            block_starts_ns=[start_ns for start_ns, _ in errors],
            stamp_errors_ns=[error_ns for _, error_ns in errors],
        )


def best_reading(runner: Runner, *, at_least: int, patience_s: float) -> ClockReading:
    """On a busy host most readings are poor. A fit drops those that lie between two good ones."""
    until = time.monotonic() + patience_s
    readings = [runner.read_clock() for _ in range(at_least)]
    while True:
        best = min(readings, key=lambda reading: reading.uncertainty_ns)
        if best.uncertainty_ns <= _GOOD_READING_NS or time.monotonic() >= until:
            return best
        readings = [best, runner.read_clock()]


@contextmanager
def reading_regularly(connect: Callable[[], Runner], aligner: Aligner) -> Iterator[None]:
    """Reads the board's clock during long commands too, on a connection of its own."""
    done = threading.Event()

    def read() -> None:
        # With no more readings the bounds grow. A dead board is for the experiment to notice.
        if not done.wait(READING_EVERY_S):
            with suppress(LabError), connect() as runner:
                while not done.is_set():
                    aligner.board_readings.append(runner.read_clock())
                    done.wait(READING_EVERY_S)

    threading.Thread(target=read, daemon=True).start()
    try:
        yield
    finally:
        done.set()
