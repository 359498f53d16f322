# SPDX-License-Identifier: Apache-2.0
"""Puts an answer together."""

from boardyard_backend.analysis import captions, charts, curves, notes
from boardyard_backend.analysis.drafts import Drafter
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
    drafter = Drafter(exhibit, groups, data)
    grid = [[drafter.draft(place) for place in row] for row in layout.places()]
    pivot = fill(exhibit, layout, grid, data)
    chart, on_chart = _chart(exhibit, pivot, data, drafter.setting_factors)
    cells, drafts = charts.cells_of(pivot), [draft for row in grid for draft in row]
    return Answer(
        exhibit=asked,
        title=captions.title_of(exhibit),
        quantity=captions.quantity_of(exhibit, cells),
        pivot=pivot,
        chart=chart,
        origins=captions.origins_of(cells),
        method=captions.method_of(exhibit, cells),
        notes=(
            *on_chart,
            *(f"The runs differ in {f}, so each {f} has rows of its own." for f in layout.added),
            *notes.on_the_runs(exhibit, drafter, drafts),
            *notes.on_directions(exhibit, data),
            *notes.on_the_cells(exhibit, cells, drafts),
        ),
        exclusions=data.exclusions,
    )


def _chart(
    exhibit: Exhibit, pivot: Pivot, data: Dataset, setting_factors: list[str]
) -> tuple[Chart | None, list[str]]:
    match exhibit.kind:
        case "table" | "number":
            return None, []
        case "heatmap":
            return charts.heat_map(exhibit, pivot), []
        case "cdf":
            return curves.distributions(exhibit, pivot, data, setting_factors)
        case "trace":
            return curves.overlay(exhibit, pivot, data), []
        case "scatter":
            chart = charts.scatter(exhibit, pivot, data)
        case "bar" | "line":
            chart = charts.bars_or_lines(exhibit, pivot)
    hidden = sum(p.gap == charts.OFF_LOG_AXIS for series in chart.series for p in series.points)
    return chart, [f"Values of 0 or less, which a log axis cannot show: {hidden:,}."] * bool(hidden)
