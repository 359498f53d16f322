# SPDX-License-Identifier: Apache-2.0
"""Turns a trace's arithmetic into figures to report, or says why there can be none."""

from collections import defaultdict

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.traces import doubts, totals
from boardyard_schemas.traces.figures import Figures, Idle, Measurement, RailFigures
from boardyard_schemas.traces.models import Phase, PowerStats
from boardyard_schemas.traces.reader import Trace
from boardyard_schemas.units import duration_text

Baseline = str | tuple[int, int]
"""The name of the phases, or the range, in which the board was idle."""


class Gauge:
    """Measures one trace. With `idle`, it also gives each figure less the idle power."""

    def __init__(self, trace: Trace, idle: Baseline | None = None) -> None:
        self.info = trace.info()
        self.ended_phases: dict[str, list[Phase]] = defaultdict(list)
        """By name, in order of each name's first start."""
        for phase in self.info.phases:
            if phase.end_ns is not None:
                self.ended_phases[phase.name].append(phase)
        self._trace = trace
        self._idle: Idle | None = None
        if idle is not None:
            self._idle = self._baseline(idle)

    def range(self, start_ns: int, end_ns: int, uncertainty_ns: int | None = None) -> Measurement:
        """What has no readings is left out, with a warning."""
        stats = self._trace.window(start_ns, end_ns)
        refusal = doubts.too_short(self.info, stats, uncertainty_ns)
        warnings = [*doubts.coarse(self.info, stats.samples), *doubts.left_out(self.info, stats)]
        idle_w = self._idle.rail_power_w if self._idle else {}
        return Measurement(
            origin=stats.origin,
            name=None,
            start_ns=start_ns,
            end_ns=end_ns,
            duration_ns=end_ns - start_ns,
            samples=stats.samples,
            phases=0,
            operations=0,
            uncertainty_ns=uncertainty_ns,
            refusal=refusal,
            warnings=[] if refusal else warnings,
            idle=self._idle,
            rails=[
                RailFigures(**vars(rail) | _net(rail, idle_w.get(rail.rail)) | _withheld(refusal))
                for rail in stats.rails
            ],
            total=Figures(
                **vars(stats.total)
                | _net(stats.total, self._idle.power_w if self._idle else None)
                | _withheld(refusal or doubts.total_is_partial(stats))
            ),
        )

    def phase(self, phase: Phase) -> Measurement:
        """A phase that has ended. Energy from only a part of it would mislead, so gets none."""
        assert phase.end_ns is not None
        found = self.range(phase.start_ns, phase.end_ns, phase.uncertainty_ns)
        refusal = found.refusal or doubts.incomplete(found)
        return totals.of_phase(found, phase, refusal, doubts.coarse(self.info, found.samples))

    def occurrences(self, name: str) -> list[Phase]:
        if name not in self.ended_phases:
            names = self.ended_phases
            fix = suggest(name, names) if names else "This trace has no phases: give a range."
            raise BadInputError.at((), f"No phase named {name!r} has ended.", fix)
        return self.ended_phases[name]

    def named(self, name: str) -> Measurement:
        """All the ended phases of one name, together."""
        return totals.of_phases([self.phase(phase) for phase in self.occurrences(name)])

    def by_name(self) -> list[Measurement]:
        return [self.named(name) for name in self.ended_phases]

    def _baseline(self, idle: Baseline) -> Idle:
        if isinstance(idle, str):
            found, where = self.named(idle), f"the phase {idle!r}"
        else:
            found = self.range(*idle)
            where = f"the {duration_text(found.duration_ns)} from {found.start_ns / 1e9:.9g} s"
        if found.refusal:
            message = f"The idle power cannot be taken from {where}. {found.refusal}"
            raise BadInputError.at(("idle",), message, "Choose a longer stretch of idle time.")
        return Idle(
            description=f"the mean power of {where}",
            power_w=found.total.mean_power_w,
            rail_power_w={rail.rail: rail.mean_power_w for rail in found.rails},
        )


def _net(stats: PowerStats, idle_w: float | None) -> dict[str, float]:
    if idle_w is None or stats.mean_power_w is None:
        return {}
    net_w = stats.mean_power_w - idle_w
    return {"net_power_w": net_w, "net_energy_j": net_w * stats.covered_ns / 1e9}


def _withheld(refused: object) -> dict[str, None]:
    return totals.WITHHELD if refused else {}
