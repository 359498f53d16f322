# SPDX-License-Identifier: Apache-2.0
"""Boards and the lab hosts they hang on."""

from datetime import datetime
from enum import StrEnum
from typing import Literal

from pydantic import JsonValue

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.experiments import ExperimentInfo, LoadFailure
from boardyard_schemas.names import Name
from boardyard_schemas.systems import SystemInfo


class BoardState(StrEnum):
    IDLE = "idle"
    BUSY = "busy"
    CLEANING = "cleaning"
    LOCKED = "locked"
    OFFLINE = "offline"
    MAINTENANCE = "maintenance"
    QUARANTINED = "quarantined"


Purpose = Literal["runs", "person", "check", "build"]


class BoardFacts(Model):
    name: Name
    kind: Name
    tags: dict[str, str]
    virtual: bool
    power_origin: Origin | None
    """Null if the board has no meter."""


class Holder(Model):
    """The lease on a board."""

    lease_id: int
    purpose: Purpose
    owner: str | None
    """Null for a health check."""
    step: str | None
    since: datetime
    attempt_id: int | None = None
    """With the next three, the latest attempt under a lease for runs."""
    run_id: int | None = None
    campaign_id: int | None = None
    campaign_name: str | None = None


class Board(BoardFacts):
    host: str
    state: BoardState
    reason: str | None
    """Why it takes no runs."""
    holder: Holder | None
    maintenance: str | None
    """An admin's reason for taking it out of service."""
    quarantine: str | None
    """Why the lab has taken it out of service."""


class Host(Model):
    name: str
    online: bool


class NewBoard(Model):
    host: Name
    description: dict[str, JsonValue]
    """An entry of the inventory, with no environment file, `tftp_dir` or physical meter."""


class AddedBoard(Model):
    name: str
    inventory: str
    """The file on the lab host that now describes it."""


class RecentPower(Model):
    """A board's power in steps of 100 ms. Meters are read only while a board is leased."""

    board: str
    origin: Origin
    times_ms: tuple[int, ...]
    """Since the Unix epoch. Steps with no reading are left out."""
    power_w: tuple[float, ...]


class PowerWindow(Model):
    start_ms: int
    end_ms: int
    boards: tuple[RecentPower, ...]


class Catalog(Model):
    """What a host's worker can run."""

    experiments: tuple[ExperimentInfo, ...]
    templates: tuple[CampaignSpec, ...]
    """Ready-made campaigns."""
    systems: tuple[SystemInfo, ...] = ()
    failures: tuple[LoadFailure, ...] = ()
