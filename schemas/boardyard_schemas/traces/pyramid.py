# SPDX-License-Identifier: Apache-2.0
"""Levels of ever larger entries.

An entry covers a fixed range of sample numbers, so it is the same however they were appended.
"""

from collections.abc import Callable

import numpy as np

from boardyard_schemas.traces.entries import Entries, merge_pairs, summarize_every
from boardyard_schemas.traces.errors import DamageError
from boardyard_schemas.traces.layout import (
    ENTRY_SAMPLES,
    FAN_OUT,
    PAGE_ENTRIES,
    Layout,
    entry_samples,
)
from boardyard_schemas.traces.timeline import Timeline


def next_level(layout: Layout, entries: Entries) -> Entries:
    """One entry for every FAN_OUT, which is four."""
    return merge_pairs(layout, merge_pairs(layout, entries))


class Pyramid:
    """Every level of a trace as it now stands: the stored pages, then a tail computed on demand."""

    def __init__(self, timeline: Timeline, load_page: Callable[[int, int], memoryview]) -> None:
        self.timeline = timeline
        self._load_page = load_page
        self._tails: dict[int, memoryview] = {}

    def entries(self, level: int, first: int, stop: int) -> Entries:
        """A level's entries from `first` up to `stop`."""
        entry, pages = self.timeline.layout.entry, len(self.timeline.index.page_offsets(level))
        first_page, stop_page = first // PAGE_ENTRIES, -(-stop // PAGE_ENTRIES)
        parts = []  # as bytes, because NumPy is slow to slice and join arrays of records
        for page in range(min(first_page, pages), min(stop_page, pages + 1)):
            base = page * PAGE_ENTRIES
            whole = self._load_page(level, page) if page < pages else self._tail(level, base)
            skipped, kept = max(first - base, 0), stop - base
            parts.append(whole[skipped * entry.itemsize : kept * entry.itemsize])
        return np.frombuffer(parts[0] if len(parts) == 1 else b"".join(parts), entry)

    def _tail(self, level: int, first: int) -> memoryview:
        if level not in self._tails:
            samples = self.timeline.index.samples
            if samples // entry_samples(level) - first > 2 * PAGE_ENTRIES:
                raise DamageError(f"pages of level {level} are missing")
            if level == 1:
                tail = summarize_every(self.timeline, ENTRY_SAMPLES, first * ENTRY_SAMPLES, samples)
            else:
                stop = -(-samples // entry_samples(level - 1))
                below = self.entries(level - 1, first * FAN_OUT, stop)
                tail = next_level(self.timeline.layout, below)
            self._tails[level] = tail.view(np.uint8).data
        return self._tails[level]
