# SPDX-License-Identifier: Apache-2.0
"""Entries that summarise consecutive samples, and the levels that are built from them.

An entry covers a fixed range of sample numbers, so it is the same however they were appended.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces import integration
from boardyard_schemas.traces.errors import DamageError
from boardyard_schemas.traces.layout import (
    ENTRY_SAMPLES,
    FAN_OUT,
    PAGE_ENTRIES,
    Layout,
    entry_samples,
)
from boardyard_schemas.traces.timeline import Stretch, Timeline

Entries: TypeAlias = NDArray[np.void]
"""An array of `Layout.entry` records."""

_MERGED_BY = {"min": np.fmin, "max": np.fmax, "integral": np.add, "covered_ns": np.add}


def summarize(layout: Layout, stretch: Stretch, starts: NDArray[np.intp]) -> Entries:
    """One entry for each group of samples that runs from one of `starts` to the next."""
    entries = np.zeros(len(starts), layout.entry)
    _set_times(entries, stretch.times_ns, stretch.times_ns, starts)
    if stretch.digital is not None:
        entries["ever_high"] = np.bitwise_or.reduceat(stretch.digital, starts)
        entries["always_high"] = np.bitwise_and.reduceat(stretch.digital, starts)
    for row, values in enumerate(stretch.values):
        entries["min"][:, row] = np.fmin.reduceat(values, starts)
        entries["max"][:, row] = np.fmax.reduceat(values, starts)
    integral, covered = integration.over_groups(stretch, starts)
    entries["integral"], entries["covered_ns"] = integral.T, covered.T
    return entries


def merge(layout: Layout, parts: Entries, starts: NDArray[np.intp]) -> Entries:
    """One entry for each group of entries that runs from one of `starts` to the next."""
    if len(starts) == len(parts):
        return parts
    entries = np.zeros(len(starts), layout.entry)
    _set_times(entries, parts["first_ns"], parts["last_ns"], starts)
    if layout.header.digital:
        entries["ever_high"] = np.bitwise_or.reduceat(parts["ever_high"], starts)
        entries["always_high"] = np.bitwise_and.reduceat(parts["always_high"], starts)
    for field, operation in _MERGED_BY.items():
        for source, target in zip(parts[field].T, entries[field].T, strict=True):
            operation.reduceat(source, starts, out=target)
    return entries


def join(layout: Layout, parts: Iterable[Entries]) -> Entries:
    # Several times quicker than np.concatenate, which copies records field by field.
    return np.frombuffer(b"".join(part.view(np.uint8).data for part in parts), layout.entry)


def first_level(timeline: Timeline, first: int, stop: int) -> Entries:
    """The entries of level 1 over the samples from `first` up to `stop`."""
    starts = np.arange(0, stop - first, ENTRY_SAMPLES)
    return summarize(timeline.layout, timeline.stretch(first, stop), starts)


def next_level(layout: Layout, entries: Entries) -> Entries:
    return merge(layout, entries, np.arange(0, len(entries), FAN_OUT))


class Pyramid:
    """Every level of a trace as it now stands: the stored pages, then a tail computed on demand."""

    def __init__(self, timeline: Timeline, load_page: Callable[[int, int], Entries]) -> None:
        self.timeline = timeline
        self._load_page = load_page
        self._tails: dict[int, Entries] = {}

    def entries(self, level: int, first: int, stop: int) -> Entries:
        """A level's entries from `first` up to `stop`."""
        pages: Sequence[int] = self.timeline.index.page_offsets(level)
        stored = len(pages) * PAGE_ENTRIES
        parts = []
        for page in range(first // PAGE_ENTRIES, min(-(-stop // PAGE_ENTRIES), len(pages))):
            base = page * PAGE_ENTRIES
            parts.append(self._load_page(level, page)[max(first - base, 0) : stop - base])
        if stop > stored:
            parts.append(self._tail(level, stored)[max(first - stored, 0) : stop - stored])
        return parts[0] if len(parts) == 1 else join(self.timeline.layout, parts)

    def _tail(self, level: int, first: int) -> Entries:
        if level not in self._tails:
            samples = self.timeline.index.samples
            if samples // entry_samples(level) - first > 2 * PAGE_ENTRIES:
                raise DamageError(f"pages of level {level} are missing")
            if level == 1:
                tail = first_level(self.timeline, first * ENTRY_SAMPLES, samples)
            else:
                stop = -(-samples // entry_samples(level - 1))
                below = self.entries(level - 1, first * FAN_OUT, stop)
                tail = next_level(self.timeline.layout, below)
            self._tails[level] = tail
        return self._tails[level]


def _set_times(
    entries: Entries, first: NDArray[np.int64], last: NDArray[np.int64], starts: NDArray[np.intp]
) -> None:
    entries["first_ns"] = first[starts]
    entries["last_ns"][:-1] = last[starts[1:] - 1]
    entries["last_ns"][-1] = last[-1]
