# SPDX-License-Identifier: Apache-2.0
"""Lines, and scatters with their Pareto fronts."""

from collections import Counter, defaultdict

from matplotlib.lines import Line2D

from boardyard_backend.publishing.figures import marks
from boardyard_backend.publishing.figures.labels import Label, Spot
from boardyard_backend.publishing.figures.looks import Look, look
from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.scales import plotted, tick_at
from boardyard_backend.publishing.figures.style import FAINT_INK
from boardyard_backend.publishing.figures.text import fitted
from boardyard_schemas.analysis.answers import Point, Series

_MOST_GAPS_IN_WORDS = 8
_MOST_LABELS = 40
_LABEL_PT, _LONGEST_LABEL_PT = 6, 70
_AROUND = ((1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1))


def draw_lines(plot: Plot) -> None:
    gaps_at = defaultdict[float, list[marks.Gap]](list)
    for index, series in enumerate(plot.chart.series):
        its, points = look(index), [point for point in series.points if point.x is not None]
        xs, ys = plotted(point.x for point in points), plotted(point.y for point in points)
        plot.axes.plot(xs, ys, **its.line())
        _mark(plot, series, its, size_pt=4 if len(points) <= 25 else 2)
        handle = Line2D([], [], **its.line(), **its.mark(hollow=marks.all_hollow(plot, points)))
        plot.keys.append((handle, series.name))
        for x, point in zip(xs, points, strict=True):
            if point.y is None:
                gaps_at[x].append(marks.Gap(x, point.gap, its.colour))
    gaps = [
        gap._replace(shift_pt=(order - (len(together) - 1) / 2) * marks.GAP_PT)
        for together in gaps_at.values()
        for order, gap in enumerate(together)
    ]
    marks.show_gaps(plot, gaps, in_words=len(gaps) <= _MOST_GAPS_IN_WORDS)
    marks.explain_hollows(plot)
    plot.frame()
    if gaps:
        _make_room_for_gaps(plot)
    if not plot.chart.x.categories:
        tried = {point.x for point in _points(plot) if point.x is not None}
        tick_at(plot.axes.xaxis, sorted(tried), plot.room_pt)
    plot.finish()


def draw_scatter(plot: Plot) -> None:
    plot.height_pt *= 1.2
    plot.axes.margins(0.08)
    for index, series in enumerate(plot.chart.series):
        its = look(index)
        _mark(plot, series, its, size_pt=4.5)
        mark = its.mark(hollow=marks.all_hollow(plot, series.points))
        plot.keys.append((Line2D([], [], linestyle="", **mark), series.name))
    fronts = [
        plot.axes.plot(*zip(*front, strict=True), color=FAINT_INK, lw=0.7, ls="--", zorder=1.8)[0]
        for front in plot.chart.fronts
        if len(front) > 1
    ]
    plot.keys += [(front, "Pareto front") for front in fronts[:1]]
    marks.explain_hollows(plot)
    _own_up(plot, [point for point in _points(plot) if point.x is None or point.y is None])
    plot.frame()
    plot.labels += _labels(plot)
    plot.finish()


def _make_room_for_gaps(plot: Plot) -> None:
    to_data = (plot.axes.transScale + plot.axes.transLimits).inverted()
    plot.axes.set_ylim(bottom=to_data.transform((0, -0.2))[1])


def _points(plot: Plot) -> list[Point]:
    return [point for series in plot.chart.series for point in series.points]


def _mark(plot: Plot, series: Series, its: Look, size_pt: float) -> None:
    placed = [(p.x, p) for p in series.points if p.x is not None and p.y is not None]
    marks.error_bars(plot, placed, its.colour)
    for hollow in (False, True):
        if some := [(x, p.y) for x, p in placed if marks.is_hollow(plot, p) == hollow]:
            xs, ys = zip(*some, strict=True)
            plot.axes.plot(xs, ys, linestyle="", ms=size_pt, zorder=3, **its.mark(hollow=hollow))


def _own_up(plot: Plot, placeless: list[Point]) -> None:
    if counts := Counter(point.gap for point in placeless):
        listed = ", ".join(f"{count:,} {why}" for why, count in counts.items())
        plot.footnotes.append(f"Points not drawn: {listed}.")


def _labels(plot: Plot) -> list[Label]:
    """Points on a front choose their places first, and in a crowd only they have labels."""
    drawn = [(p, (p.x, p.y)) for p in _points(plot) if p.x is not None and p.y is not None]
    if len(drawn) > _MOST_LABELS:
        drawn = [(point, at) for point, at in drawn if point.on_front][:_MOST_LABELS]
    return [
        Label(
            fitted(point.label, _LONGEST_LABEL_PT, _LABEL_PT, 1),
            _LABEL_PT,
            [Spot(at, *sides) for sides in _AROUND],
            plot.axes.transData,
            clear_pt=3,
            optional=True,
        )
        for point, at in sorted(drawn, key=lambda pair: not pair[0].on_front)
    ]
