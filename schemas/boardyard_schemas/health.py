# SPDX-License-Identifier: Apache-2.0
"""Health checks, maintenance, and a board's history."""

from datetime import datetime
from typing import Literal

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Name, Title

CheckState = Literal["queued", "running", "passed", "failed", "inconclusive"]


class CheckFinding(Model):
    step: str
    verdict: Literal["ok", "skip", "wrong"]
    text: str
    fix: str = ""


class CheckReport(Model):
    """From the process that carried a check out."""

    state: Literal["passed", "failed", "inconclusive"]
    """Inconclusive if the board was never reached."""
    findings: tuple[CheckFinding, ...]


class NewCheck(Model):
    image: Name | None = None
    """By default, the last that worked on the board, or else `stock`."""


class HealthCheck(Model):
    id: int
    board: str
    cause: str
    """Why it was made."""
    image_name: str
    state: CheckState
    message: str | None
    """Why it did not pass."""
    findings: tuple[CheckFinding, ...]
    created_at: datetime
    finished_at: datetime | None


class Maintenance(Model):
    reason: Title


class Interval(Model):
    """A stretch of a board's history. Nothing is known of one that is left out."""

    start_ms: int
    shares: dict[str, float]
    """The part of it that the board spent in each state."""


class PowerHistory(Model):
    origin: Origin
    times_ms: tuple[int, ...]
    mean_w: tuple[float, ...]
    """Over the part of each step in which the board was leased and metered."""


class BoardHistory(Model):
    start_ms: int
    end_ms: int
    step_ms: int
    states: tuple[Interval, ...]
    power: tuple[PowerHistory, ...]
    attempts: dict[str, int]
    """How many ended in each state."""
