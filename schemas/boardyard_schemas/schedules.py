# SPDX-License-Identifier: Apache-2.0
"""Campaigns that launch by the clock, what became of each time, and the webhook that hears."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field, StrictInt

from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.names import Title
from boardyard_schemas.results import Quantity

FiringState = Literal[
    "launched", "passed", "regressed", "accepted", "failed", "cancelled", "skipped", "refused"
]


class Timing(Model):
    cron: Title
    """Minute, hour, day of the month, month and day of the week; or @daily and the like."""
    zone: Title = "UTC"
    """An IANA name, such as Europe/Berlin."""


class TimingPreview(Model):
    in_words: str
    next_times: tuple[datetime, ...]
    """With the zone's offset."""


class Watch(Model):
    """A summary figure to hold against its history. A metric's name covers each of its cells."""

    figure: Title
    worse: Literal["higher", "lower", "either"] | None = None
    """By default, as the experiment's metric says, or else either."""
    tolerance_pct: Annotated[float, Field(ge=0, le=1e6)] = 5


class ScheduleRules(Timing):
    """All that can be changed later."""

    overlap: Literal["skip", "run"] = "skip"
    """For a time at which an earlier campaign of the schedule has not ended."""
    missed: Literal["skip", "run-once"] = "run-once"
    """For times at which the lab was down."""
    image: Literal["newest", "pinned"] = "newest"
    """The newest of the campaign's image name, or the one that the schedule was made with."""
    watch: Annotated[tuple[Watch, ...], Field(max_length=50)] = ()
    history: Annotated[StrictInt, Field(ge=1, le=50)] = 5
    """How many earlier values a watched figure's median is taken over."""


class NewSchedule(Model):
    campaign: CampaignSpec
    rules: ScheduleRules


class FigureCheck(Model):
    figure: str
    actual: Quantity | None
    """Null if the summary lacks it."""
    median: float | None = None
    """Of earlier values with the same unit and origin; null if there are none."""
    change_pct: float | None = None
    """From the median; null if there is none, or it is zero."""
    flagged: bool


class Firing(Model):
    id: int
    due_at: datetime | None
    """Null if a person fired it."""
    fired_at: datetime
    state: FiringState
    reason: str
    """What became of it, in sentences; empty if there is nothing to add to the state."""
    flagged: bool
    """From a regression or failure until someone clears it."""
    campaign_id: int | None
    checks: tuple[FigureCheck, ...]


class Schedule(TimingPreview):
    id: int
    name: str
    owner: str
    rules: ScheduleRules
    paused: bool
    images: tuple[str, ...]
    """In words: "newest stock", or a name and an id."""
    flags: int
    last_state: FiringState | None


class ScheduleDetail(Schedule):
    campaign: CampaignSpec


class Alert(Model):
    """What the webhook is sent."""

    delivery_id: str
    """The same in each try."""
    event: Literal["regressed", "failed", "refused", "test"]
    text: str
    """For a chat, with &, < and > escaped as Slack asks."""
    mrkdwn: Literal[False] = False
    url: str
    """The schedule's page."""
    schedule_id: int | None = None
    schedule: str | None = None
    firing: Firing | None = None


class WebhookTarget(Model):
    url: Annotated[str, Field(max_length=2000)]


class Delivery(Model):
    id: str
    event: str
    schedule: str | None
    created_at: datetime
    tries: int
    delivered_at: datetime | None
    next_try_at: datetime | None
    error: str | None


class Webhook(Model):
    url: str | None
    deliveries: tuple[Delivery, ...]
    """The last few, newest first."""
