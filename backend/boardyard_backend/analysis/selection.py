# SPDX-License-Identifier: Apache-2.0
"""Which runs an exhibit is about, and whether its names mean anything among them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from pydantic import JsonValue

from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.datasets import RUN_FACTS, VALUE_FACTS, Dataset, RunRecord
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Origin
from boardyard_schemas.problems import BadInputError, FieldPath, suggest

Filter = Mapping[str, Sequence[JsonValue]]

_MOST_SUGGESTED = 40


def matching(runs: Iterable[RunRecord], where: Filter) -> Iterator[RunRecord]:
    """Factors of numbers, such as `origin`, do not choose among runs."""
    for factor, values in where.items():
        if factor not in VALUE_FACTS:
            runs = _having(runs, factor, set(map(text_of, values)))
    return iter(runs)


def _having(runs: Iterable[RunRecord], factor: str, texts: set[str]) -> Iterator[RunRecord]:
    return (run for run in runs if text_of(run.factors.get(factor)) in texts)


def baseline_filter(exhibit: Exhibit) -> Filter:
    """A baseline serves even where the filter hides it."""
    named = exhibit.baseline.where if exhibit.baseline else {}
    return {**exhibit.where, **{factor: (value,) for factor, value in named.items()}}


def metrics_read(exhibit: Exhibit) -> tuple[str, ...]:
    named = exhibit.baseline.where if exhibit.baseline else {}
    of_baseline = [text_of(named["metric"])] if "metric" in named else []
    return tuple(dict.fromkeys([*exhibit.metrics, *of_baseline]))


def runs_used(exhibit: Exhibit, runs: Sequence[RunRecord]) -> list[RunRecord]:
    chosen = list(matching(runs, exhibit.where))
    if exhibit.baseline and not exhibit.where.keys().isdisjoint(exhibit.baseline.where):
        ids = {run.id for run in (*chosen, *matching(runs, baseline_filter(exhibit)))}
        return [run for run in runs if run.id in ids]
    return chosen


def frozen_for(exhibit: Exhibit, data: Dataset) -> Dataset:
    """The least that gives the same answer, but with every metric of its runs."""
    _check_names(exhibit, data)
    placed = dict.fromkeys(factor for _, factor in _factors_named(exhibit))
    order = dict.fromkeys(placed.keys() - {*RUN_FACTS, *VALUE_FACTS}, ()) | data.order
    runs = runs_used(exhibit, data.runs)
    kept = data if len(runs) == len(data.runs) else with_runs(data, runs)
    metrics = tuple(dict.fromkeys(metric for _, metric in _metrics_named(exhibit)))
    return kept.model_copy(update={"order": dict(sorted(order.items())), "metric_names": metrics})


def with_runs(data: Dataset, runs: Sequence[RunRecord]) -> Dataset:
    ids = {run.id for run in runs}
    images = {run.factors.get("image_id") for run in runs}
    image_ids = {each for joined in images for each in text_of(joined).split(",")}
    return data.model_copy(
        update={
            "runs": tuple(runs),
            "images": tuple(image for image in data.images if image.id in image_ids),
            "exclusions": tuple(each for each in data.exclusions if each.run in ids),
            "samples": {run: found for run, found in data.samples.items() if run in ids},
            "traces": {run: found for run, found in data.traces.items() if run in ids},
        }
    )


def _factors_named(exhibit: Exhibit) -> list[tuple[FieldPath, str]]:
    named = exhibit.baseline.where if exhibit.baseline else {}
    return [
        *((("rows", place), factor) for place, factor in enumerate(exhibit.rows)),
        *((("columns", place), factor) for place, factor in enumerate(exhibit.columns)),
        *((("where", factor), factor) for factor in exhibit.where),
        *((("baseline", "where", factor), factor) for factor in named),
    ]


def _metrics_named(exhibit: Exhibit) -> list[tuple[FieldPath, str]]:
    return [
        *((("metrics", place), metric) for place, metric in enumerate(exhibit.metrics)),
        *((("baseline", "where"), m) for m in metrics_read(exhibit)[len(exhibit.metrics) :]),
        *((("better", metric), metric) for metric in sorted(exhibit.better)),
    ]


def _check_names(exhibit: Exhibit, data: Dataset) -> None:
    known = {*RUN_FACTS, *VALUE_FACTS, *data.order}
    for path, factor in _factors_named(exhibit):
        if factor not in known and not any(factor in run.factors for run in data.runs):
            choices = known.union(*(run.factors for run in data.runs))
            raise BadInputError.at(path, f"There is no factor '{factor}'.", _hint(factor, choices))
    for path, metric in _metrics_named(exhibit):
        if metric in data.metric_names or any(metric in run.metrics for run in data.runs):
            continue
        # Until a run has passed, any name may yet turn up.
        if choices := set(data.metric_names).union(*(run.metrics for run in data.runs)):
            raise BadInputError.at(
                path, f"No run has the metric '{metric}'.", _hint(metric, choices)
            )
    for given in map(text_of, exhibit.where.get("origin", ())):
        if given not in set(Origin):
            message = f"There is no origin '{given:.80}'."
            raise BadInputError.at(("where", "origin"), message, suggest(given, Origin))
    _check_filter(("where",), exhibit.where, data)
    if exhibit.baseline:
        _check_filter(("baseline", "where"), baseline_filter(exhibit), data)
        _check_baseline_is_apart(exhibit, exhibit.baseline.where)


def _check_filter(path: FieldPath, where: Filter, data: Dataset) -> None:
    if any(matching(data.runs, where)):
        return
    for factor, values in where.items():
        if not any(matching(data.runs, {factor: values})):
            given, found = text_of(values[0]), {text_of(r.factors.get(factor)) for r in data.runs}
            message = f"No run has {factor} = {given:.80}."
            raise BadInputError.at((*path, factor), message, _hint(given, found))
    raise BadInputError.at(path, "No run has all of these values.", "Leave one of them out.")


def _check_baseline_is_apart(exhibit: Exhibit, named: Mapping[str, JsonValue]) -> None:
    for factor, value in named.items():
        path = ("baseline", "where", factor)
        if factor in ("origin", "unit"):
            message = f"Numbers of different {factor}s are never compared."
            raise BadInputError.at(path, message, "Choose another factor.")
        if factor != "metric" and factor not in exhibit.rows + exhibit.columns:
            kept = set(map(text_of, exhibit.where.get(factor, ())))
            if not kept or (len(kept) > 1 and text_of(value) in kept):
                message = "Each cell would hold its own baseline among its runs."
                fix = f"Put {factor} in the rows or columns, or filter it to what is compared."
                raise BadInputError.at(path, message, fix)


def _hint(given: str, choices: set[str]) -> str:
    hint = suggest(given, choices)
    if hint.startswith("Use one of") and (len(choices) > _MOST_SUGGESTED or len(hint) > 1000):
        return f"Use one of the {len(choices):,} that there are."
    return hint
