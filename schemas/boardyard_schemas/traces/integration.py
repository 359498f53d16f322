# SPDX-License-Identifier: Apache-2.0
"""The integral of raw samples over time: rectangles for means, trapezoids for readings."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.timeline import Stretch

_CACHED_VALUES = 16_384  # short series go together, and long ones each stay in the CPU's cache


class Integrals(NamedTuple):
    """Both are [series, parts]. A missing reading adds to neither."""

    integral: NDArray[np.float64]
    """In the series' unit times nanoseconds."""
    covered_ns: NDArray[np.int64]


def over_groups(stretch: Stretch, starts: NDArray[np.intp]) -> Integrals:
    """Whole intervals, in groups of samples that each run from one of `starts` to the next."""
    spans = stretch.spans_ns
    shape = len(stretch.values), len(starts)
    result = Integrals(np.empty(shape), np.empty(shape, np.int64))
    result.covered_ns[:] = np.add.reduceat(spans, starts)
    together = max(_CACHED_VALUES // len(spans), 1)
    for first in range(0, len(stretch.values), together):
        rows = slice(first, first + together)
        areas = stretch.values[rows].astype(np.float64)
        if stretch.end_values is not None:
            areas += stretch.end_values[rows]
        areas *= spans
        result.integral[rows] = np.add.reduceat(areas, starts, axis=1)
        if np.isnan(result.integral[rows]).any():
            missing = np.isnan(areas)
            result.integral[rows] = np.add.reduceat(np.where(missing, 0, areas), starts, axis=1)
            result.covered_ns[rows] = np.add.reduceat(np.where(missing, 0, spans), starts, axis=1)
    if stretch.end_values is not None:
        result.integral[:] /= 2
    return result


def over_parts(
    stretch: Stretch,
    samples: NDArray[np.intp],
    start_ns: NDArray[np.int64] | int,
    end_ns: NDArray[np.int64] | int,
) -> Integrals:
    """The part of each of these samples' intervals that lies between a start and an end."""
    times, spans = stretch.times_ns[samples], stretch.spans_ns[samples]
    enter = np.minimum(np.maximum(start_ns - times, 0), spans)
    leave = np.minimum(np.maximum(end_ns - times, 0), spans)
    heights = stretch.values[:, samples].astype(np.float64)
    if stretch.end_values is not None:
        middle = (enter + leave) / (2 * np.maximum(spans, 1))
        heights = heights * (1 - middle) + stretch.end_values[:, samples] * middle
    missing = np.isnan(heights)
    covered = np.where(missing, 0, leave - enter)
    return Integrals(np.where(missing, 0, heights) * covered, covered)


def means(integral: NDArray[np.float64], covered_ns: NDArray[np.int64]) -> NDArray[np.float64]:
    """NaN where no time is covered."""
    with np.errstate(invalid="ignore", divide="ignore"):
        quotient: NDArray[np.float64] = np.divide(integral, covered_ns, order="C")
    return quotient
