# SPDX-License-Identifier: Apache-2.0
"""Each phase's energy, power and duration, from a finished trace."""

from collections import defaultdict
from pathlib import Path

from boardyard_schemas.base import Origin
from boardyard_schemas.results import Quantity
from boardyard_schemas.traces import Trace, WindowStats
from boardyard_workers.experiments import InvalidMeasurementError


def phase_figures(path: Path, from_ns: int, clock_origin: Origin) -> dict[str, Quantity]:
    """For the phases that began after `from_ns`. Phases of one name are added together."""
    windows: dict[str, list[WindowStats]] = defaultdict(list)
    with Trace.open(path) as trace:
        for phase in trace.info().phases:
            if phase.start_ns < from_ns:
                continue
            if phase.end_ns is None:
                raise InvalidMeasurementError(f"The phase '{phase.name}' began but never ended.")
            windows[phase.name].append(trace.window(phase.start_ns, phase.end_ns))
    figures: dict[str, Quantity] = {}
    for name, stats in windows.items():
        duration_ns = sum(window.end_ns - window.start_ns for window in stats)
        covered_ns = sum(window.total.covered_ns for window in stats)
        if covered_ns < duration_ns or not duration_ns:
            missing = f"{(duration_ns - covered_ns) / 1e6:g} of its {duration_ns / 1e6:g} ms"
            raise InvalidMeasurementError(f"The phase '{name}' has no power samples for {missing}.")
        energy_j = sum(window.total.energy_j or 0 for window in stats)
        duration_s, origin = duration_ns / 1e9, stats[0].origin
        figures |= {
            f"{name}_power_w": Quantity(value=energy_j / duration_s, unit="W", origin=origin),
            f"{name}_energy_j": Quantity(value=energy_j, unit="J", origin=origin),
            f"{name}_duration_s": Quantity(value=duration_s, unit="s", origin=clock_origin),
        }
    return figures
