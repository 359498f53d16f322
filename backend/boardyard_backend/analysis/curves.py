# SPDX-License-Identifier: Apache-2.0
"""Figures with a curve for each cell: distributions and trace overlays."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from boardyard_backend.analysis.axes import names_along, value_axis
from boardyard_backend.analysis.captions import origins_of
from boardyard_backend.analysis.charts import cells_of
from boardyard_backend.analysis.grouping import Groups
from boardyard_backend.analysis.selection import with_runs
from boardyard_backend.analysis.strata import by_setting, evenly, run_weights
from boardyard_schemas.analysis.answers import Axis, Cell, Chart, Curve, Pivot
from boardyard_schemas.analysis.datasets import Dataset, Reading
from boardyard_schemas.analysis.exhibits import MAX_CURVES, Exhibit
from boardyard_schemas.problems import BadInputError

OBSERVED_POWER = "observed power"
_STEPS = 500

_Floats = NDArray[np.float64]


def check_curve_count(count: int) -> None:
    if count > MAX_CURVES:
        message = f"This would draw {count:,} curves, and the limit is {MAX_CURVES}."
        raise BadInputError.at(("rows",), message, "Filter the runs, or use fewer factors.")


def distributions(
    exhibit: Exhibit, pivot: Pivot, data: Dataset, setting_factors: Sequence[str]
) -> tuple[Chart, list[str]]:
    """Of the runs' samples if any has them, and else of the runs' own values. With notes."""
    [metric], cells = exhibit.metrics, cells_of(pivot)
    counted = {run for cell in cells for run in cell.runs}
    runs = {run.id: run for run in data.runs if run.id in counted}
    sampled = {run: found for run in runs if (found := data.samples.get(run, {}).get(metric))}
    values = sampled or {run.id: (run.metrics[metric].value,) for run in runs.values()}
    curves, hidden = [], False
    for at, name, cell in _named_cells(pivot):
        if own := [runs[run] for run in cell.runs if run in values]:
            weights = run_weights(evenly(by_setting(own, setting_factors)))
            x, y = _cumulative([(values[run.id], weight) for run, weight in weights])
            hidden |= exhibit.log_x and x[0] <= 0
            kept = _thinned(x, y, log_x=exhibit.log_x)
            count = sum(len(values[run.id]) for run in own) if sampled else None
            steps = {"x": x[kept].tolist(), "y": y[kept].tolist()}
            curves.append(Curve(name=name, samples=count, cell=at, **steps))
    notes = ["Values of 0 or less count, but a log axis cannot show them."] if hidden else []
    if sampled:
        total = sum(map(len, sampled.values()))
        notes.append(f"The curves are of {total:,} samples, and a boot's runs weigh alike.")
        if lacking := len(runs) - len(sampled):
            notes.append(f"Runs that kept no samples are not drawn: {lacking:,}.")
    y_axis = Axis(label=f"share of {'samples' if sampled else 'runs'}", log=exhibit.log_y)
    x_axis = value_axis(exhibit, cells, log=exhibit.log_x)
    return Chart(x=x_axis, y=y_axis, curves=tuple(curves)), notes


def as_trace_averages(exhibit: Exhibit, data: Dataset) -> tuple[Exhibit, Dataset]:
    """Keeps one run for each curve, whose trace's average stands in for a metric."""
    groups = Groups(data, exhibit.where, exhibit.rows + exhibit.columns, ())
    check_curve_count(len(groups.runs))
    runs, quantities = [], set()
    for alike in groups.runs.values():
        counted = groups.counted(alike)
        drawn = next((run for run in counted if run.id in data.traces), None)
        passed_over = {run.id for run in counted} if drawn else set()
        runs += [r.model_copy(update={"metrics": {}}) for r in alike if r.id not in passed_over]
        if drawn:
            trace = data.traces[drawn.id]
            quantities.add(trace.quantity)
            average = {trace.quantity: Reading(trace.average, trace.unit, trace.origin)}
            runs.append(drawn.model_copy(update={"metrics": average}))
    if len(quantities) > 1:
        message = f"One axis cannot show {' and '.join(sorted(quantities))}."
        raise BadInputError.at(("where",), message, "Filter the runs to one kind of meter.")
    usual = OBSERVED_POWER if exhibit.observed else "power"
    asked = {"metrics": (min(quantities, default=usual),), "statistic": "mean"}
    return exhibit.model_copy(update=asked), with_runs(data, sorted(runs, key=lambda run: run.id))


def overlay(exhibit: Exhibit, pivot: Pivot, data: Dataset) -> Chart:
    curves = []
    for at, name, cell in _named_cells(pivot):
        trace = data.traces[cell.runs[0]]
        line = {"y": trace.mean, "low": trace.low, "high": trace.high}
        if exhibit.log_y:
            line = {key: tuple(v if v and v > 0 else None for v in ys) for key, ys in line.items()}
        curves.append(Curve.model_validate({"name": name, "x": trace.time_s, "cell": at, **line}))
    since = f"time from {exhibit.marker} (s)" if exhibit.marker else "time (s)"
    y = value_axis(exhibit, cells_of(pivot), log=exhibit.log_y)
    return Chart(x=Axis(label=since), y=y, curves=tuple(curves))


def _named_cells(pivot: Pivot) -> Iterator[tuple[tuple[int, int], str, Cell]]:
    cells = cells_of(pivot)
    check_curve_count(sum(bool(cell.runs) for cell in cells))
    placed = "origin" in pivot.rows.factors + pivot.columns.factors
    several = len(origins_of(cells)) > 1 and not placed
    for row, found in enumerate(pivot.cells):
        for column, cell in enumerate(found):
            if cell.origin:
                names = names_along(pivot.rows, row) + names_along(pivot.columns, column)
                yield (row, column), ", ".join([*names, *[cell.origin] * several]), cell


def _cumulative(runs: Sequence[tuple[Sequence[float], float]]) -> tuple[_Floats, _Floats]:
    """Each run comes with its weight, which its samples share."""
    values = np.concatenate([samples for samples, _ in runs], dtype=np.float64)
    weights = np.concatenate([np.full(len(own), weight / len(own)) for own, weight in runs])
    x, steps = np.unique(values, return_inverse=True)
    reached = np.cumsum(np.bincount(steps, weights))
    return x, reached / reached[-1]


def _thinned(x: _Floats, y: _Floats, *, log_x: bool) -> NDArray[np.intp]:
    """Every step kept is exact. Those between are too small to see, even in a long tail."""
    shown = np.flatnonzero(x > 0) if log_x else np.arange(len(x))
    if len(shown) <= 2 * _STEPS:
        return shown
    tail = np.geomspace(1 / len(x), 0.1, _STEPS // 5)
    by_share = np.searchsorted(y, np.concatenate([np.linspace(0, 1, _STEPS), tail, 1 - tail]))
    along = np.log(x[shown]) if log_x else x[shown] / 2  # halved, so that the range cannot overflow
    by_value = shown[np.searchsorted(along, np.linspace(along[0], along[-1], _STEPS)[:-1])]
    return np.intersect1d(np.concatenate([by_share, by_value, by_value - 1, shown[-1:]]), shown)
