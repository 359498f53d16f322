# SPDX-License-Identifier: Apache-2.0
"""The figures and views of a `streambox` campaign."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from boardyard_schemas.campaigns.matrix import cell_label
from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary, TableView
from boardyard_workers.experiments.figures import combined
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS
from boardyard_workers.experiments.streambox.tampering import KINDS

_FIGURES: dict[str, Callable[[Iterable[float]], float]] = {
    "judged_windows": sum,
    "wrong_windows": sum,
    "verifier_findings": sum,
    "controls": sum,
    "false_alarms": sum,
    "security_overhead_pct": max,
    "audit_compression_ratio": min,
    "data_plane_bytes": max,
    "peak_memory_mib": max,
    "throughput": min,
}
_COLUMNS = {
    "throughput": "Throughput",
    "output_delay_ms": "Output delay",
    "peak_memory_mib": "Secure memory",
    "wrong_windows": "Wrong windows",
}
_OF_THE_METHOD = ("windows", "pairs", "tampers")
_LABELS = {
    "security_overhead_pct": "Overhead",
    "output_delay_ms": "Output delay",
    "peak_memory_mib": "Secure memory",
    "audit_compression_ratio": "Log compression",
    "throughput": "StreamBox-TZ",
    "clear_ingress_throughput": "Clear ingress",
    "insecure_throughput": "Insecure",
    **{f"benchmark={name}": each.title for name, each in BENCHMARKS.items()},
}


def summarize(results: CampaignResults) -> Summary:
    """Each figure is a sum, or the worst run's. Failed runs count, or wrong windows would not."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    figures = {name: combined(runs, name, combine) for name, combine in _FIGURES.items()}
    figures["runs_in_tee"] = combined(runs, "in_tee", sum)
    return Summary(
        figures={name: each for name, each in figures.items() if each} | dict(_tampering(runs)),
        exhibits=_exhibits(runs),
        views=(_verdicts(runs),),
    )


def _tampering(runs: Sequence[Run]) -> Iterator[tuple[str, Quantity]]:
    tried, detected = (
        [found for kind in KINDS if (found := combined(runs, f"{kind}_{what}", sum))]
        for what in ("tampers", "detected")
    )
    if tried:
        counts, origin = [each.value for each in tried], tried[0].origin
        share = 100 * sum(each.value for each in detected) / sum(counts)
        least = min(counts) if len(counts) == len(KINDS) else 0
        yield "tampering_detected_pct", Quantity(value=share, unit="%", origin=origin)
        yield "tampers", Quantity(value=sum(counts), unit="count", origin=origin)
        yield "tampers_of_each_kind", Quantity(value=least, unit="count", origin=origin)


def _exhibits(runs: Sequence[Run]) -> dict[str, Exhibit]:
    swept = [name for run in runs for name in run.cell]
    factors = tuple(name for name in dict.fromkeys(swept) if name not in _OF_THE_METHOD)[:5]

    def reported(*names: str) -> tuple[str, ...]:
        return tuple(name for name in names if any(name in run.metrics for run in runs))

    return {
        "throughput": Exhibit(
            kind="bar",
            title="Throughput",
            metrics=reported("throughput", "clear_ingress_throughput", "insecure_throughput"),
            rows=("metric",) if "insecure_throughput" in reported("insecure_throughput") else (),
            columns=factors,
            labels=_LABELS,
        ),
        "costs": Exhibit(
            title="What protection costs",
            metrics=reported(
                "security_overhead_pct",
                "output_delay_ms",
                "peak_memory_mib",
                "audit_compression_ratio",
            ),
            rows=factors,
            labels=_LABELS,
        ),
    }


def _verdicts(runs: Sequence[Run]) -> TableView:
    def verdict(run: Run) -> str:
        if "judged_windows" not in run.metrics or not run.metrics["judged_windows"].value:
            return "Not reached"
        return "Rejected" if run.metrics["verifier_findings"].value else "Correct and fresh"

    return TableView(
        title="The verifier's verdicts",
        note="With all protection. A run's page has the findings.",
        columns=("Run", "Cell", "Data plane", "Verdict", *_COLUMNS.values()),
        rows=tuple(
            (
                run.id,
                cell_label(run.cell),
                "OP-TEE" if "data_plane_bytes" in run.metrics else "Linux",
                verdict(run),
                *(combined([run], name, max) for name in _COLUMNS),
            )
            for run in runs
        ),
    )
