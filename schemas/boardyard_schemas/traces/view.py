# SPDX-License-Identifier: Apache-2.0
"""Reduces a range of a trace to about one bucket a pixel, in a time that its length does not set.

A bucket is a whole number of pyramid entries. So its edges stray from the pixel's by up to a pixel,
and in return its figures are exact for the times that it states.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces import pyramid
from boardyard_schemas.traces.index import LEVELS
from boardyard_schemas.traces.integration import means
from boardyard_schemas.traces.layout import Layout, entry_samples
from boardyard_schemas.traces.models import ChannelView, DigitalView, Envelope, TraceView
from boardyard_schemas.traces.pyramid import Entries, Pyramid
from boardyard_schemas.traces.timeline import Timeline

# When more than one entry in so many is too wide, reading all of the level below is quicker.
_WIDE_SHARE = 16
_LEVELS: list[Literal["low", "both", "high"] | None] = ["low", "both", "high", None]


@dataclass(frozen=True)
class ViewArrays:
    """A `TraceView` as arrays, with NaN for null. Rows are its channels, then any sum of rails."""

    raw: bool
    times_ns: NDArray[np.int64]
    end_ns: int | None
    min: NDArray[np.float32]
    max: NDArray[np.float32]
    mean: NDArray[np.float64]
    is_gap: NDArray[np.bool_]
    ever_high: NDArray[np.uint32]
    """A bit for each digital line, with line 0 the lowest."""
    always_high: NDArray[np.uint32]


def view_arrays(levels: Pyramid, start_ns: int, end_ns: int, pixels: int) -> ViewArrays:
    timeline = levels.timeline
    first, stop = timeline.locate(start_ns), timeline.locate(end_ns)
    raw = stop - first <= pixels
    if raw:
        buckets = _single_samples(timeline, first, stop, start_ns)
    else:
        buckets = _Grid(levels, start_ns, end_ns, pixels).buckets(first, stop)

    last_ns, is_gap = None, np.zeros(0, bool)
    if len(buckets):
        past_ns = int(buckets["last_ns"][-1]) + 1
        last = max(timeline.locate(past_ns), 1) - 1
        last_ns = max(timeline.interval_end_ns(last), past_ns)
        buckets, is_gap = _with_gaps(timeline, buckets, timeline.run_of(last))
    mean = buckets["min"].astype(np.float64) if raw else _means(buckets)
    return ViewArrays(
        raw=raw,
        times_ns=buckets["first_ns"],
        end_ns=last_ns,
        min=buckets["min"].T,
        max=buckets["max"].T,
        mean=mean.T,
        is_gap=is_gap,
        ever_high=buckets["ever_high"],
        always_high=buckets["always_high"],
    )


class _Grid:
    """The pixels of one view."""

    def __init__(self, levels: Pyramid, start_ns: int, end_ns: int, pixels: int) -> None:
        self._levels = levels
        self._layout = levels.timeline.layout
        self._pixels = pixels
        self._pixel_ns = (end_ns - start_ns) / pixels
        self._edges_ns = start_ns + (np.arange(1, pixels) * self._pixel_ns).astype(np.int64)

    def buckets(self, first: int, stop: int) -> Entries:
        level = 0
        while level < LEVELS and entry_samples(level + 1) * self._pixels <= stop - first:
            level += 1
        parts = list(self._narrow_entries(level, first, stop))
        entries = parts[0] if len(parts) == 1 else pyramid.join(self._layout, parts)
        if level == 0:
            return entries
        return pyramid.merge(self._layout, entries, self._group(entries["first_ns"]))

    def _narrow_entries(self, level: int, first: int, stop: int) -> Iterator[Entries]:
        """Entries over these samples, none wider than a pixel, so that none hides a wide gap."""
        if level == 0:
            stretch = self._levels.timeline.stretch(first, stop)
            yield pyramid.summarize(self._layout, stretch, self._group(stretch.times_ns))
            return
        size = entry_samples(level)
        base = first // size
        entries = self._levels.entries(level, base, -(-stop // size))
        wide = np.flatnonzero(entries["last_ns"] - entries["first_ns"] > self._pixel_ns)
        if len(wide) * _WIDE_SHARE > len(entries):
            yield from self._narrow_entries(level - 1, first, stop)
            return
        done = 0
        for entry in wide.tolist():
            yield entries[done:entry]
            under = (base + entry) * size
            yield from self._narrow_entries(level - 1, max(under, first), min(under + size, stop))
            done = entry + 1
        yield entries[done:]

    def _group(self, times_ns: NDArray[np.int64]) -> NDArray[np.intp]:
        """Where each pixel's share of these ordered times starts, for the pixels that have one."""
        low, high = self._edges_ns.searchsorted(times_ns[[0, -1]], "right")
        cuts = np.zeros(max(high - low, 0) + 1, np.intp)
        cuts[1:] = times_ns.searchsorted(self._edges_ns[low:high])
        return cuts[np.diff(cuts, append=len(times_ns)) > 0]


def _single_samples(timeline: Timeline, first: int, stop: int, start_ns: int) -> Entries:
    """The samples in range, and a neighbour on either side if the line to it crosses the range."""
    if first and timeline.interval_end_ns(first - 1) > start_ns:
        first -= 1
    if first == stop:
        return np.zeros(0, timeline.layout.entry)
    if not timeline.layout.holds and stop < timeline.index.run_stop(timeline.run_of(stop - 1)):
        stop += 1
    stretch = timeline.stretch(first, stop)
    return pyramid.summarize(timeline.layout, stretch, np.arange(stop - first))


def _with_gaps(
    timeline: Timeline, buckets: Entries, last_run: int
) -> tuple[Entries, NDArray[np.bool_]]:
    """Adds an empty bucket for each gap that lies between two buckets."""
    times_ns = buckets["first_ns"]
    first_run = timeline.run_of(timeline.locate(int(times_ns[0])))
    if first_run >= last_run:
        return buckets, np.zeros(len(buckets), bool)
    resumes_ns = np.asarray(timeline.index.run_start_ns[first_run + 1 : last_run + 1])
    places = times_ns.searchsorted(resumes_ns).clip(max=len(buckets) - 1)
    between = np.flatnonzero((times_ns[places] == resumes_ns) & (places > 0))
    starts_ns = np.array([timeline.run_end_ns(first_run + gap) for gap in between.tolist()], int)
    lasting = starts_ns < resumes_ns[between]
    places = places[between[lasting]]
    gaps = np.zeros(len(places), buckets.dtype)
    gaps["first_ns"], gaps["min"], gaps["max"] = starts_ns[lasting], np.nan, np.nan
    return np.insert(buckets, places, gaps), np.insert(np.zeros(len(buckets), bool), places, True)


def _means(buckets: Entries) -> NDArray[np.float64]:
    return means(buckets["integral"], buckets["covered_ns"])


def to_model(layout: Layout, arrays: ViewArrays) -> TraceView:
    def envelope(row: int) -> dict[str, Any]:
        return {name: nullable(getattr(arrays, name)[row]) for name in Envelope.model_fields}

    def digital(line: int, name: str) -> DigitalView:
        codes = (arrays.ever_high >> line & 1) + (arrays.always_high >> line & 1)
        codes[arrays.is_gap] = _LEVELS.index(None)
        return DigitalView(name=name, levels=[_LEVELS[code] for code in codes.tolist()])

    total_row = layout.series.total_row
    return TraceView(
        origin=layout.header.origin,
        raw=arrays.raw,
        times_ns=arrays.times_ns.tolist(),
        end_ns=arrays.end_ns,
        channels=[
            ChannelView(rail=channel.rail, quantity=channel.quantity, **envelope(row))
            for row, channel in enumerate(layout.series.channels)
        ],
        total=None if total_row is None else Envelope(**envelope(total_row)),
        digital=[digital(line, name) for line, name in enumerate(layout.header.digital)],
    )


def nullable(values: NDArray[np.floating[Any]]) -> list[float | None]:
    numbers: list[float | None] = values.tolist()
    for missing in np.flatnonzero(~np.isfinite(values)).tolist():
        numbers[missing] = None
    return numbers
