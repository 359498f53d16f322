# SPDX-License-Identifier: Apache-2.0
"""Writes a trace, only ever appending, so that each prefix of the file is a trace too."""

import os
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import astuple
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from boardyard_schemas.traces.blocks import PREAMBLE, Block, Kind, json_payload
from boardyard_schemas.traces.entries import Entries, join, summarize_every
from boardyard_schemas.traces.errors import TraceError
from boardyard_schemas.traces.index import GrowingIndex, pages_due
from boardyard_schemas.traces.intake import check_columns, check_time_range
from boardyard_schemas.traces.layout import (
    BLOCK_SAMPLES,
    ENTRY_SAMPLES,
    FAN_OUT,
    PAGE_ENTRIES,
    Columns,
    Layout,
)
from boardyard_schemas.traces.models import Alignment, Marker, TraceHeader, TraceNotes
from boardyard_schemas.traces.period import Period
from boardyard_schemas.traces.pyramid import next_level
from boardyard_schemas.traces.timeline import Timeline

_PAGE_SAMPLES = PAGE_ENTRIES * ENTRY_SAMPLES


class TraceWriter:
    """Creates a trace at `path`, which must not exist. Any thread may call any method.

    What a call wrote is visible to readers when it returns. A refused call writes nothing.
    """

    def __init__(self, path: str | os.PathLike[str], header: TraceHeader) -> None:
        self.path = Path(path)
        self.header = header
        period = None if header.rate_hz is None else Period.of_rate(header.rate_hz)
        self._layout = Layout(header, period)
        self._index = GrowingIndex(self._layout)
        self._unpaged_blocks: dict[int, Columns] = {}
        self._unmerged_pages: defaultdict[int, list[Entries]] = defaultdict(list)
        self._timeline = Timeline(self._layout, self._index, self._unpaged_blocks.__getitem__)
        self._in_run = False
        self._lock = threading.RLock()

        self._file = self.path.open("xb")
        self._size = len(PREAMBLE)
        with self._writing():
            self._file.write(PREAMBLE)
            self._write(Kind.HEADER, json_payload(header), *(astuple(period) if period else ()))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def next_ns(self) -> int | None:
        """The `start_ns` that continues even samples with no gap; None before the first."""
        with self._lock:
            index, period = self._index, self._layout.period
            if period is None or not index.samples:
                return None
            return index.run_start_ns[-1] + period.offset_ns(index.samples - index.run_firsts[-1])

    def append(self, start_ns: int, values: ArrayLike, digital: ArrayLike | None = None) -> None:
        """Adds even samples, as values[channel, n] and digital[line, n]; NaN is a missing reading.

        A `start_ns` past `next_ns` records a gap. Where the period is not a whole number of
        nanoseconds, it may be out by one either way.
        """
        period = self._layout.period
        if period is None:
            raise TraceError("the header gives no rate: use append_stamped")
        if not isinstance(start_ns, int | np.integer):
            raise TraceError(f"start_ns is {start_ns!r}: give a whole number of nanoseconds")
        columns = check_columns(self._layout, None, values, digital)
        count = columns.values.shape[1]
        with self._lock:
            run_start_ns, position = self._place(int(start_ns), period)
            check_time_range(run_start_ns, run_start_ns + period.offset_ns(position + count))
            with self._writing():
                for first, stop in _blocks(count):
                    first_ns = run_start_ns + period.offset_ns(position + first)
                    last_ns = run_start_ns + period.offset_ns(position + stop - 1)
                    starts_run = position + first == 0
                    self._write_samples(columns.part(first, stop), starts_run, first_ns, last_ns)

    def append_stamped(
        self, times_ns: ArrayLike, values: ArrayLike, digital: ArrayLike | None = None
    ) -> None:
        """Adds uneven samples. Times may repeat; only `gap` makes a gap, however long a step is."""
        if self._layout.period is not None:
            raise TraceError("the header gives a rate: use append")
        columns = check_columns(self._layout, np.asarray(times_ns), values, digital)
        times = columns.times_ns
        assert times is not None
        with self._lock:
            if len(times) and self._index.samples and times[0] < self._index.run_last_ns[-1]:
                raise _backwards(int(times[0]), self._index.run_last_ns[-1])
            with self._writing():
                for first, stop in _blocks(len(times)):
                    ends_ns = int(times[first]), int(times[stop - 1])
                    self._write_samples(columns.part(first, stop), not self._in_run, *ends_ns)

    def gap(self) -> None:
        """Says that nothing is known between the last sample and the next."""
        with self._writing():
            self._in_run = False

    def mark(self, marker: Marker) -> None:
        """Adds a marker, at any time and in any order."""
        payload = json_payload(marker)
        with self._writing():
            self._index.add(self._write(Kind.MARKER, payload))

    def note(
        self,
        *,
        resolution_ns: int | None = None,
        longest_stall_ns: int | None = None,
        alignment: Alignment | None = None,
        warnings: Iterable[str] = (),
    ) -> None:
        """Adds what has been learnt. A figure replaces an earlier one; warnings accumulate."""
        notes = TraceNotes(
            resolution_ns=resolution_ns,
            longest_stall_ns=longest_stall_ns,
            alignment=alignment,
            warnings=[warnings] if isinstance(warnings, str) else list(warnings),
        )
        payload = json_payload(notes)
        with self._writing():
            self._index.add(self._write(Kind.NOTES, payload))

    def close(self) -> None:
        """Finishes the trace. Does nothing the second time."""
        with self._lock:
            if self._file.closed:
                return
            with self._writing():
                index = self._write(Kind.INDEX, self._index.encode())
                self._write(Kind.END, b"", index.offset)
            self._file.close()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock:
            if self._file.closed:
                raise TraceError(f"{self.path} is closed, and takes nothing more")
            try:
                yield
                self._file.flush()
            except BaseException:
                # A block may be half written. Left as it is, the file reads like one after a crash.
                self._file.close()
                raise

    def _place(self, start_ns: int, period: Period) -> tuple[int, int]:
        """The start of the run in which samples from `start_ns` belong, and their place in it."""
        next_ns = self.next_ns
        if next_ns is None:
            return start_ns, 0
        rounding_ns = 1 if period.remainder else 0
        if start_ns < next_ns - rounding_ns:
            raise _backwards(start_ns, next_ns)
        if self._in_run and start_ns <= next_ns + rounding_ns:
            return self._index.run_start_ns[-1], self._index.samples - self._index.run_firsts[-1]
        return max(start_ns, next_ns), 0

    def _write_samples(self, part: Columns, starts_run: bool, first_ns: int, last_ns: int) -> None:
        index, count, payload = self._index, part.values.shape[1], part.encode()
        # Decoded from the payload, because the caller may reuse its arrays.
        self._unpaged_blocks[len(index.block_stops)] = self._layout.decode(payload, count)
        index.add(self._write(Kind.SAMPLES, payload, count, starts_run, first_ns, last_ns))
        self._in_run = True

        pages = len(index.page_offsets(1))
        if pages < pages_due(index.samples, 1):
            first, stop = pages * _PAGE_SAMPLES, (pages + 1) * _PAGE_SAMPLES
            self._write_page(1, summarize_every(self._timeline, ENTRY_SAMPLES, first, stop))
            for block in [b for b in self._unpaged_blocks if index.block_stops[b] <= stop]:
                del self._unpaged_blocks[block]

    def _write_page(self, level: int, page: Entries) -> None:
        number = len(self._index.page_offsets(level))
        self._index.add(self._write(Kind.PAGE, page.view(np.uint8).tobytes(), level, number))
        self._unmerged_pages[level].append(page)
        if len(self._unmerged_pages[level]) == FAN_OUT:
            entries = join(self._layout, self._unmerged_pages.pop(level))
            self._write_page(level + 1, next_level(self._layout, entries))

    def _write(self, kind: Kind, payload: bytes, *fields: int) -> Block:
        block = Block.around(payload, kind, self._size, *fields)
        self._file.write(block.frame())
        self._file.write(payload)
        self._size = block.end
        return block


def _blocks(samples: int) -> list[tuple[int, int]]:
    return [(at, min(at + BLOCK_SAMPLES, samples)) for at in range(0, samples, BLOCK_SAMPLES)]


def _backwards(time_ns: int, earliest_ns: int) -> TraceError:
    return TraceError(
        f"samples at {time_ns} ns go backwards: the next may be no earlier than {earliest_ns} ns"
    )
