# SPDX-License-Identifier: Apache-2.0
"""Figures of a pivot's cells: bars, lines, scatters and heat maps."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from boardyard_backend.analysis.axes import category_axis, names_along, numbers_along, value_axis
from boardyard_backend.analysis.captions import origins_of
from boardyard_backend.analysis.pareto import Place, front_corners, undominated
from boardyard_backend.analysis.pivoting import direction_of
from boardyard_schemas.analysis.answers import Axis, Cell, Chart, Estimate, Pivot, Point, Series
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import MAX_SERIES, Exhibit
from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError

OFF_LOG_AXIS = "≤ 0"

_Origins = tuple[Origin | None, ...]


def cells_of(pivot: Pivot) -> list[Cell]:
    return [cell for row in pivot.cells for cell in row]


def heat_map(exhibit: Exhibit, pivot: Pivot) -> Chart:
    shades = value_axis(exhibit, cells_of(pivot), log=exhibit.log_y)
    return Chart(x=category_axis(pivot.columns), y=shades)


def bars_or_lines(exhibit: Exhibit, pivot: Pivot) -> Chart:
    numbers = numbers_along(pivot.columns) if exhibit.kind == "line" else None
    x = Axis(label=pivot.columns.names[0], log=exhibit.log_x) if numbers else None
    places = numbers or [float(column) for column in range(len(pivot.columns.values))]
    if x and x.log and min(places) <= 0:
        message = f"A log axis has no place for {x.label} = {min(places):g}."
        raise BadInputError.at(("log_x",), message, "Filter that out, or use a linear axis.")
    rows = [
        [
            _point(exhibit, pivot, (row, column), place, cells[column].shown)
            for place, column in sorted(zip(places, range(len(cells)), strict=True))
        ]
        for row, cells in enumerate(pivot.cells)
    ]
    y = value_axis(exhibit, cells_of(pivot), log=exhibit.log_y)
    series = tuple(found for _, found in _series(pivot, rows))
    return Chart(x=x or category_axis(pivot.columns), y=y, series=series)


def scatter(exhibit: Exhibit, pivot: Pivot, data: Dataset) -> Chart:
    if len({values[-1] for values in pivot.columns.values}) < 2:
        raise BadInputError.at(("where", "metric"), "A scatter needs both metrics.", "Remove it.")
    rows = [
        [_pair(exhibit, pivot, row, column) for column in range(0, len(cells), 2)]
        for row, cells in enumerate(pivot.cells)
    ]
    found = list(_series(pivot, rows))
    higher = tuple(direction_of(metric, exhibit, data) == "higher" for metric in exhibit.metrics)
    rivals = defaultdict[_Origins, set[Place]](set)
    for origins, series in found:
        rivals[origins] |= {
            (p.x, p.y) for p in series.points if p.x is not None and p.y is not None
        }
    fronts = {origins: undominated(places, higher) for origins, places in rivals.items()}
    xs, ys = ([cell for cells in pivot.cells for cell in cells[n::2]] for n in (0, 1))
    return Chart(
        x=value_axis(exhibit, xs, log=exhibit.log_x),
        y=value_axis(exhibit, ys, log=exhibit.log_y),
        series=tuple(_with_front(series, fronts[origins]) for origins, series in found),
        fronts=tuple(front_corners(front) for front in fronts.values() if front),
    )


def _point(
    exhibit: Exhibit, pivot: Pivot, at: tuple[int, int], x: float | None, y: Estimate
) -> Point:
    gap = _gap(y, log=exhibit.log_y)
    bars = exhibit.intervals and not gap
    return Point(
        label=", ".join(names_along(pivot.columns, at[1])),
        x=x,
        y=None if gap else y.value,
        gap=gap,
        low=y.low if bars else None,
        high=y.high if bars else None,
        single=_lacks_interval(y),
        cells=(at,),
    )


def _pair(exhibit: Exhibit, pivot: Pivot, row: int, column: int) -> Point:
    x, y = (cell.shown for cell in pivot.cells[row][column : column + 2])
    point = _point(exhibit, pivot, (row, column + 1), x.value, y)
    both: dict[str, object] = {
        "label": ", ".join(names_along(pivot.columns, column)[:-1]),
        "single": point.single or _lacks_interval(x),
        "cells": ((row, column), (row, column + 1)),
    }
    if gap := point.gap or _gap(x, log=exhibit.log_x):
        both |= {"gap": gap, **dict.fromkeys(("x", "y", "low", "high"))}
    elif exhibit.intervals:
        both |= {"x_low": x.low, "x_high": x.high}
    return point.model_copy(update=both)


def _gap(estimate: Estimate, *, log: bool) -> str:
    if estimate.value is None:
        return estimate.text
    return OFF_LOG_AXIS if log and estimate.value <= 0 else ""


def _lacks_interval(estimate: Estimate) -> bool:
    return estimate.state in ("single", "unbounded")


def _series(pivot: Pivot, rows: Sequence[Sequence[Point]]) -> Iterator[tuple[_Origins, Series]]:
    """A row whose cells differ in origin is split, so that no line or colour joins two."""

    def origins_at(point: Point) -> _Origins:
        return tuple(pivot.cells[row][column].origin for row, column in point.cells)

    kinds = [dict.fromkeys(o for o in map(origins_at, row) if all(o)) for row in rows]
    several = len(set().union(*kinds)) > 1 and "origin" not in pivot.rows.factors
    if (count := sum(len(found) or 1 for found in kinds)) > MAX_SERIES:
        message = f"This would draw {count:,} series, and the limit is {MAX_SERIES}."
        raise BadInputError.at(("rows",), message, "Filter them, or move a factor to the columns.")
    for row, (points, found) in enumerate(zip(rows, kinds, strict=True)):
        for position, origins in enumerate(found or [(None,)]):
            own = [
                point
                for point in points
                if origins_at(point) == origins or (position == 0 and not all(origins_at(point)))
            ]
            cells = (pivot.cells[r][c] for point in own if not point.gap for r, c in point.cells)
            names = [*names_along(pivot.rows, row), *(origins_of(cells) if several else ())]
            yield origins, Series(name=", ".join(names), points=tuple(own))


def _with_front(series: Series, front: Sequence[Place]) -> Series:
    best = set(front)
    points = (p.model_copy(update={"on_front": (p.x, p.y) in best}) for p in series.points)
    return Series(name=series.name, points=tuple(points))
