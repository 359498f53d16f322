# SPDX-License-Identifier: Apache-2.0
"""Chooses the kind of figure that suits a sweep. None of them pools cells."""

import math
import statistics
from collections.abc import Sequence
from typing import Any

from boardyard_workers.experiments.defaults.grid import METRIC, Factors, Grid

MAX_FACTORS = 6
"""Of an exhibit's rows, or of its columns."""
MAX_SERIES = 8
MAX_BARS = 48
MAX_POINTS = 1000
_LEAST_HEAT_MAP_SIDE = 6
_LOG_SCALE_SPAN = 10
_LOG_VALUE_SPAN = 100

Layout = dict[str, Any]
"""Fields of an exhibit."""


def figure_layout(grid: Grid, kinds: int) -> Layout | None:
    """None if no figure could show it. Origins split each series into up to `kinds`."""
    if not 0 < len(grid.factors) <= MAX_FACTORS or grid.count(grid.factors) * kinds > MAX_POINTS:
        return None
    sides = [len(grid.scale(name)) for name in grid.factors]
    if len(sides) == 2 and min(sides) >= _LEAST_HEAT_MAP_SIDE and kinds == 1:
        return _heat_map(grid, kinds) or _line(grid, kinds)
    return _line(grid, kinds) or _bars(grid, kinds) or _heat_map(grid, kinds)


def spans_decades(values: Sequence[float]) -> bool:
    return min(values) > 0 and max(values) >= _LOG_VALUE_SPAN * min(values)


def _line(grid: Grid, kinds: int) -> Layout | None:
    x = max(grid.crossing(), key=lambda name: len(grid.scale(name)), default=None)
    if x is None or not grid.scale(x) or grid.count(grid.others(x)) * kinds > MAX_SERIES:
        return None
    return _layout("line", grid.others(x), (x,)) | {"log_x": _is_geometric(grid.scale(x))}


def _bars(grid: Grid, kinds: int) -> Layout | None:
    if grid.count(grid.factors) * kinds > MAX_BARS:
        return None
    few = [name for name in grid.crossing() if grid.count([name]) * kinds <= MAX_SERIES]
    series = tuple(few[-1:]) if len(grid.factors) > 1 else ()
    return _layout("bar", series, grid.others(*series))


def _heat_map(grid: Grid, kinds: int) -> Layout | None:
    across = max(grid.crossing(), key=lambda name: grid.count([name]), default=None)
    if across is None or len(grid.factors) < 2 or METRIC in grid.factors or kinds > 1:
        return None
    return _layout("heatmap", grid.others(across), (across,))


def _layout(kind: str, rows: Factors, columns: Factors) -> Layout:
    return {"kind": kind, "rows": rows, "columns": columns}


def _is_geometric(scale: Sequence[float]) -> bool:
    """Whether it steps by factors, as 1, 4, 16 does, rather than by sums."""
    low, high, middle = scale[0], scale[-1], statistics.median(scale)
    if low <= 0 or high < _LOG_SCALE_SPAN * low:
        return False
    return abs(middle - math.sqrt(low) * math.sqrt(high)) < abs(middle - (low + high) / 2)
