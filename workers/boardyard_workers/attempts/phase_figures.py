# SPDX-License-Identifier: Apache-2.0
"""Each phase's metrics, from a finished trace."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.results import Quantity
from boardyard_schemas.traces import Figures, Gauge, Measurement, Phase, Trace, doubts, totals
from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments import metric_names as names

# By the ending of a metric's name: the figure that it holds, and its unit.
_GROSS = {
    names.POWER: ("mean_power_w", "W"),
    names.PEAK_POWER: ("peak_power_w", "W"),
    names.ENERGY: ("energy_j", "J"),
}
_EACH = {names.ENERGY_EACH: ("operation_energy_j", "J")}
_NET = {names.NET_POWER: ("net_power_w", "W"), names.NET_ENERGY: ("net_energy_j", "J")}
_NET_EACH = {names.NET_ENERGY_EACH: ("net_operation_energy_j", "J")}
_WITHOUT_POWER = {names.CURRENT: ("mean_current_a", "A"), names.CHARGE: ("charge_c", "C")}

_Wanted = Mapping[str, tuple[str, str]]


def phase_figures(
    path: Path,
    *,
    after_ns: int | None,
    clock_origin: Origin,
    idle_phase: str | None,
    log: Callable[[str], None],
) -> dict[str, Quantity]:
    """For the phases that began after `after_ns`. Phases of one name are added together."""
    figures: dict[str, Quantity] = {}
    of_rails: dict[str, Quantity] = {}
    with Trace.open(path) as trace:
        gauge = _gauge(trace, idle_phase, log)
        counted = {marker.name for marker in gauge.info.markers if marker.operations}
        for name, phases in _by_name(gauge.info.phases, after_ns).items():
            found = totals.of_phases([_whole(gauge, phase) for phase in phases])
            duration = Quantity(value=found.duration_ns / 1e9, unit="s", origin=clock_origin)
            figures[name + names.DURATION] = duration
            for doubt in _doubts(found):
                log(f"The phase '{name}' {doubt}")
            if found.refusal:
                continue
            each, net = name in counted or len(phases) > 1, name != idle_phase
            wanted = _GROSS | (_EACH if each else {}) | (_NET if net else {})
            figures |= _metrics(found, found.total, wanted | (_NET_EACH if each and net else {}))
            for rail in found.rails if len(found.rails) > 1 else []:
                if rail.rail != gauge.info.header.total_rail:
                    of_rails |= _metrics(found, rail, _GROSS, names.RAIL_SIGN + rail.rail)
    return figures | of_rails


def _gauge(trace: Trace, idle_phase: str | None, log: Callable[[str], None]) -> Gauge:
    try:
        gauge = Gauge(trace, idle_phase)
    except BadInputError as error:
        [problem] = error.problems
        log(f"There are no net metrics. {problem.message} {problem.fix}")
        return Gauge(trace)
    if idle_phase is None:
        return gauge
    if (idle_w := gauge.named(idle_phase).total.mean_power_w) is None:
        log("There are no net metrics, as the meter does not give the whole board's power.")
    else:
        log(f"Net metrics leave out {idle_w:.6g} W, the mean power of the phase '{idle_phase}'.")
    return gauge


def _by_name(phases: list[Phase], after_ns: int | None) -> dict[str, list[Phase]]:
    found = defaultdict(list)
    for phase in phases:
        if after_ns is None or phase.start_ns > after_ns:
            if phase.end_ns is None:
                raise InvalidMeasurementError(f"The phase '{phase.name}' began but never ended.")
            found[phase.name].append(phase)
    return found


def _whole(gauge: Gauge, phase: Phase) -> Measurement:
    found = gauge.phase(phase)
    if fault := doubts.incomplete(found):
        raise InvalidMeasurementError(f"The phase '{phase.name}' cannot be measured. {fault}")
    return found


def _doubts(found: Measurement) -> Iterator[str]:
    if found.refusal:
        yield f"gets no energy. {found.refusal}"
        return
    yield from (f"has a warning. {warning}" for warning in found.warnings)
    if found.total.energy_j is None:
        yield "gets no energy for the whole board, as a rail has no voltage. Give it 'supply_v'."
    elif found.total.energy_j < 0:
        yield "has a negative energy. If a probe is the wrong way round, give it a gain of -1."


def _metrics(
    found: Measurement, figures: Figures, wanted: _Wanted, suffix: str = ""
) -> dict[str, Quantity]:
    if figures.energy_j is None:
        wanted = _WITHOUT_POWER
    return {
        f"{found.name}{ending}{suffix}": Quantity(value=value, unit=unit, origin=found.origin)
        for ending, (field, unit) in wanted.items()
        if (value := getattr(figures, field)) is not None
    }
