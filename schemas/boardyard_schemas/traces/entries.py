# SPDX-License-Identifier: Apache-2.0
"""Entries, which summarise consecutive samples: making them, and merging them into larger ones.

Groups of equal size have functions of their own, as NumPy reduces them several times faster.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces import integration
from boardyard_schemas.traces.layout import ENTRY_SAMPLES, Layout
from boardyard_schemas.traces.timeline import Stretch, Timeline

Entries: TypeAlias = NDArray[np.void]
"""An array of `Layout.entry` records."""

_SERIES_FIELDS = {"min": np.fmin, "max": np.fmax, "integral": np.add, "covered_ns": np.add}
_DIGITAL_FIELDS = {"ever_high": np.bitwise_or, "always_high": np.bitwise_and}

# With larger arrays, the allocator hands memory back after each piece and must fault it in again.
_PIECE_SAMPLES = 256 * ENTRY_SAMPLES


def summarize(layout: Layout, stretch: Stretch, starts: NDArray[np.intp]) -> Entries:
    """One entry for each group of samples that runs from one of `starts` to the next."""
    entries = _spanning(layout, stretch.times_ns, stretch.times_ns, starts)
    if stretch.digital is not None:
        for field, operation in _DIGITAL_FIELDS.items():
            entries[field] = operation.reduceat(stretch.digital, starts)
    entries["min"] = np.fmin.reduceat(stretch.values, starts, axis=1).T
    entries["max"] = np.fmax.reduceat(stretch.values, starts, axis=1).T
    integral, covered = integration.over_groups(stretch, starts)
    entries["integral"], entries["covered_ns"] = integral.T, covered.T
    return entries


def summarize_every(timeline: Timeline, size: int, first: int, stop: int) -> Entries:
    """One entry for every `size` samples from `first` up to `stop`; the last may have fewer.

    The size is a power of two, up to ENTRY_SAMPLES.
    """
    layout, parts = timeline.layout, []
    groups = (min(stop, timeline.steady_until(first)) - first) // size
    if groups and (steady := _summarize_steady(timeline, size, first, groups)) is not None:
        parts.append(steady)
        first += groups * size
    for start in range(first, stop, _PIECE_SAMPLES):
        until = min(start + _PIECE_SAMPLES, stop)
        starts = np.arange(0, until - start, size)
        parts.append(summarize(layout, timeline.stretch(start, until), starts))
    return join(layout, parts)


def merge(layout: Layout, parts: Entries, starts: NDArray[np.intp]) -> Entries:
    """One entry for each group of entries that runs from one of `starts` to the next."""
    entries = _spanning(layout, parts["first_ns"], parts["last_ns"], starts)
    for field, operation in _merged_fields(layout):
        operation.reduceat(parts[field], starts, out=entries[field])
    return entries


def merge_pairs(layout: Layout, parts: Entries) -> Entries:
    """One entry for every two; the last may stand alone."""
    entries = parts.view(layout.opaque_entry)[::2].copy().view(layout.entry)
    rights = parts[1::2]
    lefts = entries[: len(rights)]
    lefts["last_ns"] = rights["last_ns"]
    for field, operation in _merged_fields(layout):
        merged = lefts[field].T
        operation(merged, rights[field].T, out=merged, order="C")
    return entries


def join(layout: Layout, parts: Iterable[Entries]) -> Entries:
    pieces = list(parts)
    if len(pieces) == 1:
        return pieces[0]
    return np.concatenate([piece.view(np.uint8) for piece in pieces]).view(layout.entry)


def _summarize_steady(timeline: Timeline, size: int, first: int, groups: int) -> Entries | None:
    """Where all intervals are equal, a sum will do for the integral. None if a reading is NaN."""
    layout, count = timeline.layout, groups * size
    assert layout.period is not None
    step_ns, first_ns = layout.period.whole, timeline.time_ns(first)
    _, channels, digital = timeline.stored(first, first + count + 1)
    entries = np.zeros(groups, layout.entry)
    entries["first_ns"] = first_ns + np.arange(groups) * (size * step_ns)
    entries["last_ns"] = entries["first_ns"] + (size - 1) * step_ns
    entries["covered_ns"] = size * step_ns
    for row, values in enumerate(layout.series.from_channels(channels)):
        # With one group in each column, every reduction runs along long rows.
        table = np.ascontiguousarray(values[:count].reshape(groups, size).T)
        sums = np.add.reduce(table, dtype=np.float64)
        if not layout.holds:
            sums += np.subtract(values[size::size], table[0], dtype=np.float64) / 2
        if np.isnan(sums).any():
            return None
        entries["integral"][:, row] = sums * step_ns
        entries["min"][:, row] = np.minimum.reduce(table)
        entries["max"][:, row] = np.maximum.reduce(table)
    if digital is not None:
        words = np.ascontiguousarray(digital[:count].reshape(groups, size).T)
        for field, operation in _DIGITAL_FIELDS.items():
            entries[field] = operation.reduce(words)
    return entries


def _merged_fields(layout: Layout) -> Iterable[tuple[str, np.ufunc]]:
    return [*_SERIES_FIELDS.items(), *(_DIGITAL_FIELDS.items() if layout.header.digital else ())]


def _spanning(
    layout: Layout, first: NDArray[np.int64], last: NDArray[np.int64], starts: NDArray[np.intp]
) -> Entries:
    entries = np.zeros(len(starts), layout.entry)
    entries["first_ns"] = first[starts]
    entries["last_ns"][:-1] = last[starts[1:] - 1]
    entries["last_ns"][-1] = last[-1]
    return entries
