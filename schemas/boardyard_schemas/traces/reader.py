# SPDX-License-Identifier: Apache-2.0
"""Opens a trace, follows it as it grows, and answers questions about it."""

import mmap
import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.blocks import MAGIC, PREAMBLE, VERSION
from boardyard_schemas.traces.errors import DamageError, EmptyTraceError, TraceError
from boardyard_schemas.traces.info import describe
from boardyard_schemas.traces.layout import BLOCK_SAMPLES
from boardyard_schemas.traces.models import (
    MAX_PIXELS,
    MAX_TIME_NS,
    Rollup,
    TraceInfo,
    TraceView,
    WindowStats,
)
from boardyard_schemas.traces.rollup import roll_up, step_means
from boardyard_schemas.traces.snapshot import Snapshot
from boardyard_schemas.traces.timeline import Stretch
from boardyard_schemas.traces.view import ViewArrays, to_model, view_arrays
from boardyard_schemas.traces.window import window_stats


@dataclass(frozen=True)
class Samples:
    """Consecutive raw samples with no gap among them. The arrays may be read-only."""

    times_ns: NDArray[np.int64]
    values: NDArray[np.float32]
    """[channel, sample], in the order of the header's channels."""
    digital: NDArray[np.bool_] | None
    """[line, sample]; None when the trace has no digital lines."""
    after_gap: bool
    """Whether a gap ends at the first of these samples."""


class Trace:
    """A trace file, finished or growing. Threads may share one.

    Answers describe the file as it was at `open` or the last `refresh`. A range holds its start
    but not its end. Any method raises TraceError if it meets damage.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        self._info: TraceInfo | None = None
        self._file = path.open("rb", buffering=0)
        try:
            first = self._read_header()
            self._snapshot: Snapshot | None = first.extended(first.payloads.file)
        except BaseException as error:
            self._file.close()
            if isinstance(error, DamageError):
                raise self._naming(error) from error
            raise
        self.header = first.payloads.layout.header

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> Self:
        """Raises EmptyTraceError if the header is yet to arrive, and OSError as `open` does."""
        return cls(Path(path))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Queries under way, and arrays already handed out, keep the memory that they use."""
        with self._lock:
            self._snapshot = None
            self._file.close()

    def refresh(self) -> bool:
        """Takes in the blocks appended since the last time, and says whether there were any."""
        with self._lock, self._reading() as old:
            if os.fstat(self._file.fileno()).st_size == len(old.payloads.file):
                return False
            self._snapshot, self._info = old.extended(self._map()), None
            return self._snapshot.end > old.end

    def info(self) -> TraceInfo:
        with self._lock, self._reading() as snapshot:
            self._info = self._info or describe(snapshot)
            return self._info

    def view(self, start_ns: int, end_ns: int, pixels: int) -> TraceView:
        """A range for drawing: one or two buckets a pixel, and one for each gap between them."""
        arrays = self.view_arrays(start_ns, end_ns, pixels)
        with self._reading() as snapshot:
            return to_model(snapshot.timeline.layout, arrays)

    def view_arrays(self, start_ns: int, end_ns: int, pixels: int) -> ViewArrays:
        """The same as `view`, without the cost of lists."""
        if not 1 <= pixels <= MAX_PIXELS:
            raise TraceError(f"pixels is {pixels}: give a number from 1 to {MAX_PIXELS}")
        with self._reading() as snapshot:
            return view_arrays(snapshot.pyramid, *_check_range(start_ns, end_ns), pixels)

    def window(self, start_ns: int, end_ns: int) -> WindowStats:
        """What integrating a range's raw samples gives. Ask a `Gauge` for figures to report."""
        with self._reading() as snapshot:
            return window_stats(snapshot.pyramid, *_check_range(start_ns, end_ns))

    def rollup(self, start_ns: int, end_ns: int, step_ns: int) -> Rollup:
        """Mean power in steps from `start_ns`, as far as whole steps fit the range and the trace.

        A step that is given never changes as the trace grows.
        """
        if not 1 <= step_ns <= MAX_TIME_NS:
            raise TraceError(f"step_ns is {step_ns}: give a number from 1 to {MAX_TIME_NS}")
        with self._reading() as snapshot:
            return roll_up(snapshot.timeline, *_check_range(start_ns, end_ns), int(step_ns))

    def samples(self, start_ns: int, end_ns: int) -> Iterator[Samples]:
        """The raw samples whose times are in a range, a block at a time."""
        with self._reading() as snapshot:
            timeline, index = snapshot.timeline, snapshot.index
            first, stop = map(timeline.locate, _check_range(start_ns, end_ns))
            while first < stop:
                run = timeline.run_of(first)
                until = min(stop, index.run_stop(run), first + BLOCK_SAMPLES)
                _, values, words = columns = timeline.stored(first, until)
                after_gap = run > 0 and first == index.run_firsts[run]
                yield Samples(
                    timeline.times_ns(columns, first), values, self._levels(words), after_gap
                )
                first = until

    def stretch(self, start_ns: int, end_ns: int) -> Stretch | None:
        """Every series, from the last sample at or before the start; None if there is no sample."""
        start_ns, end_ns = _check_range(start_ns, end_ns)
        with self._reading() as snapshot:
            timeline = snapshot.timeline
            first, stop = max(timeline.locate(start_ns + 1) - 1, 0), timeline.locate(end_ns)
            return timeline.stretch(first, stop) if first < stop else None

    def resample(self, edges_ns: NDArray[np.int64]) -> Samples:
        """The mean from each edge to the next, of every series and not only the channels."""
        with self._reading() as snapshot:
            values, words = step_means(snapshot.timeline, edges_ns)
        return Samples(edges_ns[:-1], values.astype(np.float32), self._levels(words), False)

    def _levels(self, words: NDArray[np.unsignedinteger[Any]] | None) -> NDArray[np.bool_] | None:
        lines = np.arange(len(self.header.digital), dtype=np.uint8)[:, None]
        return (words >> lines & 1).astype(bool) if words is not None and len(lines) else None

    @contextmanager
    def _reading(self) -> Iterator[Snapshot]:
        snapshot = self._snapshot
        if snapshot is None:
            raise TraceError(f"{self.path} is closed: open it again")
        mapping = snapshot.payloads.file.obj
        try:
            # Touching a mapped page that the file has lost would kill the process.
            if isinstance(mapping, mmap.mmap) and mapping.size() < len(mapping):
                raise DamageError("it has become shorter since it was opened")
            yield snapshot
        except DamageError as damage:
            raise self._naming(damage) from damage

    def _naming(self, damage: DamageError) -> TraceError:
        return TraceError(f"{self.path} is damaged: {damage}. Use another copy")

    def _map(self) -> memoryview:
        return memoryview(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ))

    def _read_header(self) -> Snapshot:
        preamble = self._file.read(len(PREAMBLE))
        if not MAGIC.startswith(preamble[: len(MAGIC)]):
            raise TraceError(f"{self.path} is not a Boardyard trace")
        if len(preamble) == len(PREAMBLE):
            version = int.from_bytes(preamble[len(MAGIC) :], "little")
            if version != VERSION:
                raise TraceError(
                    f"{self.path} is in trace format {version}, but this Boardyard reads "
                    f"format {VERSION}: upgrade Boardyard"
                )
            if snapshot := Snapshot.of_header(self._map()):
                return snapshot
        raise EmptyTraceError(f"{self.path} ends before its header does, so it holds no samples")


def _check_range(start_ns: int, end_ns: int) -> tuple[int, int]:
    if start_ns > end_ns:
        raise TraceError(f"the range starts at {start_ns} ns, after its end at {end_ns} ns")
    if start_ns < -MAX_TIME_NS or end_ns > MAX_TIME_NS:
        raise TraceError(
            f"the range from {start_ns} to {end_ns} ns reaches more than 104 days from the "
            "trace's start: count nanoseconds from the start"
        )
    return int(start_ns), int(end_ns)
