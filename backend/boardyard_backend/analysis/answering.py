# SPDX-License-Identifier: Apache-2.0
"""Puts an answer together."""

from boardyard_backend.analysis import captions, charts, curves
from boardyard_backend.analysis.grouping import Groups
from boardyard_backend.analysis.layout import Layout
from boardyard_backend.analysis.pivoting import fill
from boardyard_backend.analysis.selection import frozen_for
from boardyard_schemas.analysis.answers import Answer, Chart, Pivot
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit


def answer(exhibit: Exhibit, data: Dataset) -> Answer:
    """Raises BadInputError for an exhibit that these runs cannot make."""
    asked, data = exhibit, frozen_for(exhibit, data)
    if exhibit.kind == "trace":
        exhibit, data = curves.as_trace_averages(exhibit, data)
    groups = Groups(data, exhibit.where, exhibit.rows + exhibit.columns, exhibit.metrics)
    layout = Layout.of(exhibit, groups, data)
    pivot = fill(exhibit, layout, groups, data)
    chart, on_chart = _chart(exhibit, pivot, data)
    cells = charts.cells_of(pivot)
    return Answer(
        exhibit=asked,
        title=captions.title_of(exhibit),
        quantity=captions.quantity_of(exhibit, cells),
        pivot=pivot,
        chart=chart,
        origins=captions.origins_of(cells),
        method=captions.method_of(exhibit, cells),
        notes=(*on_chart, *captions.notes_on(exhibit, cells, groups, layout.added)),
        exclusions=data.exclusions,
    )


def _chart(exhibit: Exhibit, pivot: Pivot, data: Dataset) -> tuple[Chart | None, list[str]]:
    match exhibit.kind:
        case "table" | "number":
            return None, []
        case "heatmap":
            return charts.heat_map(exhibit, pivot), []
        case "cdf":
            return curves.distributions(exhibit, pivot, data)
        case "trace":
            return curves.overlay(exhibit, pivot, data), []
        case "scatter":
            chart = charts.scatter(exhibit, pivot, data)
        case "bar" | "line":
            chart = charts.bars_or_lines(exhibit, pivot)
    hidden = sum(p.gap == charts.OFF_LOG_AXIS for series in chart.series for p in series.points)
    return chart, [f"Values of 0 or less, which a log axis cannot show: {hidden:,}."] * bool(hidden)
