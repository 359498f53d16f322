# SPDX-License-Identifier: Apache-2.0
"""A campaign in a lab: its progress and its results."""

from datetime import datetime
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Model
from boardyard_schemas.builds import Build
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.names import Name
from boardyard_schemas.results import Quantity, Summary, View
from boardyard_schemas.runs import Run, RunState


class CampaignState(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    SUMMARIZING = "summarizing"
    PASSED = "passed"
    FAILED = "failed"
    CANCELLED = "cancelled"

    @property
    def ended(self) -> bool:
        return self in (self.PASSED, self.FAILED, self.CANCELLED)


class Verdict(Model):
    """One `expect` bound, held against one figure."""

    figure: str
    requirement: str
    """In words: "at most 5"."""
    actual: Quantity | None
    """Null if the summary has no such figure, which fails the bound."""
    holds: bool


class Campaign(Model):
    id: int
    name: str
    experiment: str
    owner: str
    state: CampaignState
    paused: bool
    run_counts: dict[RunState, int]
    created_at: datetime
    finished_at: datetime | None


class CampaignDetail(Campaign):
    spec: CampaignSpec
    summary: dict[str, Quantity]
    exhibits: dict[Name, Exhibit]
    views: tuple[View, ...]
    verdicts: tuple[Verdict, ...]
    summary_error: str | None
    """Why the experiment could not summarize the runs."""
    remaining_s: float | None
    """An estimate, from the runs that have passed and the boards that it has now."""
    builds: tuple[Build, ...] = ()
    """Those that it waits for, or had to."""


class CampaignResults(CampaignDetail):
    """Everything a campaign found: the JSON export, and what `summarize` is given."""

    runs: tuple[Run, ...]


class Forecast(Model):
    """What a campaign would take if it had the lab to itself.

    Time and space are estimates from an earlier campaign of the same name, or null without one.
    """

    runs: int
    cells: int
    at_once: int
    """How many runs the boards that are online could take together."""
    duration_s: float | None
    disk_bytes: int | None
    based_on_runs: int
    based_on_campaign: int | None
    builds: tuple[str, ...] = ()
    """The images that would be built first, which the estimates leave out."""


Setback = Literal[RunState.FAILED, RunState.INVALID, RunState.ERROR, RunState.CANCELLED]


class Rerun(Model):
    states: Annotated[tuple[Setback, ...], Field(min_length=1, max_length=4)] = (
        RunState.FAILED,
        RunState.INVALID,
        RunState.ERROR,
    )


class SummaryReport(Model):
    """A worker's answer when asked to summarize."""

    summary: Summary = Summary()
    error: str | None = None


class CampaignText(Model):
    text: str
    """A campaign file's YAML."""
