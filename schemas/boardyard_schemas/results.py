# SPDX-License-Identifier: Apache-2.0
"""Numbers with their unit and origin, and the typed views in which experiments show them."""

from typing import Annotated, Literal

from pydantic import Field, field_validator

from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Name

MAX_EXHIBITS = 50


class Quantity(Model):
    value: float
    unit: str
    origin: Origin


class TableView(Model):
    kind: Literal["table"] = "table"
    title: str
    columns: tuple[str, ...]
    rows: tuple[tuple[Quantity | str | int | None, ...], ...]


class PlotPoint(Model):
    x: str
    y: float
    low: float | None = None
    """With `high`, the ends of the error bar."""
    high: float | None = None


class PlotSeries(Model):
    name: str
    points: tuple[PlotPoint, ...]


class PlotView(Model):
    """Bars over categories. One plot holds numbers of one unit and one origin."""

    kind: Literal["plot"] = "plot"
    title: str
    x_label: str
    y_label: str
    unit: str
    origin: Origin
    series: tuple[PlotSeries, ...]


View = Annotated[TableView | PlotView, Field(discriminator="kind")]


class Summary(Model):
    """What an experiment makes of a finished campaign."""

    figures: dict[str, Quantity] = {}
    exhibits: Annotated[dict[Name, Exhibit], Field(max_length=MAX_EXHIBITS)] = {}
    """The tables and figures that the campaign opens on, drawn from its runs as they are then."""
    views: tuple[View, ...] = ()
    """What only the experiment can work out."""

    @field_validator("exhibits")
    @classmethod
    def _fit_for_files(cls, exhibits: dict[str, Exhibit]) -> object:
        if len({name.casefold() for name in exhibits}) < len(exhibits):
            raise ValueError("Two exhibits' names differ only in case. Rename one.")
        return exhibits
