# SPDX-License-Identifier: Apache-2.0
"""Figures that are fit to report, each with its reasons for doubt. Imports no NumPy."""

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.traces.models import PowerStats


class Figures(PowerStats):
    """Idle power is taken off the `net_` figures only, and those are null unless asked for."""

    operation_energy_j: float | None = None
    """For phases: the median, over them, of a phase's energy divided by its operations."""
    net_energy_j: float | None = None
    net_power_w: float | None = None
    net_operation_energy_j: float | None = None


class RailFigures(Figures):
    rail: str


class Idle(Model):
    """The baseline that the `net_` figures leave out."""

    description: str
    """Where it was taken, in words that can stand beside a figure."""
    power_w: float | None
    rail_power_w: dict[str, float | None]


class Measurement(Model):
    """The figures of a range, of one phase, or of all the phases of one name."""

    origin: Origin
    name: str | None
    """Null for a range."""
    start_ns: int
    end_ns: int
    duration_ns: int
    """Of several phases, the sum of theirs."""
    samples: int
    phases: int
    operations: int
    uncertainty_ns: int | None
    """How far each edge may lie from where it was marked; null if that is unknown."""
    refusal: str | None
    """Why there is no energy, charge or mean. The minimum and peak are still those sampled."""
    warnings: list[str]
    idle: Idle | None
    rails: list[RailFigures]
    total: Figures
    """The whole board: the total rail if there is one, or else the sum of the rails' power."""


class TraceSummary(Model):
    """The whole board over the whole trace. What the trace cannot tell is null."""

    origin: Origin
    samples: int
    duration_s: float | None
    """The time that the samples cover, without gaps."""
    mean_current_a: float | None
    mean_power_w: float | None
    peak_power_w: float | None
    energy_j: float | None
    rails: list[RailFigures]
    phases: list[Measurement]
    """One for each name."""
    idle: Idle | None = None
    net_energy_j: float | None = None
    warnings: list[str]
