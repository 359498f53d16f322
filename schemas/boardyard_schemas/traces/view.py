# SPDX-License-Identifier: Apache-2.0
"""A range of a trace as it is drawn: its buckets, and the gaps between them."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.buckets import Buckets
from boardyard_schemas.traces.entries import Entries, summarize_every
from boardyard_schemas.traces.integration import means
from boardyard_schemas.traces.layout import Layout
from boardyard_schemas.traces.models import ChannelView, DigitalView, Envelope, TraceView
from boardyard_schemas.traces.pyramid import Pyramid
from boardyard_schemas.traces.timeline import Timeline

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


def view_arrays(pyramid: Pyramid, start_ns: int, end_ns: int, pixels: int) -> ViewArrays:
    timeline = pyramid.timeline
    first, stop = timeline.locate(start_ns), timeline.locate(end_ns)
    raw = stop - first <= pixels
    if raw:
        buckets, stop = _single_samples(timeline, first, stop, start_ns)
    else:
        buckets, stop = Buckets(pyramid, start_ns, end_ns, pixels).over(first, stop)

    last_ns, is_gap = None, np.zeros(0, bool)
    if len(buckets):
        last_ns = max(timeline.interval_end_ns(stop - 1), int(buckets["last_ns"][-1]) + 1)
        buckets, is_gap = _with_gaps(timeline, buckets, timeline.run_of(stop - 1))
    if raw:
        mean = buckets["min"].T.astype(np.float64)
    else:
        mean = means(buckets["integral"].T, buckets["covered_ns"].T)
    return ViewArrays(
        raw=raw,
        times_ns=buckets["first_ns"],
        end_ns=last_ns,
        min=buckets["min"].T,
        max=buckets["max"].T,
        mean=mean,
        is_gap=is_gap,
        ever_high=buckets["ever_high"],
        always_high=buckets["always_high"],
    )


def _single_samples(
    timeline: Timeline, first: int, stop: int, start_ns: int
) -> tuple[Entries, int]:
    """The samples in range, and a neighbour on either side if the line to it crosses the range."""
    if first and timeline.interval_end_ns(first - 1) > start_ns:
        first -= 1
    if first == stop:
        return np.zeros(0, timeline.layout.entry), stop
    if not timeline.layout.holds and stop < timeline.index.run_stop(timeline.run_of(stop - 1)):
        stop += 1
    return summarize_every(timeline, 1, first, stop), stop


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
