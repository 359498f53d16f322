# SPDX-License-Identifier: Apache-2.0
"""The tables and figures that an `sti` campaign opens on, after those of the paper."""

from collections.abc import Iterator

from boardyard_workers.experiments import Exhibit
from boardyard_workers.experiments.sti.factors import Factors
from boardyard_workers.experiments.sti.metrics import METRICS
from boardyard_workers.experiments.sti.study import Runs, Study
from boardyard_workers.experiments.sti.views import describe_flash

_FIGURE_DEADLINE_MS = 200
_RANKED = ("accuracy_pct", "weights_mib")
_METRIC_NAMES = {
    "accuracy_pct": "Accuracy",
    "weights_mib": "Weights in memory",
    "peak_rss_mib": "Peak memory",
    "deadline_miss_pct": "Misses",
    "latency_ms_p95": "Latency, p95",
    "depth": "Depth",
    "width": "Width",
}


def exhibits_of(study: Study, factors: Factors) -> Iterator[tuple[str, Exhibit]]:
    flash = describe_flash(study.flash_mb_s)
    compared = _compared(study)
    deadlines = compared.values("deadline_ms")

    def make(title: str, runs: Runs, along: str, *metrics: str, **fields: object) -> Exhibit:
        columns = factors.placed(along)
        rows = tuple(name for name in factors.series(runs, along) if name != along)
        metrics = metrics or ("accuracy_pct",)
        labels = factors.labels(runs, rows, columns) | {m: _METRIC_NAMES[m] for m in metrics}
        fields["better"] = {m: METRICS[m].better for m in metrics if m in _RANKED}
        pivot = {"where": factors.where(runs), "rows": rows, "columns": columns, "labels": labels}
        return Exhibit.model_validate({"title": title, "metrics": metrics, **pivot, **fields})

    title = f"Accuracy by method and deadline; {flash}"
    yield "accuracy", make(title, compared, "deadline_ms", mark_best=True, decimals=1)
    if len(deadlines) > 1:
        title = f"Accuracy against deadline; {flash}"
        yield "accuracy-deadline", make(title, compared, "deadline_ms", kind="line")

    deadline_ms = min(deadlines, key=lambda each: abs(each - _FIGURE_DEADLINE_MS))
    title = f"Accuracy against memory at {deadline_ms:g} ms; {flash}"
    at_one, axes = compared.at(deadline_ms=deadline_ms), ("weights_mib", "accuracy_pct")
    yield "accuracy-memory", make(title, at_one, "", *axes, kind="scatter", log_x=True)

    if swept := _swept(study.main.at(method="sti"), "buffer_mib", beyond=compared):
        title = f"STI's accuracy against its buffer; {flash}"
        yield "accuracy-buffer", make(title, swept, "buffer_mib", kind="line")
    if swept := _swept(study.runs, "flash_mb_s", beyond=study.main):
        title = "Accuracy against paced flash speed"
        yield "accuracy-flash", make(title, swept, "flash_mb_s", kind="line", log_x=True)

    title, sizes = f"Submodels chosen; {flash}", ("depth", "width")
    yield "submodels", make(title, compared, "deadline_ms", *sizes, decimals=0, wide=True)
    title = f"Deadline misses, latency and peak memory; {flash}"
    costs = ("deadline_miss_pct", "latency_ms_p95", "peak_rss_mib")
    yield "costs", make(title, compared, "deadline_ms", *costs, decimals=1, wide=True)


def _compared(study: Study) -> Runs:
    """The baselines, and STI with those buffers that it had at every deadline."""
    elastic = study.main.at(method="sti")
    count = len(study.ours.values("deadline_ms"))
    return Runs(
        tuple(
            (params, run)
            for params, run in study.main
            if params.method != "sti"
            or len(elastic.at(buffer_mib=params.buffer_mib).values("deadline_ms")) >= count
        )
    )


def _swept(runs: Runs, name: str, *, beyond: Runs) -> Runs:
    """The settings in which that parameter took values that the other exhibits leave out."""
    shown = beyond.values(name)
    extra = runs.among(**{name: [value for value in runs.values(name) if value not in shown]})
    settings = {params.model_dump_json(exclude={name}) for params, _ in extra}
    return Runs(tuple(each for each in runs if each[0].model_dump_json(exclude={name}) in settings))
