# SPDX-License-Identifier: Apache-2.0
"""The flags that describe a table, a figure or a number, for every command that takes one."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Annotated, Any

import typer

Campaigns = Annotated[
    list[str] | None,
    typer.Argument(metavar="CAMPAIGN...", help="Ids, or names for the newest of each name."),
]


def _option(name: str, metavar: str | None, meaning: str) -> Any:
    return typer.Option(name, metavar=metavar, help=meaning)


_Many = list[str] | None


@dataclass(frozen=True)
class ExhibitFlags:
    name: Annotated[
        str | None,
        _option("--name", "NAME", "Names it. With no --metric or --kind, picks one that exists."),
    ] = None
    kind: Annotated[
        str | None,
        _option("--kind", "KIND", "table, number, bar, line, scatter, cdf, heatmap or trace."),
    ] = None
    metrics: Annotated[_Many, _option("--metric", "A,B", "What the cells hold.")] = None
    rows: Annotated[_Many, _option("--rows", "A,B", "Factors down a table, or of series.")] = None
    columns: Annotated[_Many, _option("--columns", "A,B", "Factors across, or along x.")] = None
    where: Annotated[_Many, _option("--where", "FACTOR=A,B", "Only these runs. Repeatable.")] = None
    statistic: Annotated[
        str | None, _option("--statistic", "NAME", "mean, median, geomean, or such as p95.")
    ] = None
    confidence: Annotated[float | None, _option("--confidence", "LEVEL", "Such as 0.99.")] = None
    baseline: Annotated[
        _Many, _option("--baseline", "FACTOR=VALUE", "Compare each cell with this. Repeatable.")
    ] = None
    relation: Annotated[
        str | None, _option("--relation", "NAME", "ratio, percent, points or difference.")
    ] = None
    better: Annotated[_Many, _option("--better", "METRIC=WAY", "lower or higher.")] = None
    mark_best: Annotated[bool, _option("--mark-best", None, "In each column.")] = False
    no_intervals: Annotated[bool, _option("--no-intervals", None, "Leave them out.")] = False
    decimals: Annotated[int | None, _option("--decimals", "N", "After the point.")] = None
    title: Annotated[str | None, _option("--title", "TEXT", "Starts the caption.")] = None
    labels: Annotated[
        _Many, _option("--label", "NAME=TEXT", "Renames a factor, a metric or a FACTOR=VALUE.")
    ] = None
    log_x: Annotated[bool, _option("--log-x", None, "A logarithmic x axis.")] = False
    log_y: Annotated[bool, _option("--log-y", None, "A logarithmic y axis.")] = False
    references: Annotated[
        _Many, _option("--reference", "[x=]N[:TEXT]", "A line across the figure. Repeatable.")
    ] = None
    observed: Annotated[
        str | None, _option("--observed", "NAME", "The observed series to draw.")
    ] = None
    marker: Annotated[str | None, _option("--marker", "NAME", "Lines traces up on it.")] = None
    span_s: Annotated[str | None, _option("--span", "FROM:TO", "Of traces, in seconds.")] = None
    wide: Annotated[bool, _option("--wide", None, "Spans both of a paper's columns.")] = False

    @property
    def only_name(self) -> bool:
        """Whether no flag but, perhaps, --name was given."""
        return self == ExhibitFlags(name=self.name)


def with_exhibit_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Typer sees each of the flags, and the command gets them together as `flags`."""
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "flags"]
    shared = inspect.signature(ExhibitFlags).parameters.values()
    every = [p.replace(kind=inspect.Parameter.KEYWORD_ONLY) for p in (*own, *shared)]

    @functools.wraps(command)
    def gathering(**given: Any) -> None:
        flags = ExhibitFlags(**{each.name: given.pop(each.name) for each in fields(ExhibitFlags)})
        command(flags=flags, **given)

    gathering.__annotations__ = {parameter.name: parameter.annotation for parameter in every}
    gathering.__dict__["__signature__"] = inspect.Signature(every)
    return gathering
