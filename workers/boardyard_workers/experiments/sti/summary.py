# SPDX-License-Identifier: Apache-2.0
"""The figures and views of an `sti` campaign."""

from collections.abc import Iterator

from boardyard_schemas.results import RunChoice, RunsView, View
from boardyard_workers.experiments import CampaignResults, Quantity, Summary, TableView
from boardyard_workers.experiments.sti.exhibits import exhibits_of
from boardyard_workers.experiments.sti.factors import Factors
from boardyard_workers.experiments.sti.study import Runs, Study, mean
from boardyard_workers.experiments.sti.views import describe_flash

GAIN = "gain_over_load_exec_pp"
PAPERS_GAIN = ("The STI paper, section 4.7.2: DynaBERT on four tasks and two boards", "19 to 21 pp")


def summarize(results: CampaignResults) -> Summary:
    study = Study(Runs.of(results))
    factors = Factors(study.runs)
    figures = dict(_figures(study))
    views: list[View] = [_chooser(study, factors)]
    if GAIN in figures:
        views.insert(0, _beside_the_paper(study, figures[GAIN]))
    return Summary(figures=figures, exhibits=dict(exhibits_of(study, factors)), views=tuple(views))


def _figures(study: Study) -> Iterator[tuple[str, Quantity]]:
    if study.headline.passed():
        for name in ("accuracy_pct", "scored", "peak_rss_mib", "weights_mib"):
            yield name, mean(study.headline.readings(name))
    if elastic := study.runs.at(method="sti").passed():
        timed = elastic.readings("latency_ms_samples")
        counts = [count.value for count in timed]
        yield "deadline_miss_pct", mean(elastic.readings("deadline_miss_pct"), counts)
        yield "timed", timed[0].model_copy(update={"value": sum(counts)})
    if gains := _gains(study):
        yield GAIN, mean(gains)
    if study.flash_mb_s and study.main.passed():
        yield "paced_flash_mb_s", study.main.readings("paced_flash_mb_s")[0]


def _shared_deadlines(study: Study) -> list[float]:
    return sorted(set(study.ours.values("deadline_ms")) & {*study.load_exec.values("deadline_ms")})


def _gains(study: Study) -> list[Quantity]:
    """One for each deadline. There are none if one is missing, since they differ so much."""
    gains = []
    for deadline_ms in _shared_deadlines(study):
        ours, theirs = (
            runs.at(deadline_ms=deadline_ms).readings("accuracy_pct")
            for runs in (study.ours, study.load_exec)
        )
        if not (ours and theirs):
            return []
        gain = mean(ours).value - mean(theirs).value
        gains.append(Quantity(value=gain, unit="pp", origin=mean(ours + theirs).origin))
    return gains


def _beside_the_paper(study: Study, gain: Quantity) -> TableView:
    deadlines = ", ".join(f"{deadline_ms:g}" for deadline_ms in _shared_deadlines(study))
    return TableView(
        title="Mean gain over Load&Exec",
        note=f"At {deadlines} ms; {describe_flash(study.flash_mb_s)}",
        columns=("Where", "Gain"),
        rows=(("This campaign", gain), PAPERS_GAIN),
    )


def _chooser(study: Study, factors: Factors) -> RunsView:
    runs = study.runs.passed()
    names = [name for name in factors.all if name == "flash_mb_s" or name in factors.varied]
    repeated = any(run.repeat > 1 for _, run in runs)
    first = {run.id for _, run in study.headline}
    return RunsView(
        title="Plans and timelines",
        factors=(*map(factors.name, names), *["Repeat"] * repeated),
        choices=tuple(
            RunChoice(
                run_id=run.id,
                values=(
                    *(factors.value(name, params, run) or "none" for name in names),
                    *[str(run.repeat)] * repeated,
                ),
            )
            for params, run in sorted(runs, key=lambda each: each[1].id not in first)
        ),
    )
