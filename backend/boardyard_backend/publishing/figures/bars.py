# SPDX-License-Identifier: Apache-2.0
"""Bars, side by side for the series."""

import math

from matplotlib.collections import PolyCollection
from matplotlib.patches import Patch

from boardyard_backend.publishing.figures import marks
from boardyard_backend.publishing.figures.looks import look
from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.style import INK
from boardyard_schemas.analysis.answers import Axis, Chart, Headings, Series

_GROUP_WIDTH = 0.8
_WIDEST_BAR_PT = 36
# On a thinner bar a hatch does not show, and thousands of them take long to draw.
_HATCHED_BAR_PT = 0.8


def draw(plot: Plot) -> None:
    if not plot.answer.pivot.columns.factors:
        plot.chart = _named_on_the_axis(plot.chart, plot.answer.pivot.rows)
    chart, axes = plot.chart, plot.axes
    slot_pt = plot.room_pt / len(chart.x.categories or [""])
    width = min(_GROUP_WIDTH / max(1, len(chart.series)), _WIDEST_BAR_PT / slot_pt)
    width_pt, foot = width * slot_pt, _foot(plot)
    gaps = []
    for index, series in enumerate(chart.series):
        its = look(index) if width_pt >= _HATCHED_BAR_PT else look(index)._replace(hatch="")
        shift = (index - (len(chart.series) - 1) / 2) * width
        placed = [(point.x + shift, point) for point in series.points if point.x is not None]
        for hollow in (False, True):
            outlines = [
                [
                    (x - width / 2, foot),
                    (x - width / 2, y),
                    (x + width / 2, y),
                    (x + width / 2, foot),
                ]
                for x, point in placed
                if (y := point.y) is not None and marks.is_hollow(plot, point) == hollow
            ]
            if outlines:
                fill = its.fill(hollow=hollow)
                edge_pt = min(0.8 if hollow else 0.4, max(width_pt / 5, 0.2 * hollow))
                bars = PolyCollection(outlines, linewidth=edge_pt, **fill)
                bars.sticky_edges.y.append(foot)
                axes.add_collection(bars)
        marks.error_bars(plot, placed, INK, cap_pt=min(4, width_pt / 2))
        gaps += [marks.Gap(x, point.gap) for x, point in placed if point.y is None]
        fill = its.fill(hollow=marks.all_hollow(plot, series.points))
        plot.keys.append((Patch(**fill), series.name))
    marks.show_gaps(plot, gaps, in_words=width_pt >= marks.GAP_PT - 1)
    marks.explain_hollows(plot)
    plot.frame()
    if axes.dataLim.y0 < 0 and not chart.y.log:
        axes.axhline(0, color=INK, linewidth=0.5)
    plot.finish()


def _named_on_the_axis(chart: Chart, rows: Headings) -> Chart:
    """With one bar to a series, names beneath the bars read better than a legend."""
    points = (series.points[0].model_copy(update={"x": x}) for x, series in enumerate(chart.series))
    x = Axis(label=", ".join(rows.names), categories=tuple(each.name for each in chart.series))
    return Chart(x=x, y=chart.y, series=(Series(name="", points=tuple(points)),))


def _foot(plot: Plot) -> float:
    """Zero; or on a log axis, a power of ten that leaves the shortest bar some length."""
    points = [point for series in plot.chart.series for point in series.points]
    heights = [value for point in points for value in (point.y, point.low) if value and value > 0]
    if not (plot.chart.y.log and heights):
        return 0
    return float(10 ** math.floor(math.log10(min(heights) / 1.5)))
