# SPDX-License-Identifier: Apache-2.0
"""The figures of a driverlet campaign."""

from collections.abc import Sequence

from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary, TableView
from boardyard_workers.experiments.driverlet.sqlite import WAYS, WORKLOADS
from boardyard_workers.experiments.driverlet.study import RATIOS
from boardyard_workers.experiments.figures import combined

_TOTALS = ("replayed_requests", "replayed_blocks", "mismatched_blocks", "false_alarms")
_FAULT_COUNTS = ("pulls", "pulls_detected", "statuses", "statuses_detected", "statuses_recovered")


def summarize(results: CampaignResults) -> Summary:
    """Failed runs count too, or a wrong block would drop out of the total."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    figures = {name: combined(runs, name, sum) for name in ("templates", *_TOTALS)}
    figures |= {name: combined(runs, name, max) for name in (*RATIOS, "replayer_bytes")}
    if statuses := combined(runs, "statuses", sum):
        totals = {name: sum(_values(runs, name)) for name in _FAULT_COUNTS}
        injected = totals["pulls"] + totals["statuses"]
        detected = totals["pulls_detected"] + totals["statuses_detected"]
        figures["faults_injected"] = statuses.model_copy(update={"value": injected})
        for name, share in (
            ("faults_detected_pct", detected / injected),
            ("transient_faults_recovered_pct", totals["statuses_recovered"] / totals["statuses"]),
        ):
            figures[name] = Quantity(value=100 * share, unit="%", origin=statuses.origin)
    timed = [run for run in runs if "sqlite_requests" in run.metrics]
    metrics = (*(RATIOS if timed else ()), "templates", *_TOTALS)
    return Summary(
        figures={name: figure for name, figure in figures.items() if figure},
        exhibits={"media": Exhibit(metrics=metrics, rows=("medium",))},
        views=(_latencies(timed),) if timed else (),
    )


def _values(runs: Sequence[Run], metric: str) -> list[float]:
    return [run.metrics[metric].value for run in runs if metric in run.metrics]


def _latencies(runs: Sequence[Run]) -> TableView:
    return TableView(
        title="SQLite's block traces: the mean time of a request",
        note="The median of the rounds. A buffered write returns before it reaches the medium.",
        columns=("Medium", "Trace", "Driverlet", "Linux, synchronous", "Linux, buffered"),
        rows=tuple(
            (
                str(run.params.get("medium", "sd")),
                name,
                *(combined([run], f"{name}_{way}_us", max) for way in WAYS),
            )
            for run in runs
            for name in WORKLOADS
        ),
    )
