# SPDX-License-Identifier: Apache-2.0
"""The default summary: each metric's mean over the passed runs of each cell."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.matrix import cell_label, cells, figure_name
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.results import PlotPoint, PlotSeries, PlotView, Quantity, Summary, TableView
from boardyard_schemas.runs import RunState

MAX_PLOTTED_BARS = 60
RAIL_SIGN = "@"
"""Comes before the rail in the name of one rail's metric."""
PEAK_ENDING = "_power_peak_w"


@dataclass(frozen=True)
class _Group:
    """Values that may be averaged: one metric of one cell, in one unit, of one origin."""

    cell: str
    metric: str
    unit: str
    origin: Origin

    def quantity(self, value: float) -> Quantity:
        return Quantity(value=value, unit=self.unit, origin=self.origin)


def summarize_by_cell(results: CampaignResults) -> Summary:
    groups = _grouped(results)
    if not groups:
        return Summary()
    kinds = Counter((group.cell, group.metric) for group in groups)
    figures = {}
    for group, values in groups.items():
        mixed = kinds[group.cell, group.metric] > 1
        label = ",".join(filter(None, [group.cell, *([group.origin, group.unit] if mixed else [])]))
        figures[figure_name(group.metric, label)] = group.quantity(statistics.mean(values))
    # Single rails would crowd out the whole board. The figures have them.
    wholes = {group: values for group, values in groups.items() if RAIL_SIGN not in group.metric}
    return Summary(figures=figures, views=(*_plots(wholes), _table(wholes or groups)))


def _grouped(results: CampaignResults) -> dict[_Group, list[float]]:
    """In the matrix's order, however the runs were shuffled."""
    groups = defaultdict(list)
    for run in results.runs:
        if run.state is RunState.PASSED:
            for name, metric in run.metrics.items():
                group = _Group(cell_label(run.cell), name, metric.unit, metric.origin)
                groups[group].append(metric.value)
    order = {cell_label(cell): position for position, cell in enumerate(cells(results.spec))}
    return dict(sorted(groups.items(), key=lambda item: order[item[0].cell]))


def _table(groups: dict[_Group, list[float]]) -> TableView:
    swept = any(group.cell for group in groups)
    rows = tuple(
        (
            *([group.cell] if swept else []),
            group.metric,
            *(group.quantity(statistic(values)) for statistic in (statistics.mean, min, max)),
            len(values),
        )
        for group, values in groups.items()
    )
    columns = (*(["Cell"] if swept else []), "Metric", "Mean", "Lowest", "Highest", "Runs")
    return TableView(title="Metrics of the passed runs", columns=columns, rows=rows)


def _plots(groups: dict[_Group, list[float]]) -> list[PlotView]:
    """One plot for each unit and origin: metrics along the axis, and a series for each cell."""
    bars: dict[tuple[str, Origin], dict[str, list[PlotPoint]]] = defaultdict(dict)
    for group, values in groups.items():
        if group.metric.endswith(PEAK_ENDING):  # beside means, a peak would pass for one
            continue
        spread = {"low": min(values), "high": max(values)} if len(values) > 1 else {}
        point = PlotPoint(x=group.metric, y=statistics.mean(values), **spread)
        bars[group.unit, group.origin].setdefault(group.cell or "mean", []).append(point)
    return [
        PlotView(
            title=f"Metrics in {unit}",
            x_label="Metric",
            y_label="Mean, with the lowest and highest run",
            unit=unit,
            origin=origin,
            series=tuple(PlotSeries(name=cell, points=tuple(p)) for cell, p in series.items()),
        )
        for (unit, origin), series in bars.items()
        if 1 < sum(map(len, series.values())) <= MAX_PLOTTED_BARS
    ]
