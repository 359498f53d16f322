# SPDX-License-Identifier: Apache-2.0
"""An item's cells, runs, samples and traces as sheets."""

import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from boardyard_backend.analysis.factors import UNSET, number_in, text_of
from boardyard_backend.analysis.selection import metrics_read
from boardyard_backend.publishing.sheets import Record, Sheet
from boardyard_schemas.analysis.answers import Answer, Cell, Estimate
from boardyard_schemas.analysis.datasets import RUN_FACTS, VALUE_FACTS, Dataset, RunRecord
from boardyard_schemas.analysis.exhibits import Exhibit

_LARGEST_EXACT = 2**53
_ESTIMATE: dict[str, type] = {
    "value": float,
    "low": float,
    "high": float,
    "confidence": float,
    "unit": str,
    "state": str,
}
_CELL: dict[str, type] = {
    "metric": str,
    "statistic": str,
    **_ESTIMATE,
    "origin": str,
    "best": bool,
    "n": int,
    "boots": int,
    "runs": list,
    "left_out": str,
    "exclusions": str,
}
_CHANGE: dict[str, type] = {
    **{f"change_{name}": kind for name, kind in _ESTIMATE.items()},
    "baseline_runs": list,
}
_RUN: dict[str, type] = {"run": int, "boot": int, "state": str, "exclusion": str}
_READING: dict[str, type] = {"metric": str, "value": float, "unit": str, "origin": str}
_TRACE: dict[str, type] = {
    "quantity": str,
    "unit": str,
    "origin": str,
    "time_s": float,
    "low": float,
    "mean": float,
    "high": float,
}


def about(name: str, answer: Answer) -> dict[str, Any]:
    said = {"title", "quantity", "origins", "method", "notes"}
    return {"name": name, **answer.model_dump(mode="json", include=said)}


def cells(answer: Answer, data: Dataset) -> Sheet:
    pivot, reasons = answer.pivot, _reasons(data)
    factors = pivot.rows.factors + pivot.columns.factors
    places = [
        dict(zip(factors, row + column, strict=True))
        for row in pivot.rows.values
        for column in pivot.columns.values
    ]
    records = [_cell(cell, answer.exhibit, reasons) for row in pivot.cells for cell in row]
    sheet = Sheet(_CELL | (_CHANGE if answer.exhibit.baseline else {}), records)
    return _with_factors(sheet, [f for f in factors if f not in VALUE_FACTS], places)


def runs(exhibit: Exhibit, data: Dataset) -> Sheet:
    """A record for each run and each of the exhibit's metrics, whether or not it counted."""
    reasons, metrics = _reasons(data), metrics_read(exhibit) or (None,)
    pairs = [(run, metric) for run in data.runs for metric in metrics]
    records = [_run(run, reasons) | _reading(run, metric) for run, metric in pairs]
    parameters = sorted({name for run in data.runs for name in run.factors} - {*RUN_FACTS})
    factors = [*parameters, *(fact for fact in RUN_FACTS if fact != "run")]
    places = [{f: text_of(run.factors.get(f)) for f in factors} for run, _ in pairs]
    return _with_factors(Sheet(_RUN | _READING, records), factors, places)


def samples(data: Dataset) -> Sheet:
    reasons = _reasons(data)
    records = [
        _run(run, reasons) | _reading(run, metric) | {"value": values}
        for run in data.runs
        for metric, values in data.samples.get(run.id, {}).items()
    ]
    return Sheet(_RUN | _READING, records, series=("value",))


def traces(data: Dataset) -> Sheet:
    reasons = _reasons(data)
    records = [
        _run(run, reasons) | data.traces[run.id].model_dump(mode="json", include={*_TRACE})
        for run in data.runs
        if run.id in data.traces
    ]
    return Sheet(_RUN | _TRACE, records, series=("time_s", "low", "mean", "high"))


def _reasons(data: Dataset) -> dict[int, str]:
    return {exclusion.run: exclusion.reason for exclusion in data.exclusions}


def _cell(cell: Cell, exhibit: Exhibit, reasons: Mapping[int, str]) -> Record:
    left_out = (f"{why}: {' '.join(map(str, ids))}" for why, ids in cell.left_out.items())
    excluded = (f"run {run}: {reasons[run]}" for run in cell.left_out.get("excluded", ()))
    record = {
        "metric": cell.metric,
        "statistic": "mean" if exhibit.kind == "trace" else exhibit.statistic,
        **_estimate(cell.estimate),
        "origin": cell.origin and cell.origin.value,
        "best": cell.best,
        "n": len(cell.runs),
        "boots": cell.boots,
        "runs": list(cell.runs),
        "left_out": "; ".join(left_out),
        "exclusions": "; ".join(excluded),
    }
    if cell.change:
        record |= _estimate(cell.change, "change_") | {"baseline_runs": list(cell.baseline_runs)}
    return record


def _estimate(estimate: Estimate, prefix: str = "") -> Record:
    return {prefix + name: getattr(estimate, name) for name in _ESTIMATE}


def _run(run: RunRecord, reasons: Mapping[int, str]) -> Record:
    return {"run": run.id, "boot": run.boot, "state": run.state, "exclusion": reasons.get(run.id)}


def _reading(run: RunRecord, metric: str | None) -> Record:
    value, unit, origin = run.metrics.get(metric or "", (None, None, None))
    return {"metric": metric, "value": value, "unit": unit, "origin": origin and origin.value}


def _with_factors(
    sheet: Sheet, factors: Sequence[str], places: Sequence[Mapping[str, str]]
) -> Sheet:
    """Puts a column for each factor first. One that is named like another column is param.NAME."""
    types: dict[str, type] = {}
    columns = {}
    for factor in factors:
        name = factor
        while name in sheet.types or (name != factor and name in (*factors, *types)):
            name = f"param.{name}"
        texts = [place[factor] for place in places]
        types[name], values = _typed(set(texts))
        columns[name] = [values.get(text) for text in texts]
    records = [
        {name: values[row] for name, values in columns.items()} | record
        for row, record in enumerate(sheet.records)
    ]
    return Sheet(types | sheet.types, records)


def _typed(texts: Iterable[str]) -> tuple[type, dict[str, Any]]:
    """Numbers and flags get their type back, where that loses nothing: 007 stays text."""
    known = {text: text for text in texts if text != UNSET}
    if known and known.keys() <= {"true", "false"}:
        return bool, {text: text == "true" for text in known}
    if known and all(map(_is_plain_number, known)):
        numbers = {text: json.loads(text) for text in known}
        return (int if all(type(each) is int for each in numbers.values()) else float), numbers
    return str, known


def _is_plain_number(text: str) -> bool:
    number = number_in(text)
    return number is not None and abs(number) < _LARGEST_EXACT and text_of(number) == text
