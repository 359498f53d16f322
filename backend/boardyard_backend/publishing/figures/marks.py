# SPDX-License-Identifier: Apache-2.0
"""What bars and points share: error bars, and the places where a value is wanting."""

from collections.abc import Sequence
from typing import NamedTuple

from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.style import FAINT_INK
from boardyard_schemas.analysis.answers import Point

GAP_PT = 6


class Gap(NamedTuple):
    x: float
    why: str
    colour: str = FAINT_INK
    shift_pt: float = 0


def error_bars(
    plot: Plot, placed: Sequence[tuple[float, Point]], colour: str, cap_pt: float = 3
) -> None:
    if not plot.answer.exhibit.intervals:
        return
    axes = plot.axes
    for cap, bars in (
        ("_", [((x, p.low), (x, p.high)) for x, p in placed if p.y is not None]),
        ("|", [((p.x_low, p.y), (p.x_high, p.y)) for _, p in placed]),
    ):
        whole = [(start, end) for start, end in bars if None not in (*start, *end)]
        # One line in all, broken between the bars.
        corners = [corner for bar in whole for corner in (*bar, (float("nan"), float("nan")))]
        if corners:
            xs, ys = zip(*corners, strict=True)
            axes.plot(xs, ys, color=colour, lw=0.6, marker=cap, ms=cap_pt, mew=0.6, zorder=2.5)


def show_gaps(plot: Plot, gaps: Sequence[Gap], *, in_words: bool) -> None:
    axes, at_the_foot = plot.axes, plot.axes.get_xaxis_transform()
    if not gaps:
        return
    axes.update_datalim([(gap.x, 1) for gap in gaps], updatey=False)
    if not in_words:
        places = sorted({gap.x for gap in gaps})
        heights = [0.025] * len(places)
        axes.plot(places, heights, "x", ms=2.5, mew=0.5, color=FAINT_INK, transform=at_the_foot)
        reasons = ", ".join(dict.fromkeys(gap.why for gap in gaps))
        plot.footnotes.append(f"\N{MULTIPLICATION SIGN} no value ({reasons}).")
        return
    for gap in gaps:
        axes.annotate(
            gap.why.replace("-", "\N{MINUS SIGN}"),
            (gap.x, 0),
            xycoords=at_the_foot,
            xytext=(gap.shift_pt, 2.5),
            textcoords="offset points",
            rotation=90 if len(gap.why) > 2 else 0,
            horizontalalignment="center",
            verticalalignment="bottom",
            fontsize=GAP_PT,
            color=gap.colour,
        )


def is_hollow(plot: Plot, point: Point) -> bool:
    """With no error bars at all, no point passes for more exact than another."""
    return point.single and plot.answer.exhibit.intervals


def all_hollow(plot: Plot, points: Sequence[Point]) -> bool:
    return all(is_hollow(plot, point) for point in points if point.y is not None)


def explain_hollows(plot: Plot) -> None:
    points = (point for series in plot.chart.series for point in series.points)
    if any(is_hollow(plot, point) and point.y is not None for point in points):
        plot.footnotes.append("Hollow: no interval.")
