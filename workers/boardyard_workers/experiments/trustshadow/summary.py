# SPDX-License-Identifier: Apache-2.0
"""The figures of a `trustshadow` campaign, with our own of the paper's Table 2, Figures 5 and 6."""

from collections.abc import Iterator, Sequence
from statistics import median

from boardyard_schemas.runs import Run, RunState
from boardyard_workers.experiments import CampaignResults, Exhibit, Quantity, Summary, TableView
from boardyard_workers.experiments.figures import RunFilter, combined
from boardyard_workers.experiments.trustshadow.metrics import MODE_NAMES
from boardyard_workers.experiments.trustshadow.params import TrustShadowParams

_SUMS = (
    *("plaintext_leaks", "native_memory_sightings", "native_disk_sightings"),
    *("tamperings", "false_alarms"),
)
_RATIOS = {
    f"{mode}_{what}_ratio": f"{MODE_NAMES[mode]}: {label}"
    for what, label in (("instruction", "instructions"), ("time", "time"))
    for mode in ("shielded", "encrypted")
}
_PAPERS_TABLE = {
    "null-call": (2.01, 2.47),
    "open-close": (1.40, 1.45),
    "mmap": (1.40, 1.67),
    "page-fault": (1.66, 1.79),
    "signal-install": (2.36, 3.03),
    "signal-delivery": (1.11, 1.14),
    "fork-exit": (2.36, 5.06),
    "fork-exec": (2.37, 4.87),
    "select": (1.25, 1.34),
    "context-switch": (1.08, 1.35),
}
"""Time against native, without memory encryption and with it."""
_EXHIBITS = {
    "operation": ("Operations, as in the paper's Table 2", ("operation",)),
    "file": ("Writing files, as in the paper's Figure 5", ("writing", "protected")),
    "nginx": ("nginx's responses, as in the paper's Figure 6", ("response_kib",)),
}
_runs = RunFilter(TrustShadowParams)


def summarize(results: CampaignResults) -> Summary:
    """Failed runs count, or a leak would drop out."""
    runs = [run for run in results.runs if run.state in (RunState.PASSED, RunState.FAILED)]
    found = {
        "programs_passed": combined(runs, "programs_passed", min),
        **{name: combined(runs, name, sum) for name in _SUMS},
        "runtime_lines": combined(runs, "runtime_lines", max),
    }
    if (tried := found["tamperings"]) and (seen := combined(runs, "tamperings_detected", sum)):
        share = 100 * seen.value / tried.value
        found["tampering_detected_pct"] = Quantity(value=share, unit="%", origin=tried.origin)
    for name, some in {
        "null_call": _runs.where(runs, study="operation", operation="null-call"),
        "nginx_1k": _runs.where(runs, study="nginx", response_kib=1),
        "nginx_1m": _runs.where(runs, study="nginx", response_kib=1024),
    }.items():
        found |= {f"{name}_{ratio}": combined(some, ratio, median) for ratio in _RATIOS}
    return Summary(
        figures={name: figure for name, figure in found.items() if figure},
        exhibits=dict(_exhibits(runs)),
        views=tuple(_beside_the_paper(_runs.where(runs, study="operation"))),
    )


def _exhibits(runs: Sequence[Run]) -> Iterator[tuple[str, Exhibit]]:
    for study, (title, factors) in _EXHIBITS.items():
        some = [run for run in runs if run.params.get("study") == study]
        if some and all(name in run.params for run in some for name in factors):
            where = {"study": (study,)} if len(some) < len(runs) else {}
            table = Exhibit(title=title, metrics=tuple(_RATIOS), rows=factors, labels=_RATIOS)
            yield study, table.model_copy(update={"where": where, "intervals": False})


def _beside_the_paper(runs: Sequence[Run]) -> Iterator[TableView]:
    rows = [
        (name, *(combined(some, ratio, median) for ratio in _RATIOS), *map("{:.2f}".format, theirs))
        for name, theirs in _PAPERS_TABLE.items()
        if (some := _runs.where(runs, operation=name))
    ]
    if rows:
        yield TableView(
            title="Operations against native, beside the paper's",
            note="The paper's are times on an i.MX6, from its Table 2.",
            columns=("Operation", *_RATIOS.values(), "Paper: shielded", "Paper: with encryption"),
            rows=tuple(rows),
        )
