# SPDX-License-Identifier: Apache-2.0
"""Checks what a caller hands to the writer, before any of it is written."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard_schemas.traces.errors import TraceError
from boardyard_schemas.traces.layout import Columns, Layout
from boardyard_schemas.traces.models import MAX_TIME_NS

MAX_VALUE = 1e15  # so that products and sums of channels still fit a float32


def check_columns(
    layout: Layout, times_ns: ArrayLike | None, values: ArrayLike, digital: ArrayLike | None
) -> Columns:
    readings = _check_values(layout, values)
    count = readings.shape[1]
    stamps = None if times_ns is None else _check_stamps(times_ns, count)
    return Columns(stamps, readings, _pack_digital(layout, digital, count))


def check_time_range(first_ns: int, last_ns: int) -> None:
    if first_ns < -MAX_TIME_NS or last_ns >= MAX_TIME_NS:
        raise TraceError(
            f"times from {first_ns} to {last_ns} ns reach more than 104 days from the trace's "
            "start: count from the start, and give the wall-clock time as the header's started_at"
        )


def _check_values(layout: Layout, values: ArrayLike) -> NDArray[np.float32]:
    try:
        with np.errstate(over="ignore"):
            readings = np.asarray(values, "<f4")
    except (TypeError, ValueError) as error:
        raise TraceError(f"values must be rows of numbers, of equal length: {error}") from error
    channels = len(layout.header.channels)
    if readings.ndim != 2 or len(readings) != channels:
        raise TraceError(
            f"values have shape {readings.shape}: give one row a channel, as ({channels}, samples)"
        )
    largest = np.fmax.reduce(readings, axis=None, initial=0)
    if largest > MAX_VALUE or np.fmin.reduce(readings, axis=None, initial=0) < -MAX_VALUE:
        row, sample = np.argwhere(np.abs(readings) > MAX_VALUE)[0]
        raise TraceError(
            f"values[{row}, {sample}] is {readings[row, sample]:g}, beyond the limit of "
            f"{MAX_VALUE:g}: give NaN for a reading that is missing or out of range"
        )
    return readings


def _check_stamps(times_ns: ArrayLike, count: int) -> NDArray[np.int64]:
    stamps = np.asarray(times_ns)
    if stamps.shape != (count,) or (count and stamps.dtype.kind not in "iu"):
        raise TraceError(
            f"times_ns is {stamps.dtype} of shape {stamps.shape}: give {count} integers, "
            "one for each sample"
        )
    if (backwards := np.flatnonzero(stamps[1:] < stamps[:-1])).size:
        at = backwards[0] + 1
        raise TraceError(
            f"times_ns[{at}] goes backwards, from {stamps[at - 1]} to {stamps[at]} ns: "
            "give samples in order of time"
        )
    if count:
        check_time_range(int(stamps[0]), int(stamps[-1]))
    return stamps.astype("<i8", copy=False)


def _pack_digital(
    layout: Layout, digital: ArrayLike | None, count: int
) -> NDArray[np.unsignedinteger[Any]] | None:
    lines = len(layout.header.digital)
    if digital is None and not lines:
        return None
    levels = np.asarray(digital)
    if levels.shape != (lines, count) or not ((levels == 0) | (levels == 1)).all():
        raise TraceError(
            f"the header names {lines} digital lines: give digital as booleans of shape "
            f"({lines}, {count})"
        )
    words = np.zeros(count, layout.digital_word)
    for line, high in enumerate(levels):
        words |= high.astype(words.dtype) << line
    return words if lines else None
