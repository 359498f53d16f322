# SPDX-License-Identifier: Apache-2.0
"""Runs as PyArrow tables."""

from collections.abc import Iterable, Sequence

import pyarrow as pa
import pyarrow.parquet as pq

from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.datasets import RUN_FACTS, Dataset, Reading

_OWN = {
    "metric": pa.string(),
    "value": pa.float64(),
    "unit": pa.string(),
    "origin": pa.string(),
    "counts": pa.bool_(),
    "state": pa.string(),
    "excluded": pa.string(),
    "boot": pa.int64(),
}
_LONG_TEXT = 200


def read_parquet(content: bytes) -> pa.Table:
    return pq.read_table(pa.BufferReader(content), use_threads=False)


def runs_table(data: Dataset) -> pa.Table:
    """A row for each metric of each run, so that every value has its unit and origin beside it."""
    reasons = {exclusion.run: exclusion.reason for exclusion in data.exclusions}
    positions, rows = [], []
    for position, run in enumerate(data.runs):
        counts = run.state == "passed" and run.id not in reasons
        readings: Sequence[tuple[str | None, Reading | None]] = list(run.metrics.items())
        for metric, reading in readings or [(None, None)]:
            positions.append(position)
            standing = counts, run.state, reasons.get(run.id), run.boot
            rows.append((metric, *(reading or (None, None, None)), *standing))
    of_run = pa.array(positions, pa.int64())

    def factors(names: Iterable[str]) -> dict[str, pa.Array]:
        return {
            f"param.{name}" if name in _OWN else name: _column(data, name).take(of_run)
            for name in names
        }

    swept = ["run", *(name for name, values in data.order.items() if values)]
    own = {name: pa.array([row[n] for row in rows], _OWN[name]) for n, name in enumerate(_OWN)}
    others = dict.fromkeys([*RUN_FACTS, *(name for run in data.runs for name in run.factors)])
    return pa.table(factors(swept) | own | factors(name for name in others if name not in swept))


def samples_table(data: Dataset, metric: str) -> pa.Table:
    schema = pa.schema(
        {"run": pa.int64(), **{name: _OWN[name] for name in ("boot", "value", "unit", "origin")}}
    )
    excluded = {exclusion.run for exclusion in data.exclusions}
    batches = []
    for run in data.runs:
        values = data.samples.get(run.id, {}).get(metric)
        if values and run.state == "passed" and run.id not in excluded:
            _, unit, origin = run.metrics[metric]
            alike = {"run": run.id, "boot": run.boot, "unit": unit, "origin": str(origin)}
            columns = {name: [value] * len(values) for name, value in alike.items()}
            batches.append(pa.record_batch(columns | {"value": values}, schema=schema))
    return pa.Table.from_batches(batches, schema)


def _column(data: Dataset, factor: str) -> pa.Array:
    """Of the values' own type if they have one, and else their text."""
    values = [run.factors.get(factor) for run in data.runs]
    kinds = {type(value) for value in values if value is not None}
    exact = all(abs(value) < 2**53 for value in values if type(value) is int)
    if kinds in ({bool}, {int}, {float}, {int, float}) and exact:
        return pa.array(values)
    texts = [None if value is None else text_of(value) for value in values]
    column = pa.array(texts, pa.string())
    # Or a campaign's commands would be copied into every row.
    return column.dictionary_encode() if any(len(t or "") > _LONG_TEXT for t in texts) else column
