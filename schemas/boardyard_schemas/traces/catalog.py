# SPDX-License-Identifier: Apache-2.0
"""Traces as the lab lists them, and as it compares them. Imports no NumPy."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.traces.figures import Measurement
from boardyard_schemas.traces.models import Name

MAX_COMPARED = 8


class TraceRun(Model):
    """The attempt that captured a trace."""

    run_id: int
    attempt: int
    """Its number within the run."""
    campaign_id: int
    campaign_name: str
    board: str | None
    cell: Params
    repeat: int


class TraceListing(Model):
    id: int
    """An artifact's id."""
    name: str
    origin: Origin | None
    """Null, as are the figures, while the trace has no samples or if it is damaged."""
    duration_s: float | None
    samples: int | None
    size: int
    live: bool
    run: TraceRun | None
    """Null for an import."""
    source_sha256: str | None
    """The blob that an import was read from."""
    importer: str | None
    """Who imported it."""
    observed: str | None = None
    """The series' name, if this is power as software observed it and not a meter's trace."""
    created_at: datetime


class Anchor(Model):
    """A moment that several traces share: the start of a phase, or an instant marker."""

    name: Name
    occurrence: Annotated[int, Field(ge=1)] = 1


class Difference(Model):
    """A trace's measurement, and how far its energy lies above that of the first trace."""

    trace_id: int
    measurement: Measurement
    energy_j: float | None
    percent: float | None
    refusal: str | None
    """Why there is no difference. The first trace has neither this nor a difference."""


class PhaseDifferences(Model):
    name: str
    traces: list[Difference]


class AlignedTrace(Model):
    trace: TraceListing
    zero_ns: int
    """The anchor's time on this trace's clock, or else its first sample's."""
    start_ns: int
    """The trace's extent, counted from `zero_ns`."""
    end_ns: int


class Overlay(Model):
    """Traces on one time axis. The first is the baseline."""

    anchor: Anchor | None
    anchors: list[str]
    """The names that every one of the traces has."""
    traces: list[AlignedTrace]
    phases: list[PhaseDifferences]
    """For each name of phases that every trace has."""
    warnings: list[str]
