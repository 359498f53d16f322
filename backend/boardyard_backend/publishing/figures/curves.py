# SPDX-License-Identifier: Apache-2.0
"""Cumulative distributions and trace overlays."""

from typing import Any

from boardyard_backend.publishing.figures.looks import look
from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.scales import plotted

_MARKERS_ON_A_CURVE = 5


def draw_distributions(plot: Plot) -> None:
    for index, curve in enumerate(plot.chart.curves):
        if curve.x:
            foot = None if plot.chart.y.log else 0
            xs, ys = (curve.x[0], *curve.x), plotted((foot, *curve.y))
            (line,) = plot.axes.plot(xs, ys, drawstyle="steps-post", **_style(plot, index, len(xs)))
            plot.keys.append((line, curve.name))
    plot.axes.margins(y=0.02)
    _finish(plot)


def draw_traces(plot: Plot) -> None:
    curves = plot.chart.curves
    for index, curve in enumerate(curves):
        if curve.x:
            style = _style(plot, index, len(curve.x))
            (line,) = plot.axes.plot(curve.x, plotted(curve.y), linewidth=0.8, **style)
            plot.keys.append((line, curve.name))
        if curve.low:
            bounds = plotted(curve.low), plotted(curve.high)
            plot.axes.fill_between(curve.x, *bounds, color=look(index).colour, alpha=0.18, lw=0)
    if any(curve.low != curve.high for curve in curves):
        plot.footnotes.append("Shaded: from the lowest sample to the highest.")
    plot.axes.margins(x=0)
    _finish(plot)


def _style(plot: Plot, index: int, length: int) -> dict[str, Any]:
    """Dashes are lost on a jagged line, so a few staggered markers tell curves apart too."""
    its, count = look(index), len(plot.chart.curves)
    if count == 1:
        return its.line()
    step = max(1, length // _MARKERS_ON_A_CURVE)
    every = (int(step * (index + 0.5) / count), step)
    return {**its.line(), **its.mark(hollow=False), "markersize": 3, "markevery": every}


def _finish(plot: Plot) -> None:
    drawn = {curve.cell for curve in plot.chart.curves if curve.x}
    pivot = plot.answer.pivot
    wanting = [
        ", ".join(row + column) or "all runs"
        for down, row in enumerate(pivot.rows.labels)
        for across, column in enumerate(pivot.columns.labels)
        if (down, across) not in drawn
    ]
    if wanting:
        plot.footnotes.append(f"No curve: {'; '.join(wanting)}.")
    plot.frame()
    plot.finish()
