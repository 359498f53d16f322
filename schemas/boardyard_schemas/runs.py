# SPDX-License-Identifier: Apache-2.0
"""Runs, the attempts at them, and what those leave behind."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.analysis.datasets import Exclusion
from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.names import Id
from boardyard_schemas.results import Quantity


class RunState(StrEnum):
    """The state of a run or of one attempt at it."""

    QUEUED = "queued"
    RUNNING = "running"
    PASSED = "passed"
    FAILED = "failed"
    INVALID = "invalid"
    ERROR = "error"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self not in (self.QUEUED, self.RUNNING)


class Step(Model):
    name: str
    state: Literal["running", "done", "failed"]
    detail: str = ""
    started_at: datetime
    finished_at: datetime | None = None


class Placement(Model):
    """The board that took a role, as it was then, and the image it was given."""

    role: str
    board: str
    kind: str
    virtual: bool
    image_id: str | None
    """With its name, null for a lab host's own CPU."""
    image_name: str | None
    cpu: str | None = None
    """The model, if the board has the tag `cpu`, as a lab host's own always has."""


class Boot(Model):
    """The boot that an attempt ran on. Runs that share one are not independent."""

    id: Id
    """That of the attempt which booted the boards."""
    position: Annotated[int, Field(ge=1)]
    """1 for that attempt, 2 for the next on the same boot, and so on."""
    flashed: bool
    """False if the disks were as an earlier boot had left them."""
    started_at: datetime
    took_s: Annotated[float, Field(ge=0)]
    """From then until every board was up, by the lab host's clock."""


ArtifactKind = Literal["log", "trace", "file", "console", "lanes", "observed", "recording"]


class Artifact(Model):
    id: int
    name: str
    kind: ArtifactKind
    size: int
    sha256: str | None
    """Null while a log or trace is still growing."""
    board: str | None = None
    """Whose trace, lanes or observed power it is."""


class Attempt(Model):
    id: int
    number: int
    state: RunState
    message: str | None
    """Why it did not pass."""
    lease_id: int
    host: str
    placements: tuple[Placement, ...]
    boot: Boot | None
    """Null until it has ended, and if its boards never came up."""
    software: dict[str, str]
    """The versions of what ran it."""
    steps: tuple[Step, ...]
    metrics: dict[str, Quantity]
    artifacts: tuple[Artifact, ...]
    started_at: datetime | None
    finished_at: datetime | None


class Run(Model):
    """One cell of the matrix, one repeat, with the outcome of its latest attempt."""

    id: int
    campaign_id: int
    state: RunState
    message: str | None
    """Why it did not pass."""
    step: str | None
    """What it is doing now."""
    waiting: str | None = None
    """Why a queued run has not started."""
    board: str | None
    """The board's name; several are joined by commas."""
    placements: tuple[Placement, ...]
    boot: Boot | None = None
    cell: Params
    repeat: int
    params: Params
    commit: str | None = None
    exclusion: Exclusion | None = None
    """Why tables and figures leave it out."""
    metrics: dict[str, Quantity]
    started_at: datetime | None
    finished_at: datetime | None


class RunDetail(Run):
    campaign_name: str
    owner: str
    experiment: str
    attempts: tuple[Attempt, ...]


LogSource = Literal["lab", "console", "stdout", "stderr"]


class LogLine(Model):
    time_ns: int
    """On the clock of the attempt's traces."""
    source: LogSource
    board: str | None = None
    text: str


class LogPage(Model):
    lines: tuple[LogLine, ...]
    next_offset: int
    more: bool
    """Whether further lines can be read at once."""
