# SPDX-License-Identifier: Apache-2.0
"""The figures and views of an `enigma` campaign."""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import pairwise

from boardyard_schemas.results import RunChoice, RunsView, View
from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary, TableView
from boardyard_workers.experiments.enigma.params import EnigmaParams
from boardyard_workers.experiments.figures import RunFilter, combined

_SUMS = (
    *("checked_files", "corrupt_files", "fsck_failures", "wrong_reads", "plaintext_leaks"),
    *("cheats", "false_alarms", "cuts_in_writes", "cuts_in_shuffles", "files_lost_to_cuts"),
)
_ADVANTAGE = ("observer_advantage_pp", "observer_advantage_low_pp", "observer_advantage_high_pp")
_FOLLOWING = "following_advantage_pp"
_PAPERS_K = 20
_DEFENCES = {"historian": "PadWrite", "video": "InjectCreate", "credentials": "InjectFiles"}
_runs = RunFilter(EnigmaParams)


def summarize(results: CampaignResults) -> Summary:
    """Failed runs count, or corrupt files would not."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    costs = _runs.where(runs, study="cost")
    figures = {name: combined(runs, name, sum) for name in _SUMS}
    figures |= dict(_cost_figures(costs)) | dict(
        _observer_figures(_runs.where(runs, study="observer"))
    )
    if (cheats := figures["cheats"]) and (caught := combined(runs, "cheats_caught", sum)):
        share = 100 * caught.value / cheats.value
        figures["cheats_caught_pct"] = Quantity(value=share, unit="%", origin=cheats.origin)
    return Summary(
        figures={name: figure for name, figure in figures.items() if figure},
        exhibits=_exhibits(costs),
        views=tuple(_views(runs, costs)),
    )


def _cost_figures(runs: Sequence[Run]) -> Iterator[tuple[str, Quantity | None]]:
    """Means over the workloads and file systems, as the paper's are."""
    ks = sorted({int(str(_runs.of(run, "k"))) for run in runs if "delay_ratio" in run.metrics})
    ratios = {k: combined(_runs.where(runs, k=k), "delay_ratio", statistics.fmean) for k in ks}
    yield from ((f"delay_ratio_k{k}", ratio) for k, ratio in ratios.items())
    at_the_papers_k = _runs.where(runs, k=_PAPERS_K)
    yield (
        f"whole_time_ratio_k{_PAPERS_K}",
        combined(at_the_papers_k, "whole_time_ratio", statistics.fmean),
    )
    for name in ("overruns_pct", "sybil_omissions_pct"):
        yield name, combined(runs, name, statistics.fmean)
    for name in ("disk_overhead_pct", "used_overhead_pct") if ks else ():
        yield name, combined(_runs.where(runs, k=ks[-1]), name, statistics.fmean)
    known = [(k, ratio) for k, ratio in ratios.items() if ratio]
    powers = [math.log(b.value / a.value, high / low) for (low, a), (high, b) in pairwise(known)]
    if powers:
        yield (
            "delay_growth",
            Quantity(value=max(powers), unit="power of K", origin=known[0][1].origin),
        )


def _observer_figures(runs: Sequence[Run]) -> Iterator[tuple[str, Quantity | None]]:
    padded = [run for run in runs if _runs.of(run, "pad_percentile")]
    recorded = _runs.where(padded, sybils="recorded")
    yield from ((name, combined(recorded, name, max)) for name in _ADVANTAGE)
    yield _FOLLOWING, combined(recorded, _FOLLOWING, max)
    yield "observer_trials", combined(recorded, "observer_trials", min)
    yield (
        "random_sybils_advantage_pp",
        combined(_runs.where(padded, sybils="random"), _ADVANTAGE[0], min),
    )
    unpadded = _runs.where(runs, sybils="recorded", pad_percentile=0)
    yield "unpadded_advantage_pp", combined(unpadded, _ADVANTAGE[0], min)


def _exhibits(costs: Sequence[Run]) -> dict[str, Exhibit]:
    written = {name for run in costs for name in run.params}
    if "k" not in written:
        return {}
    systems = sorted({str(_runs.of(run, "file_system")) for run in costs})
    titles = {"disk_overhead_pct": "Disk overhead", "delay_ratio": "Delay over no protection"}
    return {
        f"{metric.partition('_')[0]}-{system}": Exhibit(
            kind="line",
            title=f"{title} against K, on {system}",
            metrics=(metric,),
            where={
                name: (value,)
                for name, value in (("study", "cost"), ("file_system", system))
                if name in written
            },
            rows=("workload",) * ("workload" in written),
            columns=("k",),
            labels={"k": "K", metric: title},
        )
        for metric, title in titles.items()
        for system in systems
    }


def _views(runs: Sequence[Run], costs: Sequence[Run]) -> Iterator[View]:
    if defences := _runs.where(runs, study="baseline"):
        yield _beside_the_defences(defences, costs)
    if observers := _runs.where(runs, study="observer"):
        yield TableView(
            title="The observer",
            note="Points above guessing, with the 95% interval. Following adds up a disk's scores.",
            columns=(
                "Run",
                "Sybils' calls",
                "Padding",
                "K",
                "Advantage",
                "From",
                "To",
                "Following",
            ),
            rows=tuple(
                (
                    run.id,
                    str(_runs.of(run, "sybils")),
                    "yes" if _runs.of(run, "pad_percentile") else "no",
                    str(_runs.of(run, "k")),
                    *(combined([run], name, max) for name in (*_ADVANTAGE, _FOLLOWING)),
                )
                for run in observers
            ),
        )
    if passed := [run for run in costs if run.state == RunState.PASSED]:
        names = ("workload", "file_system", "k")
        yield RunsView(
            title="Lineages, and what Linux sees",
            factors=("Workload", "File system", "K"),
            choices=tuple(
                RunChoice(run_id=run.id, values=tuple(str(_runs.of(run, name)) for name in names))
                for run in sorted(passed, key=lambda run: _runs.of(run, "k") == 1)
                if run.repeat == 1
            ),
        )


def _beside_the_defences(defences: Sequence[Run], costs: Sequence[Run]) -> TableView:
    def row(run: Run) -> tuple[Quantity | str | None, ...]:
        alike = {name: _runs.of(run, name) for name in ("workload", "trace", "file_system")}
        ours = _runs.where(costs, k=_PAPERS_K, **alike)
        workload = "your own" if alike["trace"] else str(alike["workload"])
        return (
            *(workload, str(alike["file_system"]), _DEFENCES.get(workload, "Path ORAM")),
            *(
                combined(whose, name, statistics.fmean)
                for name in ("disk_mib", "delay_ratio")
                for whose in ([run], ours)
            ),
        )

    return TableView(
        title=f"Each workload's usual defence, beside Enigma at K = {_PAPERS_K}",
        note="Delays are over those with no protection. The paper has about 2 for Enigma.",
        columns=(
            "Workload",
            "File system",
            "Defence",
            "Its disk",
            "Enigma's",
            "Its delay",
            "Enigma's",
        ),
        rows=tuple(map(row, defences)),
    )
