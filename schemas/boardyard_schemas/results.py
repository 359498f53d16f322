# SPDX-License-Identifier: Apache-2.0
"""Numbers with their unit and origin, and the typed views in which experiments show them."""

from collections.abc import Sequence
from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Id, Name

MAX_EXHIBITS = 50
MAX_GRID_SIDE = 64
MAX_VIEW_LANES = 16
MAX_SPANS = 500
MAX_GRAPH_COLUMNS = 16
MAX_GRAPH_NODES = 1024
MAX_GRAPH_EDGES = 4096
MAX_EVENT_LINKS = 1000
MAX_VIEW_BYTES = 1 << 20
VIEW_SUFFIX = ".view.json"
"""A run's page shows the view in each artifact whose name ends so."""


class Quantity(Model):
    value: float
    unit: str
    origin: Origin


class TableView(Model):
    kind: Literal["table"] = "table"
    title: str
    note: str = ""
    columns: tuple[str, ...]
    rows: tuple[tuple[Quantity | str | int | None, ...], ...]
    of_recordings: bool = False
    """Each row starts with the name of a recording that the run keeps. The inspector shows it."""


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


class GridCell(Model):
    value: float
    marked: bool = False


class GridView(Model):
    """A small matrix of numbers, each printed on a shade of its size."""

    kind: Literal["grid"] = "grid"
    title: str
    note: str = ""
    quantity: str
    """What the cells hold, with its unit."""
    origin: Origin
    row_label: str
    column_label: str
    rows: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_GRID_SIDE)]
    columns: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_GRID_SIDE)]
    cells: tuple[tuple[GridCell | None, ...], ...]
    """By row, then by column."""
    shades: Annotated[tuple[float, ...], Field(min_length=2, max_length=2)] | None = None
    """The values of the palest shade and the deepest. By default, the least and the greatest."""
    log: bool = False
    mark_label: str = "marked"
    """What a marked cell is."""
    empty_label: str = "none"
    """What a null cell is."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if [len(row) for row in self.cells] != [len(self.columns)] * len(self.rows):
            raise ValueError("The cells do not fill the grid. Give one for each row and column.")
        if self.shades and self.shades[0] >= self.shades[1]:
            raise ValueError("The shades end before they start. Give the lesser value first.")
        return self


class Span(Model):
    start: float
    end: float
    label: str
    """Equal labels get one colour, in every lane."""
    waiting: bool = False
    """Time lost, not work done. It is hatched."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.end < self.start:
            raise ValueError("The span ends before it starts. Swap its ends.")
        return self


class SpanLane(Model):
    name: str
    spans: Annotated[tuple[Span, ...], Field(max_length=MAX_SPANS)]


class Moment(Model):
    at: float
    label: str


class LanesView(Model):
    """A short schedule, seen whole, on a time axis of its own."""

    kind: Literal["lanes"] = "lanes"
    title: str
    note: str = ""
    unit: str
    origin: Origin
    lanes: Annotated[tuple[SpanLane, ...], Field(min_length=1, max_length=MAX_VIEW_LANES)]
    moments: Annotated[tuple[Moment, ...], Field(max_length=10)] = ()
    """Lines across the lanes, such as a deadline."""


class GraphNode(Model):
    id: str
    """What edges call it. It is not shown."""
    label: str
    column: Annotated[int, Field(ge=0)]
    """Counted from 0."""
    group: str = ""
    """A group's nodes share a colour, and a band across the columns."""
    marked: bool = False


class GraphEdge(Model):
    source: str
    target: str
    """The id of a node in a later column than the source's."""
    dashed: bool = False


class GraphView(Model):
    """Nodes in columns, and edges that lead from left to right."""

    kind: Literal["graph"] = "graph"
    title: str
    note: str = ""
    columns: Annotated[tuple[str, ...], Field(min_length=1, max_length=MAX_GRAPH_COLUMNS)]
    """Their headings."""
    marked_as: str = ""
    """What a marked node is."""
    nodes: Annotated[tuple[GraphNode, ...], Field(min_length=1, max_length=MAX_GRAPH_NODES)]
    """A group's nodes stand in their column in this order."""
    edges: Annotated[tuple[GraphEdge, ...], Field(max_length=MAX_GRAPH_EDGES)]

    @model_validator(mode="after")
    def _check(self) -> Self:
        column_of: dict[str, int] = {}
        for node in self.nodes:
            if node.id in column_of:
                raise ValueError(f"Two nodes have the id {node.id!r}. Give each its own.")
            if node.column >= len(self.columns):
                raise ValueError(
                    f"The node {node.id!r} is in column {node.column}, which has no heading. "
                    "Add one, or count columns from 0."
                )
            column_of[node.id] = node.column
        for edge in self.edges:
            named = f"The edge from {edge.source!r} to {edge.target!r}"
            for end in (edge.source, edge.target):
                if end not in column_of:
                    raise ValueError(f"{named} names {end!r}, which is no node's id. Add the node.")
            if column_of[edge.target] <= column_of[edge.source]:
                raise ValueError(
                    f"{named} does not lead to a later column. Swap its ends, or move one."
                )
        return self


class EventLink(Model):
    text: str
    recording: str
    """The name of a recording that the same run keeps."""
    event: Annotated[int, Field(ge=0, lt=2**32)]
    """Counted from 0."""
    source: str | None = None
    """Where the driver does this, such as drivers/mmc/host/bcm2835.c:612."""


class EventsView(Model):
    """Remarks on events of recordings, each of which opens the inspector there."""

    kind: Literal["events"] = "events"
    title: str
    note: str = ""
    rows: Annotated[Sequence[EventLink], Field(max_length=MAX_EVENT_LINKS)]


class RunChoice(Model):
    run_id: Id
    values: tuple[str, ...]
    """One for each factor."""


class RunsView(Model):
    """The views that runs kept, a run at a time, with a menu for each factor."""

    kind: Literal["runs"] = "runs"
    title: str
    factors: Annotated[tuple[str, ...], Field(max_length=30)]
    choices: Annotated[tuple[RunChoice, ...], Field(min_length=1)]
    """It opens on the first."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if any(len(choice.values) != len(self.factors) for choice in self.choices):
            raise ValueError("A choice does not fit the factors. Give it one value for each.")
        return self


RunView = Annotated[
    TableView | PlotView | GridView | LanesView | GraphView | EventsView,
    Field(discriminator="kind"),
]
"""What one run may keep."""
View = Annotated[
    TableView | PlotView | GridView | LanesView | GraphView | RunsView, Field(discriminator="kind")
]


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
