# SPDX-License-Identifier: Apache-2.0
"""The figures of a `codry` campaign, with our own of the paper's Table 4.1 and Figure 4.7."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import get_args

from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary
from boardyard_workers.experiments.codry.link import LinkName
from boardyard_workers.experiments.codry.pair import Variant
from boardyard_workers.experiments.codry.params import CodryParams
from boardyard_workers.experiments.figures import RunFilter, combined

_SUMS = (
    *("false_alarms", "mispredictions_injected"),
    *("link_faults", "link_faults_ended_cleanly"),
)
_LABELS = {
    "variant": "Variant",
    "variant=naive": "Naive",
    "variant=metastate": "Metastate only",
    "variant=deferral": "and deferral",
    "variant=speculation": "and speculation",
    "link": "Link",
    "link=wifi": "Wi-Fi",
    "link=cellular": "Cellular",
    "jobs": "GPU jobs",
    "round_trips": "Blocking round trips",
    "sync_mb": "Memory synchronised",
    "recording_s": "Recording time",
}
_runs = RunFilter(CodryParams)

_Figures = Iterator[tuple[str, Quantity | None]]


def summarize(results: CampaignResults) -> Summary:
    """Failed runs count, or a wrong output would drop out."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    records = _runs.where(runs, study="record")
    figures = {name: combined(runs, name, sum) for name in _SUMS}
    figures["max_abs_error"] = combined(runs, "max_abs_error", max)
    figures["rollback_s"] = combined(runs, "rollback_s", median)
    recovered = combined(runs, "mispredictions_recovered", sum)
    figures["mispredictions_recovered_pct"] = _share(recovered, figures["mispredictions_injected"])
    networks = {(str(_runs.of(run, "network")), str(_runs.of(run, "param"))) for run in records}
    if len(networks) == 1:
        figures |= dict(_of_one_network(records))
    return Summary(
        figures={name: figure for name, figure in figures.items() if figure},
        exhibits=_exhibits(records),
    )


def _share(part: Quantity | None, whole: Quantity | None, *, rest: bool = False) -> Quantity | None:
    if not (part and whole and whole.value):
        return None
    share = 100 * part.value / whole.value
    return Quantity(value=100 - share if rest else share, unit="%", origin=whole.origin)


def _of_one_network(runs: Sequence[Run]) -> _Figures:
    """A reduction is of speculation's worst run against the naive variant's best."""
    naive, ours = (_runs.where(runs, variant=name) for name in ("naive", "speculation"))
    for name, mine, theirs in (
        ("round_trip", "round_trips", "round_trips"),
        ("cold_round_trip", "cold_round_trips", "round_trips"),
        ("sync", "sync_mb", "sync_mb"),
    ):
        least = combined(naive, theirs, min)
        yield f"{name}_reduction_pct", _share(combined(ours, mine, max), least, rest=True)
    for link in get_args(LinkName):
        for name, some in (("recording", ours), ("naive_recording", naive)):
            yield f"{name}_{link}_s", combined(_runs.where(some, link=link), "recording_s", median)
    if digests := combined(runs, "gpu_writes_digest", lambda values: len(set(values))):
        yield "write_sequences", digests.model_copy(update={"unit": "count"})
        variants = {_runs.of(run, "variant") for run in runs if "max_abs_error" in run.metrics}
        yield "variants", Quantity(value=len(variants), unit="count", origin=digests.origin)


def _exhibits(runs: Sequence[Run]) -> dict[str, Exhibit]:
    written = {name for run in runs for name in run.params}
    if "variant" not in written:
        return {}
    variants = {run.params.get("variant") for run in runs}
    shared = Exhibit(
        metrics=("recording_s",),
        where={"variant": tuple(name for name in get_args(Variant) if name in variants)},
        labels=_LABELS,
        intervals=False,
    )
    network, link = ((name,) * (name in written) for name in ("network", "link"))
    table = {
        "title": "Statistics of record runs, as in the paper's Table 4.1",
        "metrics": ("jobs", "round_trips", "sync_mb"),
        "rows": (*network, "variant"),
    }
    figure = {
        "kind": "bar",
        "title": "Recording delays, as in the paper's Figure 4.7",
        "rows": ("variant",),
        "columns": (*link, *network),
    }
    return {
        "round-trips": shared.model_copy(update=table),
        "delays": shared.model_copy(update=figure),
    }
