# SPDX-License-Identifier: Apache-2.0
"""Reduces the samples in a view to buckets, in a time that does not depend on their number.

A bucket is made of whole entries. So its edges are not a pixel's, and in return its figures are
exact for the times that it states.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.entries import (
    Entries,
    join,
    merge,
    merge_pairs,
    summarize,
    summarize_every,
)
from boardyard_schemas.traces.index import LEVELS
from boardyard_schemas.traces.layout import entry_samples
from boardyard_schemas.traces.pyramid import Pyramid

# When more than one entry in so many must be split, reading all of the level below is quicker.
_SPLIT_SHARE = 16


class Buckets:
    """The buckets of one view, which has more samples than pixels."""

    def __init__(self, pyramid: Pyramid, start_ns: int, end_ns: int, pixels: int) -> None:
        self._pyramid = pyramid
        self._timeline = pyramid.timeline
        self._layout = pyramid.timeline.layout
        self._start_ns = start_ns
        self._pixels = pixels
        self._pixel_ns = (end_ns - start_ns) / pixels

    def over(self, first: int, stop: int) -> tuple[Entries, int]:
        """Buckets over at least these samples, and the sample at which they stop.

        They have equal counts, which keeps them still while the view pans, unless gaps or sparse
        samples would make one wider than a pixel. Then the samples are grouped by pixel.
        """
        size = 1 << ((stop - first) // self._pixels).bit_length() - 1
        level = 0
        while level < LEVELS and entry_samples(level + 1) <= size:
            level += 1
        aligned_stop = min(stop + -stop % size, self._timeline.index.samples)
        aligned_first = first - first % size
        buckets = self._of_size(size, level, aligned_first, aligned_stop)
        steady = aligned_stop - 1 <= self._timeline.steady_until(aligned_first)
        if not self._too_wide(buckets[:1] if steady else buckets).any():
            return buckets, aligned_stop
        entries = join(self._layout, self._narrow_entries(level, first, stop))
        return merge(self._layout, entries, self._pixel_starts(entries["first_ns"])), stop

    def _of_size(self, size: int, level: int, first: int, stop: int) -> Entries:
        if level == 0:
            return summarize_every(self._timeline, size, first, stop)
        stored = entry_samples(level)
        entries = self._pyramid.entries(level, first // stored, -(-stop // stored))
        return entries if size == stored else merge_pairs(self._layout, entries)

    def _narrow_entries(self, level: int, first: int, stop: int) -> Iterator[Entries]:
        """Entries over these samples, none wider than a pixel, so that none hides a wide gap."""
        if level == 0:
            stretch = self._timeline.stretch(first, stop)
            yield summarize(self._layout, stretch, self._pixel_starts(stretch.times_ns))
            return
        size = entry_samples(level)
        base = first // size
        entries = self._pyramid.entries(level, base, -(-stop // size))
        split = self._too_wide(entries)
        split[-1] |= stop % size > 0  # it would reach past the last sample
        if split.sum() * _SPLIT_SHARE > len(entries):
            yield from self._narrow_entries(level - 1, first, stop)
            return
        done = 0
        for entry in np.flatnonzero(split).tolist():
            yield entries[done:entry]
            under = (base + entry) * size
            yield from self._narrow_entries(level - 1, max(under, first), min(under + size, stop))
            done = entry + 1
        yield entries[done:]

    def _too_wide(self, entries: Entries) -> NDArray[np.bool_]:
        widths_ns: NDArray[np.int64] = entries["last_ns"] - entries["first_ns"]
        return widths_ns > int(self._pixel_ns)

    def _pixel_starts(self, times_ns: NDArray[np.int64]) -> NDArray[np.intp]:
        """Where each pixel's share of these ordered times starts, for the pixels that have one."""
        pixels = np.floor((times_ns - self._start_ns) / self._pixel_ns)
        starts = np.ones(len(pixels), bool)
        np.not_equal(pixels[1:], pixels[:-1], out=starts[1:])
        return np.flatnonzero(starts)
