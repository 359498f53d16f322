# SPDX-License-Identifier: Apache-2.0
"""The figures of a GPURip campaign."""

from collections.abc import Sequence

from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary, TableView
from boardyard_workers.experiments.figures import combined
from boardyard_workers.experiments.gpurip.faults import KINDS

_WORST = {
    "replayed_inputs": min,
    "max_abs_error": max,
    "startup_reduction_pct": min,
    "inference_time_ratio": max,
    "baremetal_replayer_bytes": max,
}
_WHO = {
    "stack": "ncnn, Mesa and v3d",
    "replayer": "The replayer, on that board",
    "linux": "A Linux process, with no stack",
    "secure": "The secure world",
    "baremetal": "Bare metal",
}
_COLUMNS = {
    "startup_ms": "Start-up",
    "inference_ms": "An inference",
    "memory_mib": "Memory",
    "bytes": "Size",
    "max_abs_error": "Largest error",
}
_OTHER_NAMES = {"baremetal_bytes": "baremetal_replayer_bytes"}


def summarize(results: CampaignResults) -> Summary:
    """Each figure is its worst run's. Failed runs count, or a wrong output would drop out."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    figures = {name: combined(runs, name, worst) for name, worst in _WORST.items()}
    figures["false_alarms"] = combined(runs, "false_alarms", sum)
    injected, recovered = (
        [found for kind in KINDS if (found := combined(runs, f"{kind}_{what}", sum))]
        for what in ("faults", "faults_recovered")
    )
    if injected:
        total, origin = sum(each.value for each in injected), injected[0].origin
        share = 100 * sum(each.value for each in recovered) / total
        figures["faults_injected"] = Quantity(value=total, unit="count", origin=origin)
        figures["faults_recovered_pct"] = Quantity(value=share, unit="%", origin=origin)
    written = {name for run in runs for name in run.params}
    exhibit = Exhibit(
        title="The replayer against the full stack",
        metrics=(
            "startup_reduction_pct",
            "inference_time_ratio",
            "max_abs_error",
            "recording_bytes",
        ),
        rows=tuple(name for name in ("network", "granularity") if name in written),
    )
    return Summary(
        figures={name: figure for name, figure in figures.items() if figure},
        exhibits={"replay": exhibit},
        views=(side_by_side(runs),),
    )


def side_by_side(runs: Sequence[Run]) -> TableView:
    def cell(run: Run, name: str) -> Quantity | None:
        return combined([run], _OTHER_NAMES.get(name, name), max)

    return TableView(
        title="Beside the full stack",
        note="Memory is the CPU's and the GPU's. Sizes leave out the model and the recording.",
        columns=("Run", "Network", "Who", *_COLUMNS.values()),
        rows=tuple(
            (run.id, _network(run), label, *(cell(run, f"{who}_{name}") for name in _COLUMNS))
            for run in runs
            for who, label in _WHO.items()
            if f"{who}_startup_ms" in run.metrics
        ),
    )


def _network(run: Run) -> str:
    name = str(run.params.get("param") or run.params.get("network", "lenet")).rpartition("/")[2]
    return f"{name}, by layer" if run.params.get("granularity") == "layer" else name
