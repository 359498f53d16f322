# SPDX-License-Identifier: Apache-2.0
"""An exhibit says how runs become a table, a figure or a number. Every kind is a pivot."""

import json
import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, JsonValue, model_validator

from boardyard_schemas.base import Model

MAX_CELLS = 10_000
MAX_CURVES = 12
MAX_SERIES = 24

Kind = Literal["table", "number", "bar", "line", "scatter", "cdf", "heatmap", "trace"]
Direction = Literal["lower", "higher"]
Relation = Literal["ratio", "percent", "points", "difference"]

_STATISTIC = r"mean|median|geomean|p[1-9][0-9]?(\.[0-9]{1,3})?|p0\.[0-9]{0,2}[1-9]"


def _check_statistic(name: str) -> str:
    if not re.fullmatch(_STATISTIC, name):
        fix = "Give mean, median, geomean, or a percentile such as p95 or p99.9."
        raise ValueError(f"There is no such statistic. {fix}")
    return name


def _check_value(value: JsonValue) -> JsonValue:
    try:
        json.dumps(value, allow_nan=False, ensure_ascii=False).encode()
    except ValueError:
        raise ValueError("No run can have this. Give text or a finite number.") from None
    return value


Value = Annotated[JsonValue, AfterValidator(_check_value)]
Text = Annotated[str, Field(max_length=500)]
Factor = Annotated[str, Field(min_length=1, max_length=250)]
"""A parameter by its dotted name, or a fact such as `board`."""
Statistic = Annotated[
    str, AfterValidator(_check_statistic), Field(json_schema_extra={"pattern": f"^({_STATISTIC})$"})
]
"""mean, median, geomean, or a percentile such as p95 or p99.9."""

_METRIC_COUNTS: dict[Kind, tuple[int, int, str]] = {
    "number": (1, 1, "one metric"),
    "scatter": (2, 2, "two metrics, for x and y"),
    "cdf": (1, 1, "one metric"),
    "trace": (0, 0, "no metric"),
}


class Baseline(Model):
    """Each cell is compared with the one that has these values and is otherwise the same."""

    where: Annotated[dict[Factor, Value], Field(min_length=1, max_length=8)]
    relation: Relation = "ratio"


class Reference(Model):
    """A line across a figure."""

    value: float
    axis: Literal["x", "y"] = "y"
    label: Text = ""


class Exhibit(Model):
    kind: Kind = "table"
    title: Text = ""
    metrics: Annotated[tuple[Factor, ...], Field(max_length=60)] = ()
    """Several become the factor `metric`, which goes last in `columns` (of a line, `rows`)
    unless it is placed."""
    where: Annotated[
        dict[Factor, Annotated[tuple[Value, ...], Field(min_length=1, max_length=MAX_CELLS)]],
        Field(max_length=30),
    ] = {}
    """Keeps the runs that have one of these values for each factor, and puts them in this order."""
    rows: Annotated[tuple[Factor, ...], Field(max_length=6)] = ()
    """In a figure, each row is a series or a curve."""
    columns: Annotated[tuple[Factor, ...], Field(max_length=6)] = ()
    """In a figure, each column is a place on the x axis, a point of a scatter, or a curve."""
    statistic: Statistic = "mean"
    confidence: Annotated[float, Field(ge=0.5, le=0.999)] = 0.95
    baseline: Baseline | None = None
    better: Annotated[dict[Factor, Direction], Field(max_length=60)] = {}
    """By metric, over what the experiment says. Where neither says, lower is better."""
    mark_best: bool = False
    """Marks the best cell of each column."""
    intervals: bool = True
    """Whether a paper's table prints them, and a figure has error bars."""
    decimals: Annotated[int, Field(ge=0, le=12)] | None = None
    labels: Annotated[dict[Text, Text], Field(max_length=500)] = {}
    """Names for a paper, in place of a factor's, a metric's, or a value's as FACTOR=VALUE."""
    log_x: bool = False
    log_y: bool = False
    """Of a heat map, the shades."""
    references: Annotated[tuple[Reference, ...], Field(max_length=10)] = ()
    observed: Factor | None = None
    """Draws the runs' observed series of this name in place of their boards' traces."""
    marker: Factor | None = None
    """Traces are lined up on the first of this name, or else on their starts."""
    span_s: Annotated[tuple[float, ...], Field(min_length=2, max_length=2)] | None = None
    """The part of the traces to draw, counted from there."""
    wide: bool = False
    """Spans both of a paper's columns."""

    @property
    def cut(self) -> object:
        """Exhibits of traces that agree in this draw the same samples of a run."""
        return self.kind, self.observed, self.marker, self.span_s

    @model_validator(mode="after")
    def _check(self) -> Self:
        least, most, wanted = _METRIC_COUNTS.get(self.kind, (1, 60, "at least one metric"))
        if not least <= len(self.metrics) <= most:
            raise ValueError(f"This kind of exhibit, {self.kind}, takes {wanted}. Give just that.")
        for names in (self.metrics, self.rows + self.columns):
            if twice := [name for name in names if names.count(name) > 1]:
                raise ValueError(f"'{twice[0]}' is given twice. Give it once.")
        if self.kind == "number" and self.rows + self.columns:
            raise ValueError("A number has no rows or columns. Choose its runs with a filter.")
        if self.baseline and self.kind in ("cdf", "trace"):
            raise ValueError(f"A {self.kind} figure takes no baseline. Remove it.")
        if self.observed and self.kind != "trace":
            raise ValueError("Only a trace figure draws an observed series. Remove it.")
        if self.span_s and self.span_s[0] >= self.span_s[1]:
            raise ValueError("The span ends before it starts. Swap its ends.")
        return self
