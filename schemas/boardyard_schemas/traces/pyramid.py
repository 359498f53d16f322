# SPDX-License-Identifier: Apache-2.0
"""Levels of ever larger entries.

An entry covers a fixed range of sample numbers, so it is the same however they were appended.
"""

from collections.abc import Callable

from boardyard_schemas.traces.entries import Entries, join, merge_pairs, summarize_every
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

    def __init__(self, timeline: Timeline, load_page: Callable[[int, int], Entries]) -> None:
        self.timeline = timeline
        self._load_page = load_page
        self._tails: dict[int, Entries] = {}

    def entries(self, level: int, first: int, stop: int) -> Entries:
        """A level's entries from `first` up to `stop`."""
        pages = self.timeline.index.page_offsets(level)
        stored = len(pages) * PAGE_ENTRIES
        parts = []
        for page in range(first // PAGE_ENTRIES, min(-(-stop // PAGE_ENTRIES), len(pages))):
            base = page * PAGE_ENTRIES
            parts.append(self._load_page(level, page)[max(first - base, 0) : stop - base])
        if stop > stored:
            parts.append(self._tail(level, stored)[max(first - stored, 0) : stop - stored])
        return join(self.timeline.layout, parts)

    def _tail(self, level: int, first: int) -> Entries:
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
            self._tails[level] = tail
        return self._tails[level]
