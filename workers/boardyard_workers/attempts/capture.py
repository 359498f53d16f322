# SPDX-License-Identifier: Apache-2.0
"""Writes a meter's samples into a trace, with markers that are corrected when it ends."""

import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from boardyard_lab.clocks import ClockReading
from boardyard_lab.errors import LabError
from boardyard_lab.meters.protocol import Meter, SampleBlock
from boardyard_schemas.traces import MAX_TIME_NS, Marker, MarkerKind, TraceWriter
from boardyard_workers.attempts.alignment import Aligner, Clock, Fit
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.leases.lease import Reason, Stopped


class Stamp(NamedTuple):
    """A marker, on the clock of whoever made it."""

    kind: MarkerKind
    name: str
    clock: Clock
    time_ns: int
    operations: int | None = None


class Capture:
    """The trace has samples from entry to exit.

    If the meter fails, `on_failure` is called from another thread, and exit raises LabError.
    A meter on the board's clock needs a first reading of that.
    """

    def __init__(
        self,
        meter: Meter,
        path: Path,
        journal: Journal,
        on_failure: Callable[[], None],
        board_clock: ClockReading | None = None,
    ) -> None:
        self.path = path
        self.info = meter.describe()
        self.aligner = Aligner(self.info.clock, journal.zero_ns)
        self.aligner.board_readings += [board_clock] if board_clock else []
        self.longest_stall_ns = 0
        self.labs_phases_until_ns: int | None = None
        """After exit: the last start of a phase from before `begin_measuring`."""
        self.final_fit: Fit | None = None
        self.experiments_markers: list[Marker] = []
        """After exit: those from after `begin_measuring`, corrected."""
        self.delivered_ns: float = -float("inf")
        """The time of the last sample that the file holds."""
        self._delivery = threading.Condition()
        self._meter = meter
        self._journal = journal
        self._on_failure = on_failure
        self._stamps: list[Stamp] = []
        self._labs_stamps: list[Stamp] = []
        self._measuring_from_ns: int | None = None
        self._stop_ns: float = float("inf")
        self._failure: Exception | None = None
        self._thread = threading.Thread(target=self._record, daemon=True)
        header = self.info.header.model_copy(update={"started_at": journal.started_at})
        self._writer = TraceWriter(path, header)
        self._writer.note(warnings=self.info.warnings)

    def __enter__(self) -> Self:
        self._thread.start()
        try:
            self.wait_for(-MAX_TIME_NS)
        except BaseException as error:
            self.__exit__(type(error), error)
            raise
        return self

    def __exit__(self, _kind: object, error: BaseException | None, *_: object) -> None:
        now = self.aligner.fit(provisional=True).place("host", time.monotonic_ns())
        self._stop_ns = -float("inf") if error else now.time_ns + 2 * now.uncertainty_ns
        self._thread.join()
        with self._writer:
            fit = self.final_fit = self.aligner.fit()
            self._correct_markers(fit)
            if self._failure is None and error is None:
                _check_pace(fit)
                self._writer.note(
                    resolution_ns=self._meter.describe().header.resolution_ns,
                    longest_stall_ns=self.longest_stall_ns if self.info.stall_limit_ns else None,
                )
        stopped_by_us = isinstance(error, Stopped) and error.reason is Reason.METER_FAILED
        if self._failure and (error is None or stopped_by_us):
            raise LabError(f"The meter failed. {self._failure}") from self._failure

    def begin_measuring(self) -> None:
        """Stalls count only from here on: flashing and booting may take as long as they like."""
        self._measuring_from_ns = self._journal.now_ns()
        self._labs_stamps = list(self._stamps)

    def wait_for(self, time_ns: int) -> None:
        """Until the trace has a sample at or past a time. A meter is never silent for long."""
        with self._delivery:
            self._delivery.wait_for(lambda: self._failure or self.delivered_ns >= time_ns)
        if self._failure:
            raise Stopped(Reason.METER_FAILED)

    def mark(self, stamp: Stamp) -> None:
        self._write_marker(len(self._stamps), stamp, self.aligner.fit(provisional=True))
        self._stamps.append(stamp)

    @contextmanager
    def phase(
        self, name: str, operations: Callable[[], int | None] = lambda: None
    ) -> Iterator[None]:
        """By the lab host's clock. `operations` is asked at the end."""
        self.mark(Stamp(MarkerKind.BEGIN, name, "host", time.monotonic_ns()))
        yield
        self.mark(Stamp(MarkerKind.END, name, "host", time.monotonic_ns(), operations()))

    def _write_marker(self, number: int, stamp: Stamp, fit: Fit) -> Marker:
        time_ns, uncertainty_ns = fit.place(stamp.clock, stamp.time_ns)
        marker = Marker(
            kind=stamp.kind,
            name=stamp.name,
            time_ns=time_ns,
            uncertainty_ns=uncertainty_ns,
            operations=stamp.operations,
            id=number,
        )
        self._writer.mark(marker)
        return marker

    def _correct_markers(self, fit: Fit) -> None:
        markers = [self._write_marker(n, stamp, fit) for n, stamp in enumerate(self._stamps)]
        labs = markers[: len(self._labs_stamps)]
        self.experiments_markers = markers[len(labs) :]
        begins = (marker.time_ns for marker in labs if marker.kind is MarkerKind.BEGIN)
        self.labs_phases_until_ns = max(begins, default=None)
        # With no mark from the board, its clock's readings show how well one would have done.
        times_ns = [stamp.time_ns for stamp in self._stamps if stamp.clock == "board"]
        if times_ns := times_ns or [reading.clock_ns for reading in self.aligner.board_readings]:
            worst_ns = max(fit.place("board", time_ns).uncertainty_ns for time_ns in times_ns)
            self._writer.note(alignment=fit.alignment(worst_ns), warnings=fit.jumps())

    def _record(self) -> None:
        try:
            with closing(self._meter.blocks()) as blocks:
                for block in blocks:
                    self.delivered_ns = self._write_block(block)
                    self._wake_waiters()
                    if self.delivered_ns > self._stop_ns:
                        return
        except Exception as error:
            self._failure = error
            self._on_failure()
            self._wake_waiters()

    def _wake_waiters(self) -> None:
        with self._delivery:
            self._delivery.notify_all()

    def _write_block(self, block: SampleBlock) -> int:
        """Returns the time of its last sample."""
        writer, zero_ns = self._writer, self.aligner.zero_ns
        start_ns, digital = block.start_ns - zero_ns, None
        self.aligner.meter_readings += block.clock_readings
        if self._measuring_from_ns is not None and start_ns >= self._measuring_from_ns:
            self.longest_stall_ns = max(self.longest_stall_ns, block.longest_stall_ns)
        if block.digital is not None:
            lines = np.arange(len(writer.header.digital), dtype=np.uint32)[:, None]
            digital = (block.digital >> lines & 1).astype(bool)
        if block.after_gap:
            writer.gap()
        if block.times_ns is not None:
            self.aligner.add_stamp_error(block.start_ns, block.stamp_error_ns)
            writer.append_stamped(block.times_ns - zero_ns, block.values, digital)
            return int(block.times_ns[-1]) - zero_ns
        writer.append(start_ns, block.values, digital)
        assert writer.header.rate_hz is not None
        return start_ns + round((len(block.values[0]) - 1) * 1e9 / writer.header.rate_hz)


def _check_pace(fit: Fit) -> None:
    """Every energy is out by as much as the clock that times the samples."""
    if fit.host_to_meter and (drift := fit.host_to_meter.drift).is_excessive:
        raise LabError(
            f"The meter's clock gains {drift.rate:+.2%} on the lab host's, which no crystal does, "
            "so its energies would be wrong. Check its rate, and that nothing was suspended."
        )
