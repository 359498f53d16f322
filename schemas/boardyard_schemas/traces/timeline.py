# SPDX-License-Identifier: Apache-2.0
"""A trace's samples, numbered from zero, whatever blocks they were appended in."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.index import Index
from boardyard_schemas.traces.layout import Columns, Layout

T = TypeVar("T", bound=np.generic)


@dataclass(frozen=True)
class Stretch:
    """Consecutive samples of every series, each with the interval that starts at it."""

    times_ns: NDArray[np.int64]
    spans_ns: NDArray[np.int64]
    """The length of each interval. None reaches into a gap."""
    values: NDArray[np.float32]
    end_values: NDArray[np.float32] | None
    """The value at each interval's end; None where values hold."""
    digital: NDArray[np.unsignedinteger[Any]] | None


class Timeline:
    """Finds samples by time and fetches them by number. `load` gives a block, by its number."""

    def __init__(
        self, layout: Layout, index: Index[Sequence[int]], load: Callable[[int], Columns]
    ) -> None:
        self.layout = layout
        self.index = index
        self._load = load

    def locate(self, time_ns: int) -> int:
        """The number of samples before `time_ns`."""
        index = self.index
        if self.layout.period is not None:
            run = bisect_right(index.run_start_ns, time_ns) - 1
            if run < 0:
                return 0
            before = self.layout.period.samples_before(time_ns - index.run_start_ns[run])
            return min(index.run_firsts[run] + before, index.run_stop(run))
        block = bisect_left(index.block_last_ns, time_ns)
        if block == len(index.block_last_ns):
            return index.samples
        times = self._load(block).times_ns
        assert times is not None
        return index.block_first(block) + int(times.searchsorted(time_ns))

    def run_of(self, sample: int) -> int:
        return bisect_right(self.index.run_firsts, sample) - 1

    def covered_until_ns(self, run: int) -> int:
        """Where a run's last interval ends. Only an even mean says how long it lasts."""
        index, period = self.index, self.layout.period
        if period is None or not self.layout.holds:
            return index.run_last_ns[run]
        samples = index.run_stop(run) - index.run_firsts[run]
        return index.run_start_ns[run] + period.offset_ns(samples)

    def run_end_ns(self, run: int) -> int:
        """The first time that is past both a run's last sample and its last interval."""
        return max(self.covered_until_ns(run), self.index.run_last_ns[run] + 1)

    def time_ns(self, sample: int) -> int:
        if (period := self.layout.period) is None:
            return int(self.times_ns(self.stored(sample, sample + 1), sample)[0])
        run = self.run_of(sample)
        return self.index.run_start_ns[run] + period.offset_ns(sample - self.index.run_firsts[run])

    def interval_end_ns(self, sample: int) -> int:
        run = self.run_of(sample)
        if sample + 1 == self.index.run_stop(run):
            return self.covered_until_ns(run)
        return self.time_ns(sample + 1)

    def steady_until(self, first: int) -> int:
        """The end of the samples from `first` whose successors follow after one whole period."""
        if self.layout.period is None or self.layout.period.remainder:
            return first
        return self.index.run_stop(self.run_of(first)) - 1

    def stored(self, first: int, stop: int) -> Columns:
        """What the file holds of the samples from `first` up to `stop`."""
        index = self.index
        parts = []
        first_block = bisect_right(index.block_stops, first)
        for block in range(first_block, bisect_left(index.block_stops, stop) + 1):
            base = index.block_first(block)
            parts.append(self._load(block).part(max(first - base, 0), stop - base))
        stamps = [part.times_ns for part in parts if part.times_ns is not None]
        digital = [part.digital for part in parts if part.digital is not None]
        return Columns(
            _join(stamps) if stamps else None,
            _join([part.values for part in parts]),
            _join(digital) if digital else None,
        )

    def times_ns(self, columns: Columns, first: int) -> NDArray[np.int64]:
        """The times of samples that were fetched from `first` on."""
        if columns.times_ns is not None:
            return columns.times_ns
        return _join(self._even_times(first, first + columns.values.shape[1]))

    def stretch(self, first: int, stop: int) -> Stretch:
        count = stop - first
        columns = self.stored(first, min(stop + 1, self.index.samples))
        times = self.times_ns(columns, first)
        values = self.layout.series.from_channels(columns.values)

        spans = np.empty(count, np.int64)
        np.subtract(times[1:], times[:-1], out=spans[: len(times) - 1])
        for run in self._runs(first, stop):
            if (last := self.index.run_stop(run) - 1) < stop:
                spans[last - first] = self.covered_until_ns(run) - self.index.run_last_ns[run]

        end_values = None
        if not self.layout.holds:
            end_values = values[:, 1:]
            if len(times) == count:  # nothing follows the trace's last sample
                end_values = _join([end_values, values[:, -1:]])
        digital = columns.part(0, count).digital
        return Stretch(times[:count], spans, values[:, :count], end_values, digital)

    def _runs(self, first: int, stop: int) -> range:
        return range(self.run_of(first), self.run_of(stop - 1) + 1)

    def _even_times(self, first: int, stop: int) -> list[NDArray[np.int64]]:
        index, period = self.index, self.layout.period
        assert period is not None
        return [
            period.times_ns(
                index.run_start_ns[run],
                max(first - index.run_firsts[run], 0),
                min(stop, index.run_stop(run)) - index.run_firsts[run],
            )
            for run in self._runs(first, stop)
        ]


def _join(parts: list[NDArray[T]]) -> NDArray[T]:
    return parts[0] if len(parts) == 1 else np.concatenate(parts, axis=-1)
