# SPDX-License-Identifier: Apache-2.0
"""The figures of a phase for each operation, and of several phases together."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from math import fsum
from statistics import median
from typing import TypeVar

from boardyard_schemas.traces.doubts import covers
from boardyard_schemas.traces.figures import Figures, Measurement
from boardyard_schemas.traces.models import Phase

_F = TypeVar("_F", bound=Figures)

_SUMS = ("energy_j", "charge_c", "net_energy_j")
_MEANS = ("mean_power_w", "mean_current_a", "mean_voltage_v", "net_power_w")
_MEDIANS = ("operation_energy_j", "net_operation_energy_j")

WITHHELD = dict.fromkeys([*_SUMS, *_MEANS, *_MEDIANS])


def of_phase(
    found: Measurement, phase: Phase, refusal: str | None, cautions: Iterable[str]
) -> Measurement:
    def each(energy_j: float | None) -> float | None:
        return None if energy_j is None else energy_j / phase.operations

    def figures(part: _F) -> _F:
        if refusal or not covers(part.covered_ns, found.duration_ns):
            return part.model_copy(update=WITHHELD)
        shares = zip(_MEDIANS, (each(part.energy_j), each(part.net_energy_j)), strict=True)
        return part.model_copy(update=dict(shares))

    short = [rail.rail for rail in found.rails if not covers(rail.covered_ns, found.duration_ns)]
    warnings = [f"Rail {rail} lacks some readings, so has no energy." for rail in short]
    return found.model_copy(
        update={
            "name": phase.name,
            "phases": 1,
            "operations": phase.operations,
            "refusal": refusal,
            "warnings": [] if refusal else [*cautions, *warnings],
            "rails": [figures(rail) for rail in found.rails],
            "total": figures(found.total),
        }
    )


def of_phases(phases: Sequence[Measurement]) -> Measurement:
    """In order of start. If one has no energy, nor has the total: the rest may be atypical."""
    if len(phases) == 1:
        return phases[0]
    refusal = _refusal(phases)
    uncertainties = [phase.uncertainty_ns for phase in phases if phase.uncertainty_ns is not None]
    rails = zip(*(phase.rails for phase in phases), strict=True)
    return phases[0].model_copy(
        update={
            "end_ns": max(phase.end_ns for phase in phases),
            "duration_ns": sum(phase.duration_ns for phase in phases),
            "samples": sum(phase.samples for phase in phases),
            "phases": len(phases),
            "operations": sum(phase.operations for phase in phases),
            "uncertainty_ns": max(uncertainties) if len(uncertainties) == len(phases) else None,
            "refusal": refusal,
            "warnings": list(dict.fromkeys(text for phase in phases for text in phase.warnings)),
            "rails": [_together(parts, refusal) for parts in rails],
            "total": _together([phase.total for phase in phases], refusal),
        }
    )


def _refusal(phases: Sequence[Measurement]) -> str | None:
    if refused := [phase for phase in phases if phase.refusal]:
        return (
            f"No energy can be given for {len(refused):,} of its {len(phases):,} occurrences, "
            f"such as the one at {refused[0].start_ns / 1e9:.9g} s. {refused[0].refusal}"
        )
    for earlier, later in pairwise(phases):
        if later.start_ns < earlier.end_ns:
            return (
                f"Its occurrences overlap at {later.start_ns / 1e9:.9g} s, so adding them would "
                "count energy twice."
            )
    return None


def _together(parts: Sequence[_F], refusal: str | None) -> _F:
    covered_ns = sum(part.covered_ns for part in parts)

    def weighted(values: list[float]) -> float:
        return fsum(v * part.covered_ns for v, part in zip(values, parts, strict=True)) / covered_ns

    def known(field: str) -> list[float]:
        return [value for part in parts if (value := getattr(part, field)) is not None]

    rules: list[tuple[Sequence[str], Callable[[list[float]], float]]] = [
        (_SUMS, fsum),
        (_MEANS, weighted),
        (_MEDIANS, median),
    ]
    update: dict[str, float | None] = {
        "covered_ns": covered_ns,
        "min_power_w": min(known("min_power_w"), default=None),
        "peak_power_w": max(known("peak_power_w"), default=None),
        "peak_current_a": max(known("peak_current_a"), default=None),
    }
    for fields, combine in rules:
        for field in fields:
            values = known(field)
            update[field] = None if refusal or len(values) < len(parts) else combine(values)
    return parts[0].model_copy(update=update)
