# SPDX-License-Identifier: Apache-2.0
"""Builds the anonymous report field by field, so that a field added later cannot slip through."""

from collections.abc import Iterator, Mapping
from datetime import UTC, datetime

from pydantic import JsonValue

from boardyard_backend.analysis.factors import in_order, text_of
from boardyard_backend.publishing.anonymity.vocabulary import Vocabulary
from boardyard_schemas.analysis.datasets import (
    VALUE_FACTS,
    CampaignRecord,
    Dataset,
    Exclusion,
    ImageRecord,
    Reading,
    RunRecord,
    TraceCurve,
)
from boardyard_schemas.analysis.exhibits import Baseline, Exhibit, Reference
from boardyard_schemas.analysis.reports import FrozenItem, FrozenReport

_NO_DATE = datetime(1970, 1, 1, tzinfo=UTC)
_WORDLESS = {
    *("kind", "statistic", "confidence", "mark_best", "intervals", "decimals"),
    *("log_x", "log_y", "span_s", "wide"),
}


def anonymized(report: FrozenReport) -> FrozenReport:
    words = Vocabulary(report)
    items = tuple(
        FrozenItem(
            name=words.item_name(item.name),
            data=_dataset(item.data, words),
            exhibit=_exhibit(item.exhibit, words),
            frozen_at=_NO_DATE,
        )
        for item in report.items
    )
    return FrozenReport(name="Anonymous report", author="anonymous", items=items)


def _exhibit(exhibit: Exhibit, words: Vocabulary) -> Exhibit:
    baseline = exhibit.baseline and Baseline(
        where=_factors(exhibit.baseline.where, words), relation=exhibit.baseline.relation
    )
    return Exhibit(
        **exhibit.model_dump(include=_WORDLESS),
        title=words.text(exhibit.title),
        metrics=tuple(map(words.name, exhibit.metrics)),
        where={
            words.name(factor): tuple(words.value(factor, value) for value in values)
            for factor, values in exhibit.where.items()
        },
        rows=tuple(map(words.name, exhibit.rows)),
        columns=tuple(map(words.name, exhibit.columns)),
        baseline=baseline,
        better={words.name(metric): way for metric, way in exhibit.better.items()},
        labels=dict(_labels(exhibit, words)),
        references=tuple(
            Reference(value=each.value, axis=each.axis, label=words.text(each.label))
            for each in exhibit.references
        ),
        observed=exhibit.observed and words.name(exhibit.observed),
        marker=exhibit.marker and words.name(exhibit.marker),
    )


def _labels(exhibit: Exhibit, words: Vocabulary) -> Iterator[tuple[str, str]]:
    baseline = exhibit.baseline.where if exhibit.baseline else {}
    factors = (*exhibit.rows, *exhibit.columns, *exhibit.where, *baseline, *VALUE_FACTS)
    for key, label in exhibit.labels.items():
        if factor := next((each for each in factors if key.startswith(f"{each}=")), None):
            value = words.value(factor, key.removeprefix(f"{factor}="))
            yield f"{words.name(factor)}={text_of(value)}"[:500], words.text(label)
        elif "=" not in key or key in (*factors, *exhibit.metrics):
            yield words.name(key), words.text(label)


def _dataset(data: Dataset, words: Vocabulary) -> Dataset:
    pseudonym = words.pseudonyms.of
    return Dataset(
        campaigns=tuple(
            CampaignRecord(
                id=each.id,
                name=pseudonym("campaign", each.name),
                experiment=text_of(words.value("experiment", each.experiment)),
                owner=pseudonym("person", each.owner),
                created_at=_NO_DATE,
                spec={},
            )
            for each in data.campaigns
        ),
        images=tuple(
            ImageRecord(id=pseudonym("digest", i.id), name=pseudonym("image", i.name), sources={})
            for i in data.images
        ),
        runs=tuple(_run(run, words) for run in data.runs),
        exclusions=tuple(
            Exclusion(
                run=each.run,
                reason=words.pseudonyms.scrubbed(each.reason),
                by=pseudonym("person", each.by),
                at=_NO_DATE,
            )
            for each in data.exclusions
        ),
        order=dict(_orders(data, words)),
        metric_names=tuple(map(words.name, data.metric_names)),
        better={words.name(metric): way for metric, way in data.better.items()},
        samples={
            run: {words.name(metric): values for metric, values in found.items()}
            for run, found in data.samples.items()
        },
        traces={run: _trace(trace, words) for run, trace in data.traces.items()},
    )


def _run(run: RunRecord, words: Vocabulary) -> RunRecord:
    return RunRecord(
        id=run.id,
        campaign_id=run.campaign_id,
        state=run.state,
        boot=run.boot,
        factors=_factors(run.factors, words),
        metrics={
            words.name(metric): Reading(reading.value, words.unit(reading.unit), reading.origin)
            for metric, reading in run.metrics.items()
        },
    )


def _trace(trace: TraceCurve, words: Vocabulary) -> TraceCurve:
    numbers = trace.model_dump(include={"origin", "average", "time_s", "low", "mean", "high"})
    return TraceCurve(quantity=words.name(trace.quantity), unit=words.unit(trace.unit), **numbers)


def _factors(factors: Mapping[str, JsonValue], words: Vocabulary) -> dict[str, JsonValue]:
    return {words.name(factor): words.value(factor, value) for factor, value in factors.items()}


def _orders(data: Dataset, words: Vocabulary) -> Iterator[tuple[str, tuple[JsonValue, ...]]]:
    """Pseudonyms would sort otherwise than the names did, and so move rows and columns."""
    for factor in sorted(set(data.order).union(*(run.factors for run in data.runs))):
        listed = data.order.get(factor, ())
        texts = in_order({text_of(run.factors.get(factor)) for run in data.runs}, listed)
        if (forms := tuple(words.value(factor, text) for text in texts)) != tuple(texts):
            yield words.name(factor), forms
        elif factor in data.order:
            yield words.name(factor), tuple(words.value(factor, value) for value in listed)
