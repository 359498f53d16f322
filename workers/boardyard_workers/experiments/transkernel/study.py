# SPDX-License-Identifier: Apache-2.0
"""All that is done with one kernel, and the figures of that."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from random import Random
from statistics import median

from boardyard_workers.experiments import Origin, RunContext, keep_view
from boardyard_workers.experiments.transkernel import energy, views
from boardyard_workers.experiments.transkernel.costs import Pairs, measure
from boardyard_workers.experiments.transkernel.params import TranskernelParams
from boardyard_workers.experiments.transkernel.readings import PHASES, Cycle, Work
from boardyard_workers.experiments.transkernel.sleeper import Sleeper
from boardyard_workers.experiments.transkernel.trials import OUTCOMES, Trial, Trials

Figures = Iterator[tuple[str, float, Origin]]

_UNFINISHED = Trial([], ["the cycle never ended"])
"""What a cycle counts as if the board hangs or dies in it."""


class Study:
    def __init__(self, context: RunContext, role: str, params: TranskernelParams) -> None:
        self._context = context
        self._role = role
        self._params = params
        board = context.boards[role]
        self._origin = board.origin
        self._sleeper = Sleeper(board)
        self._trials = Trials(self._sleeper, Random(f"{params.seed} {role} {context.repeat}"))
        self.kernel = board.execute("uname -r").stdout.strip()
        self.build = board.execute("cat /proc/version").stdout
        self.ark_sha256 = board.execute("sha256sum /lib/firmware/ark.bin").stdout.split()[0]
        self.pairs: dict[str, Pairs] = {}
        self.clean: list[Trial] = []
        self.faulty: list[Trial] = []

    def carry_out(self) -> None:
        params = self._params
        with self._context.step(f"Count the instructions of {self.kernel}"):
            baseline = measure(self._sleeper, "baseline", params.rounds)
            self.pairs = {"ark": measure(self._sleeper, "ark", params.rounds), "baseline": baseline}
        with self._context.step(f"Suspend and resume {self.kernel}") as show:
            for number in range(params.cycles):
                show(f"Cycle {number + 1} of {params.cycles}")
                self.clean.append(_UNFINISHED)
                self.clean[-1] = self._trials.clean(number)
        with self._context.step(f"Make {self.kernel} fall back") as show:
            for number in range(params.faults):
                show(f"Round {number + 1} of {params.faults}")
                for kind in OUTCOMES:
                    self.faulty.append(replace(_UNFINISHED, kind=kind))
                    self.faulty[-1] = self._trials.faulty(kind)
        self._keep_views()

    def counts(self) -> dict[str, int]:
        return {
            "cycles": sum(not (each.fallbacks or each.complaints) for each in self.clean),
            "failed_cycles": sum(bool(each.complaints) for each in self.clean),
            "false_alarms": self._sleeper.fallbacks - sum(bool(t.fallbacks) for t in self.faulty),
            "fallbacks_injected": len(self.faulty),
            "fallbacks_recovered": sum(each.is_recovered for each in self.faulty),
        }

    @property
    def instructions_while_stopped(self) -> int:
        return self._sleeper.core.counts().most_instructions_while_stopped

    def complaints(self) -> list[str]:
        lost = [each for each in self.faulty if not each.is_recovered]
        return [
            *(f"{self.kernel}: {said}" for each in self.clean for said in each.complaints),
            *(f"{self.kernel}: no recovery from {each.kind} ({each.fault})" for each in lost),
        ]

    def costs(self) -> Figures:
        ark, baseline, origin = self.pairs["ark"], self.pairs["baseline"], self._origin
        native_instructions = _typical(ark.native, lambda work: work.instructions)
        yield "instruction_overhead", ark.overhead, origin
        yield "baseline_instruction_overhead", baseline.overhead, origin
        yield "cold_instruction_overhead", ark.cold.whole.instructions / native_instructions, origin
        identities = sum(report.identities for report in ark.cold.reports)
        amendments = sum(report.amendments for report in ark.cold.reports)
        yield "identity_rule_pct", 100 * identities / (identities + amendments), origin
        yield "code_cache_kb", ark.offloaded[-1].reports[-1].code_bytes / 1e3, origin
        for name, share in {
            "native_busy": _typical(ark.native, _busy_share),
            "energy_saving": 1 - ark.ratio(energy.energy_j),
            "baseline_energy_saving": 1 - baseline.ratio(energy.energy_j),
            "energy_saving_at_papers_usage": (
                1 - energy.relative_energy(ark.overhead, energy.PAPERS_USAGE)
            ),
        }.items():
            yield f"{name}_pct", 100 * share, Origin.MODELLED
        for mode, cycles in self._cycles().items():
            yield f"{mode}_instructions", _typical(cycles, lambda work: work.instructions), origin
            yield f"{mode}_idle_ms", _typical(cycles, lambda work: work.idle_ns) / 1e6, origin
            yield f"{mode}_busy_ms", 1e3 * _typical(cycles, energy.busy_s), Origin.MODELLED
            yield f"{mode}_energy_mj", 1e3 * _typical(cycles, energy.energy_j), Origin.MODELLED

    def _cycles(self) -> dict[str, Sequence[Cycle]]:
        offloaded = {mode: pairs.offloaded for mode, pairs in self.pairs.items()}
        return {"native": self.pairs["ark"].native, **offloaded}

    def _keep_views(self) -> None:
        context, role, kernel = self._context, self._role, self.kernel
        for phase in PHASES:
            plot = views.overhead_plot(self.pairs, phase, kernel, self._origin)
            keep_view(context, f"{role}-overhead-{phase}", plot)
        keep_view(context, f"{role}-work", views.device_table(self._cycles(), kernel, self._origin))
        if self.faulty:
            keep_view(context, f"{role}-faults", views.fault_table(self.faulty, kernel))


def _typical(cycles: Sequence[Cycle], of: Callable[[Work], float]) -> float:
    return median(of(cycle.whole) for cycle in cycles)


def _busy_share(work: Work) -> float:
    return energy.busy_s(work) / (energy.busy_s(work) + work.idle_ns / 1e9)
