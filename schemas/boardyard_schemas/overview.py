# SPDX-License-Identifier: Apache-2.0
"""The lab at a glance, and what a search finds in it."""

from datetime import datetime
from typing import Literal

from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.status import Campaign

Subject = Literal[
    "board",
    "campaign",
    "run",
    "recording",
    "trace",
    "image",
    "build",
    "report",
    "schedule",
    "experiment",
    "storage",
]


class Mention(Model):
    """Something in the lab, in a line that leads to it."""

    subject: Subject
    key: str
    """Its id or name in the API's paths. An image's is NAME/ID."""
    title: str
    detail: str = ""
    at: datetime | None = None


class Overview(Model):
    running: tuple[Campaign, ...]
    """Campaigns that have not ended. Those under way come first."""
    unfinished: int
    """How many such campaigns there are in all."""
    building: tuple[Mention, ...]
    troubles: tuple[Mention, ...]
    """A campaign or a build is one for a week, or until another of its name starts."""
    news: tuple[Mention, ...]
    """Campaigns that passed, and images, imports and reports, newest first."""


class Matches(Model):
    subject: Subject
    items: tuple[Mention, ...]
    """Newest first."""
    total: int
