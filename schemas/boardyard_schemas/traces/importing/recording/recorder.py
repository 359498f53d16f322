# SPDX-License-Identifier: Apache-2.0
"""Writes a planned file's samples to a trace."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from math import inf
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.base import Origin
from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.errors import Tally
from boardyard_schemas.traces.importing.planning.plan import Plan
from boardyard_schemas.traces.importing.recording.order import Order
from boardyard_schemas.traces.importing.recording.pace import Pace
from boardyard_schemas.traces.importing.recording.readings import Readings
from boardyard_schemas.traces.importing.recording.samples import Window, channels_of, windows_of
from boardyard_schemas.traces.importing.source import Rows
from boardyard_schemas.traces.models import MAX_TIME_NS, Marker, SampleKind, TraceHeader
from boardyard_schemas.traces.period import Period
from boardyard_schemas.traces.writer import TraceWriter


class Recorder:
    def __init__(self, stack: ExitStack, plan: Plan, target: Path, name: str) -> None:
        assert plan.time_base is not None
        self.plan = plan
        self.last_ns = 0
        """The last sample's time on the trace's clock."""
        self._stack, self._target, self._name = stack, target, name
        self._source, self._clock = plan.source, plan.time_base.clock
        exported = self._source.exported
        self._rate_hz = plan.time_base.rate_hz or (exported.header.rate_hz if exported else None)
        self.order = Order(self._clock) if self._clock else None
        max_step_s = plan.options.max_step_s or (inf if exported else None)
        self._pace = Pace(max_step_s and max_step_s * 1e9)
        self._readings = Readings(channels_of(plan))
        self._blanks = Tally()
        self._samples = 0
        self._after_blank = False
        self._writer: TraceWriter | None = None

    def record(self, batches: Iterable[Rows]) -> None:
        with np.errstate(over="ignore", invalid="ignore"):
            for window in windows_of(self.plan, batches):
                self._readings.watch(window)
                self._record(window)
        if not self._samples:
            raise refusal("It holds no readings.", "Check the columns, or choose another file.")
        if self.order and self._samples > 1 and not self._blanks.count and not self._pace.advances:
            message = f"All its samples have the same time by {self._clock}."
            raise refusal(message, "Ignore that column, and give the sample rate (--rate).")

    @property
    def zero_ns(self) -> int:
        """What the file's clock shows at the trace's time zero."""
        if self.order:
            return self.order.zero_ns or 0
        return self._source.exported.start_ns or 0 if self._source.exported else 0

    def warnings(self) -> Iterator[str]:
        yield from self._source.warnings
        if self.order:
            yield from self.order.warnings()
        if exported := self._source.exported:
            yield from exported.notes.warnings
            return
        yield from self._pace.warnings()
        place = self._source.place
        if self._blanks.count:
            yield f"A gap is left for {self._blanks.text('row', place)} with no reading."
        yield from self._readings.warnings(place)

    def finish(self, markers: Sequence[Marker]) -> None:
        assert self._writer is not None
        resolution_ns = max(self._pace.burst_ns, self._pace.tick_ns) or None
        if exported := self._source.exported:
            resolution_ns = exported.notes.resolution_ns or exported.header.resolution_ns
            shifted = ((marker, marker.time_ns - self.zero_ns) for marker in exported.markers)
            own = [
                m.model_copy(update={"time_ns": at}) for m, at in shifted if abs(at) < MAX_TIME_NS
            ]
            markers = [*own, *markers]
        for marker in markers:
            self._writer.mark(marker)
        self._writer.note(
            resolution_ns=resolution_ns,
            alignment=exported.notes.alignment if exported else None,
            warnings=[text[:2000] for text in dict.fromkeys(self.warnings())],
        )

    def _record(self, window: Window) -> None:
        breaks = np.empty(0, np.intp)
        if self.order:
            window, steps, restarts = self.order.mend(window)
            if not self._source.exported:
                window, steps = self._pace.spread_if_coarse(window, steps)
        window, resumed, kept = self._without_blanks(window)
        if not window.size:
            return
        if self.order:
            if kept is not None:
                restarts = np.searchsorted(kept, restarts)
                steps = np.diff(window.times_ns, prepend=self.last_ns)
            gaps = self._pace.find_gaps(window, steps, first=0 if self._samples else 1)
            breaks = np.union1d(restarts, gaps)
        breaks = np.union1d(breaks, resumed)
        starts = set(breaks.tolist())
        for first, stop in pairwise(sorted({0, *starts, window.size})):
            self._append(window.take(slice(first, stop)), after_gap=first in starts)
        self._samples += window.size

    def _without_blanks(
        self, window: Window
    ) -> tuple[Window, NDArray[np.intp], NDArray[np.intp] | None]:
        """Also gives the samples that follow rows with no reading, and the rows that were kept."""
        if not self._after_blank and not np.isnan(window.values[0]).any():
            return window, np.empty(0, np.intp), None
        blank = np.asarray(np.isnan(window.values).all(axis=0))
        follows_blank = np.concatenate([[self._after_blank], blank[:-1]])
        self._after_blank = bool(blank[-1])
        if blank.any():
            self._blanks.add(int(blank.sum()), int(window.lines[blank.argmax()]))
        # An uneven mean lasts until the next sample, so the first blank row is what ends it.
        ends_means = self._source.sample_kind is SampleKind.MEAN and not self._rate_hz
        kept = np.flatnonzero(~(blank & follows_blank) if ends_means else ~blank)
        return window.take(kept), np.flatnonzero((follows_blank & ~blank)[kept]), kept

    def _append(self, run: Window, after_gap: bool) -> None:
        writer = self._writer or self._start()
        if after_gap:
            writer.gap()
        digital = run.digital if len(run.digital) else None
        first, last = int(run.times_ns[0]), int(run.times_ns[-1])
        if self._rate_hz is None:
            writer.append_stamped(run.times_ns, run.values, digital)
            self.last_ns = last
            return
        if not self.order:
            first, last = map(Period.of_rate(self._rate_hz).offset_ns, (first, last))
        if last >= MAX_TIME_NS - 2e9 / self._rate_hz:
            raise refusal(
                "At this rate, it lasts more than 104 days.", "Correct the rate (--rate)."
            )
        next_ns = writer.next_ns
        start_ns = first if next_ns is None else max(first, next_ns) if after_gap else next_ns
        writer.append(start_ns, run.values, digital)
        self.last_ns = last

    def _start(self) -> TraceWriter:
        header = TraceHeader(
            origin=Origin.IMPORTED,
            source=f"{self._name[:800]} ({self._source.format})",
            started_at=self._started_at(),
            channels=channels_of(self.plan),
            total_rail=self.plan.total_rail,
            digital=[line for lines in self.plan.digital.values() for line in lines],
            rate_hz=self._rate_hz,
            sample_kind=self._source.sample_kind,
        )
        self._writer = self._stack.enter_context(TraceWriter(self._target, header))
        return self._writer

    def _started_at(self) -> datetime | None:
        zero = datetime.fromtimestamp(0, UTC) if self._clock and self._clock.zero == "utc" else None
        if self._source.exported:
            zero = self._source.exported.header.started_at
        return (
            zero + timedelta(microseconds=self.zero_ns // 1000) if zero else self._source.started_at
        )
