# SPDX-License-Identifier: Apache-2.0
"""What an exhibit comes to. The console and every export draw from this, and compute nothing."""

from typing import Literal

from boardyard_schemas.analysis.datasets import Exclusion
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Model, Origin

ORIGIN_MARKS = {Origin.EMULATED: "†", Origin.MODELLED: "‡", Origin.IMPORTED: "§"}
"""Tells cells apart where a table has several origins."""

State = Literal["ok", "weak", "unbounded", "single", "baseline", "missing", "nan", "inf", "-inf"]
"""`ok` has the interval that was asked for, and `weak` one of less confidence. `unbounded` and
`single` (one run, or one boot) have a value alone, as has the `baseline` against itself.
The rest have no value."""


class Estimate(Model):
    state: State
    value: float | None = None
    low: float | None = None
    high: float | None = None
    confidence: float | None = None
    unit: str = ""
    text: str = ""
    """The value as every table prints it, without its unit; or "missing", "NaN", "∞", "-∞"."""
    low_text: str = ""
    high_text: str = ""
    margin_text: str = ""
    """Half the interval's width, if it is symmetric about the value."""
    why: str = ""
    """A sentence, unless the state is `ok`."""


class Cell(Model):
    """The runs of one metric, unit and origin."""

    metric: str
    origin: Origin | None
    """Null if it is missing."""
    estimate: Estimate
    change: Estimate | None = None
    """Against the baseline. If there is one, figures and papers show this."""
    runs: tuple[int, ...]
    """Those that count. Their number is the cell's n."""
    boots: int
    """How many independent clusters they are."""
    baseline_runs: tuple[int, ...] = ()
    left_out: dict[str, tuple[int, ...]] = {}
    """Other runs of the cell, by reason: a run's state, "excluded" or "no value"."""
    best: bool = False

    @property
    def shown(self) -> Estimate:
        return self.change or self.estimate


class Headings(Model):
    """The rows or the columns of a pivot. With no factor, there is one."""

    factors: tuple[str, ...]
    names: tuple[str, ...]
    """The factors, as a paper calls them."""
    values: tuple[tuple[str, ...], ...]
    """For each row or column, each factor's value as text."""
    labels: tuple[tuple[str, ...], ...]
    """The same, as a paper calls them."""


class Pivot(Model):
    rows: Headings
    columns: Headings
    cells: tuple[tuple[Cell, ...], ...]
    """By row, then by column."""


class Axis(Model):
    label: str
    """Whole: with the unit and the origins."""
    log: bool = False
    categories: tuple[str, ...] | None = None
    """If given, a point's x is an index into these."""


class Point(Model):
    label: str
    x: float | None
    y: float | None
    """Null if it cannot be drawn: its place then shows `gap`, and a line breaks there."""
    gap: str = ""
    low: float | None = None
    """On a log axis it may be 0 or less: the error bar then runs off the figure."""
    high: float | None = None
    x_low: float | None = None
    x_high: float | None = None
    single: bool = False
    """It has no interval, and is drawn hollow so that it does not pass for an exact one."""
    on_front: bool = False
    cells: tuple[tuple[int, int], ...]
    """The row and column of the pivot's cells behind it: one, or in a scatter x's and then y's."""


class Series(Model):
    name: str
    """With its origin, if the figure has several."""
    points: tuple[Point, ...]


class Curve(Model):
    """A CDF, which rises in a step at each x; or a trace's mean, with its lowest and highest."""

    name: str
    x: tuple[float, ...]
    y: tuple[float | None, ...]
    low: tuple[float | None, ...] = ()
    high: tuple[float | None, ...] = ()
    samples: int | None = None
    cell: tuple[int, int]


class Chart(Model):
    """A heat map has only axes: it shades the pivot's cells by `y`."""

    x: Axis
    y: Axis
    series: tuple[Series, ...] = ()
    curves: tuple[Curve, ...] = ()
    fronts: tuple[tuple[tuple[float, float], ...], ...] = ()
    """The corners of each Pareto front, as a line. Each origin has its own."""


class Answer(Model):
    exhibit: Exhibit
    title: str
    """The exhibit's, or else one made from its metrics and factors."""
    quantity: str
    """What the cells hold, such as "mean accuracy (%)" or "mean time, ratio to method = plain"."""
    pivot: Pivot
    chart: Chart | None
    """Null for a table or a number."""
    origins: tuple[Origin, ...]
    method: str
    """A sentence for a caption: the statistic, its interval, n, and the origins."""
    notes: tuple[str, ...]
    """Sentences on what a reader could miss: pooled factors, missing cells, weak intervals."""
    exclusions: tuple[Exclusion, ...]
    """Of runs that would otherwise have counted."""
