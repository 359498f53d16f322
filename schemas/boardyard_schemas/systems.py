# SPDX-License-Identifier: Apache-2.0
"""Research systems, and a lab's results beside their papers'."""

from datetime import datetime

from boardyard_schemas.base import Model
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.names import Name, Title
from boardyard_schemas.results import Quantity


class Claim(Model):
    """A figure of a campaign's summary that the paper has too."""

    figure: Title
    label: Title
    paper: Title
    """The paper's figure. It is text, so that it is never pooled with ours."""
    campaign: Name | None = None
    """The ready-made campaign that yields it, if not the system's own."""


class SystemInfo(Model):
    """A file of lab/systems."""

    name: Name
    title: Title
    summary: str
    paper: str
    campaign: Name
    """The ready-made campaign that evaluates it."""
    takes: Title
    check: Name
    """A quick one, for correctness only."""
    claims: tuple[Claim, ...]


class LatestResult(Model):
    quantity: Quantity
    campaign_id: int
    state: CampaignState
    finished_at: datetime


class System(SystemInfo):
    results: dict[str, LatestResult]
    """By figure, from the newest campaign that gave it with the ready-made one's parameters."""
