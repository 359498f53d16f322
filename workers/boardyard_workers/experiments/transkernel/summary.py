# SPDX-License-Identifier: Apache-2.0
"""The figures of a `transkernel` campaign."""

from collections.abc import Sequence
from statistics import median

from boardyard_schemas.results import RunChoice, RunsView
from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary
from boardyard_workers.experiments.figures import combined
from boardyard_workers.experiments.transkernel.metrics import OTHER
from boardyard_workers.experiments.transkernel.views import MODE_NAMES, what_if

_SUMS = ("cycles", "failed_cycles", "false_alarms", "fallbacks_injected", "fallbacks_recovered")
_MOSTS = ("kernels", "cpu_instructions_while_stopped")
_MEDIANS = (
    *("instruction_overhead", "baseline_instruction_overhead", "cold_instruction_overhead"),
    *("energy_saving_pct", "baseline_energy_saving_pct", "energy_saving_at_papers_usage_pct"),
    *("native_busy_pct", "identity_rule_pct", "code_cache_kb"),
    *(f"{OTHER}_instruction_overhead", f"{OTHER}_baseline_instruction_overhead"),
    f"{OTHER}_energy_saving_pct",
)
_BARS = {
    "energy_mj": "Energy of a cycle, as in the paper's Figure 3.5",
    "instructions": "Instructions of a cycle",
    "busy_ms": "Busy time of a cycle",
}


def summarize(results: CampaignResults) -> Summary:
    """Failed runs count, or a failed cycle would drop out."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    found = {
        **{name: combined(runs, name, sum) for name in _SUMS},
        **{name: combined(runs, name, max) for name in _MOSTS},
        **{name: combined(runs, name, median) for name in _MEDIANS},
    }
    figures = {name: figure for name, figure in found.items() if figure}
    injected, recovered = figures["fallbacks_injected"], figures.pop("fallbacks_recovered")
    if injected.value:
        share = 100 * recovered.value / injected.value
        figures["fallbacks_recovered_pct"] = Quantity(value=share, unit="%", origin=injected.origin)
    overhead, usage = figures["instruction_overhead"], figures["native_busy_pct"]
    return Summary(
        figures=figures,
        exhibits={name: _bars(name, title) for name, title in _BARS.items()},
        views=(what_if(overhead.value, usage.value), _details(runs)),
    )


def _details(runs: Sequence[Run]) -> RunsView:
    factors = ("Run",) * (len(runs) > 1)
    choices = (RunChoice(run_id=run.id, values=(str(run.id),) * len(factors)) for run in runs)
    return RunsView(title="Devices and faults", factors=factors, choices=tuple(choices))


def _bars(name: str, title: str) -> Exhibit:
    labels = {f"{mode}_{name}": label for mode, label in MODE_NAMES.items()}
    return Exhibit(kind="bar", title=title, metrics=tuple(labels), labels=labels, intervals=False)
