# SPDX-License-Identifier: Apache-2.0
"""What passes between a lab and those who explore its results or keep reports."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import Field, JsonValue, StringConstraints, model_validator

from boardyard_schemas.analysis.exhibits import Direction, Exhibit
from boardyard_schemas.analysis.reports import Description, Format, Template
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Id, Name, Sha256, Title

MAX_RUNS_ASKED = 200_000
MAX_SAMPLES_DRAWN = 5_000_000
MAX_VALUES_LISTED = 500


class Source(Model):
    """Campaigns as they are now, or else the frozen runs of one item of a report."""

    campaigns: Annotated[tuple[Id, ...], Field(max_length=200)] = ()
    item: Id | None = None

    @model_validator(mode="after")
    def _one_of_them(self) -> Self:
        if bool(self.campaigns) == (self.item is not None):
            raise ValueError("This needs one source of runs. Give campaigns, or a report's item.")
        return self


class Question(Model):
    source: Source
    exhibit: Exhibit


class FactorSurvey(Model):
    name: str
    parameter: bool
    swept: bool
    count: int
    """Of its distinct values."""
    values: tuple[JsonValue, ...]
    """The first MAX_VALUES_LISTED, in order."""


class MetricSurvey(Model):
    name: str
    units: tuple[str, ...]
    origins: tuple[Origin, ...]
    better: Direction | None
    runs: int


class Survey(Model):
    """What there is to ask about."""

    runs: int
    passed: int
    factors: tuple[FactorSurvey, ...]
    metrics: tuple[MetricSurvey, ...]
    suggested: Exhibit | None
    """A table to start from; null if no run has a metric."""
    observed: tuple[str, ...] = ()
    """The names of the observed series that a trace figure can draw."""


class RunsQuestion(Model):
    source: Source
    runs: Annotated[tuple[Id, ...], Field(max_length=1000)]


class NewExclusion(Model):
    reason: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=500)]


class NewItem(Question):
    name: Name


class FileRequest(NewItem):
    format: Format
    template: Template = "acm"


class NewReport(Model):
    name: Title
    description: Description = ""


class NewerCampaign(Model):
    id: int
    name: str
    replaces: int


class News(Model):
    """What the lab has that an item has not."""

    runs: int
    """Those that would count in it, and have passed since."""
    exclusions: int
    """Its runs that have been excluded, taken back or given another reason since."""
    campaigns: tuple[NewerCampaign, ...]
    """Later campaigns of the same name, experiment and owner that have runs for it."""


class Refresh(Model):
    newer_campaigns: bool = False
    """Moves on to those, instead of reading the same campaigns again."""


class Item(Model):
    id: int
    name: str
    exhibit: Exhibit
    campaigns: tuple[int, ...]
    """Empty if its runs are another lab's."""
    runs: int
    frozen_at: datetime
    news: News | None
    """Null if there is none."""


class Report(Model):
    id: int
    name: str
    description: str
    owner: str
    imported_from: str | None
    """The author of the bundle that it came from."""
    created_at: datetime
    item_count: int
    outdated: bool
    """Whether any item has news."""


class ReportDetail(Report):
    items: tuple[Item, ...]


class BundleImport(Model):
    sha256: Sha256
    """An uploaded bundle."""
    name: Title | None = None
    """In place of its own."""
