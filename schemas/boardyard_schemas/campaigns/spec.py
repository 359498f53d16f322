# SPDX-License-Identifier: Apache-2.0
"""The campaign file."""

import math
from typing import Annotated, Literal, Self

from pydantic import (
    BeforeValidator,
    Field,
    JsonValue,
    StrictBool,
    StrictInt,
    ValidationInfo,
    field_validator,
    model_validator,
)

from boardyard_schemas.base import Model
from boardyard_schemas.names import Name, Title
from boardyard_schemas.problems import FieldPath

MAX_RUNS = 100_000

Params = dict[str, JsonValue]
Matrix = dict[str, Annotated[list[JsonValue], Field(min_length=1)]]

_OneOrMore = Annotated[
    list[JsonValue],
    Field(min_length=1),
    BeforeValidator(lambda v: v if isinstance(v, list) else [v], json_schema_input_type=JsonValue),
]
_Case = dict[str, _OneOrMore]
_Rule = Annotated[_Case, Field(min_length=1)]


class BoardRequest(Model):
    """Which boards may take a role. Every key that is given must match."""

    kind: Name | None = None
    name: Name | None = None
    tags: dict[str, str] = {}
    image: Name | None = None
    """Overrides the campaign's image for this role."""


class Bound(Model):
    """What a summary figure must satisfy."""

    min: float | None = None
    max: float | None = None
    above: str | None = None
    """Another figure, which this one must exceed."""
    below: str | None = None
    """Another figure, which this one must stay under."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if all(limit is None for limit in (self.min, self.max, self.above, self.below)):
            raise ValueError("This bound is empty. Give min, max, above or below.")
        if self.min is not None and self.max is not None and self.min > self.max:
            raise ValueError("Its min is greater than its max. Swap them.")
        return self


class Sweep(Model):
    """Which runs a campaign has."""

    matrix: Matrix = {}
    """Parameters to sweep. A dotted key, such as env.LEVEL, reaches into a mapping."""
    cases: Annotated[list[_Case], Field(max_length=1000)] = []
    """For values that depend on each other: small matrices, each crossed with `matrix`."""
    exclude: Annotated[list[_Rule], Field(max_length=100)] = []
    """Each leaves out the cells that have one of its values for every one of its keys."""
    repeats: Annotated[StrictInt, Field(ge=1, le=MAX_RUNS)] = 1

    @field_validator("matrix", "cases", "exclude", mode="before")
    @classmethod
    def _empty_sweep(cls, section: object, info: ValidationInfo) -> object:
        return ({} if info.field_name == "matrix" else []) if section is None else section

    @property
    def matrices(self) -> list[tuple[FieldPath, Matrix]]:
        """The cases and the matrix, each with its place in the file."""
        return [
            *((("cases", n), case) for n, case in enumerate(self.cases)),
            (("matrix",), self.matrix),
        ]

    @property
    def swept(self) -> list[str]:
        """The parameters that cells give."""
        return list(dict.fromkeys(key for _, matrix in self.matrices for key in matrix))

    @property
    def most_runs(self) -> int:
        """Before any is excluded."""
        sizes = (map(len, (case | self.matrix).values()) for case in self.cases or [{}])
        return self.repeats * sum(map(math.prod, sizes))


class Extension(Sweep):
    """The whole of a larger sweep, or one cell to add to the campaign's."""

    cell: Annotated[Params, Field(min_length=1)] | None = None
    """It is crossed with the rest of the matrix."""
    commit: Title | None = None
    """That of the runs it adds. The earlier ones keep theirs."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.cell and (self.matrix or self.cases or self.exclude or self.repeats > 1):
            raise ValueError("Both a cell and a sweep are given. Keep one.")
        return self


class CampaignSpec(Sweep):
    """An experiment, a parameter matrix and a number of repeats."""

    name: Title
    description: Annotated[str, Field(max_length=2000)] = ""
    experiment: Name
    commit: Title | None = None
    """The revision of your own sources. `boardyard run` fills it in from git."""
    board: BoardRequest | None = None
    """Short for `boards` when the experiment has one role."""
    boards: dict[Name, BoardRequest] = {}
    image: Name | None = None
    """An image's id, or a name, which means the newest image of that name."""
    params: Params = {}
    order: Literal["sequential", "shuffled"] = "sequential"
    seed: Annotated[StrictInt, Field(ge=0, lt=2**53)] = 0
    same_board: StrictBool | list[str] = False
    """Holds every run to one board; or, given parameters, the runs that differ only in those."""
    priority: Literal["low", "normal", "high"] = "normal"
    timeout_s: Annotated[float, Field(gt=0, le=7 * 24 * 3600)] = 600
    """The limit on one attempt, with its flash, boot, warm-up and cool-down."""
    retries: Annotated[StrictInt, Field(ge=0, le=10)] = 2
    """How often a run is tried again after a fault of the lab's."""
    reboot: Literal["run", "cell", "needed"] = "run"
    """When the boards boot afresh: for every run, for every cell, or only when they must."""
    runs_per_boot: Annotated[StrictInt, Field(ge=1, le=MAX_RUNS)] | None = None
    """A limit on the runs that share a boot."""
    reflash: Literal["boot", "needed"] = "boot"
    """When the disks are restored to the image: before every boot, or only when they must be."""
    warm_up: Annotated[StrictInt, Field(ge=0, le=100)] = 0
    """How often the experiment runs unrecorded after a boot or a change of cell."""
    cool_down_s: Annotated[float, Field(ge=0, le=24 * 3600)] = 0
    """How long the boards idle just before each run is measured."""
    cool_down_until: Annotated[str, Field(min_length=1, max_length=32_000)] | None = None
    """A shell command. After `cool_down_s`, each board idles on until it succeeds there."""
    idle_phase: Name | None = None
    """A phase whose mean power is taken off the others', in further metrics with `net` names."""
    expect: dict[str, Bound] = {}

    @field_validator("params", "expect", "boards", mode="before")
    @classmethod
    def _empty_section(cls, section: object) -> object:
        # A heading whose entries were all commented out reads as null.
        return {} if section is None else section

    @field_validator("same_board", mode="before")
    @classmethod
    def _flag_or_names(cls, given: object) -> object:
        names = [given] if isinstance(given, str) else given
        if isinstance(names, bool) or (
            isinstance(names, list) and all(isinstance(name, str) for name in names)
        ):
            return names or False
        raise ValueError("This is no flag or list of names. Give true, or the parameters compared.")

    @field_validator("runs_per_boot")
    @classmethod
    def _only_if_shared(cls, limit: int | None, info: ValidationInfo) -> object:
        if limit and limit > 1 and info.data.get("reboot") == "run":
            raise ValueError("Every run has a boot of its own. Set 'reboot' to cell or needed.")
        return limit

    @field_validator("cool_down_s")
    @classmethod
    def _within_the_timeout(cls, seconds: float, info: ValidationInfo) -> object:
        if seconds >= info.data.get("timeout_s", math.inf):
            raise ValueError("This leaves the run no time. Raise 'timeout_s'.")
        return seconds

    @field_validator("cool_down_until")
    @classmethod
    def _runnable(cls, command: str | None) -> object:
        if command and "\0" in command:
            raise ValueError("A command cannot hold a NUL character. Remove it.")
        return command

    @field_validator("boards")
    @classmethod
    def _not_both(cls, boards: dict[str, BoardRequest], info: ValidationInfo) -> object:
        if boards and info.data.get("board"):
            raise ValueError("Both 'board' and 'boards' are given. Keep one.")
        return boards
