# SPDX-License-Identifier: Apache-2.0
"""Turns rows into channels, and recuts them into windows of one size."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.planning.plan import Plan
from boardyard_schemas.traces.importing.planning.rails import CURRENT, VOLTAGE
from boardyard_schemas.traces.importing.source import Rows
from boardyard_schemas.traces.models import Channel, Measurand

WINDOW_SAMPLES = 1 << 16


class Window(NamedTuple):
    lines: NDArray[np.int64]
    times_ns: NDArray[np.int64]
    """On the file's clock; with a rate, the samples' numbers."""
    values: NDArray[np.float32]
    """[channel, sample]"""
    digital: NDArray[np.bool_]
    """[line, sample]"""

    def take(self, which: slice | NDArray[Any]) -> "Window":
        return Window._make(array[..., which] for array in self)

    @property
    def size(self) -> int:
        return len(self.lines)


def channels_of(plan: Plan) -> list[Channel]:
    return [
        Channel(rail=rail.name, quantity=Measurand(role.value))
        for rail in plan.rails
        for role in [*rail.uses, *([VOLTAGE] if rail.voltage_v else [])]
    ]


def windows_of(plan: Plan, batches: Iterable[Rows]) -> Iterator[Window]:
    """The last may be up to twice as long, so that none is too short to judge.

    Gaps are judged a window at a time, so windows must not depend on how the file was spelt.
    """
    pending: list[Window] = []
    waiting = taken = 0
    for rows in batches:
        piece = _convert(plan, rows, taken)
        pending.append(piece)
        waiting, taken = waiting + piece.size, taken + piece.size
        while waiting >= 2 * WINDOW_SAMPLES:
            yield _take_window(pending)
            waiting -= WINDOW_SAMPLES
    if waiting:
        yield _join(pending)


def _take_window(pending: list[Window]) -> Window:
    pieces, wanted = [], WINDOW_SAMPLES
    while wanted >= pending[0].size:
        wanted -= pending[0].size
        pieces.append(pending.pop(0))
    pieces.append(pending[0].take(slice(wanted)))
    pending[0] = pending[0].take(slice(wanted, None))
    return _join(pieces)


def _join(pieces: Sequence[Window]) -> Window:
    return Window(*(np.concatenate(arrays, axis=-1) for arrays in zip(*pieces, strict=True)))


def _convert(plan: Plan, rows: Rows, before: int) -> Window:
    assert plan.time_base is not None
    count, clock = len(rows.lines), plan.time_base.clock
    if clock:
        first, *others = (rows.values[use.column.index] for use in clock.parts)
        times = sum(others, first).astype(np.int64, copy=False)
    else:
        times = np.arange(before, before + count)
    readings = []
    for rail in plan.rails:
        for use in rail.uses.values():
            reading = rows.values[use.column.index]
            readings.append(
                reading * rows.values[use.unit_column.index] if use.unit_column else reading
            )
        if rail.voltage_v:
            amperes = rows.values[rail.uses[CURRENT].column.index]
            readings.append(np.where(np.isnan(amperes), np.nan, rail.voltage_v))
    levels = [
        rows.values[use.column.index] >> bit & 1
        for use, lines in plan.digital.items()
        for bit in range(len(lines))
    ]
    digital = np.array(levels, bool).reshape(len(levels), count)
    window = Window(rows.lines, times, np.array(readings, np.float32), digital)
    if count and rows.lines[0] < plan.time_base.first_line:
        return window.take(rows.lines >= plan.time_base.first_line)
    return window
