# SPDX-License-Identifier: Apache-2.0
"""Runs as PyArrow tables."""

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.parquet as pq
from pydantic import JsonValue

from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.datasets import RUN_FACTS, Dataset, Reading

_OWN = {
    "state": pa.string(),
    "excluded": pa.string(),
    "counts": pa.bool_(),
    "boot": pa.int64(),
    "metric": pa.string(),
    "value": pa.float64(),
    "unit": pa.string(),
    "origin": pa.string(),
}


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
            standing = run.state, reasons.get(run.id), counts, run.boot
            rows.append((*standing, metric, *(reading or (None, None, None))))
    parameters = {name: None for run in data.runs for name in run.factors if name not in RUN_FACTS}
    of_run = pa.array(positions, pa.int64())
    columns = {
        f"param.{name}" if name in _OWN else name: _column(
            [run.factors.get(name) for run in data.runs]
        ).take(of_run)
        for name in dict.fromkeys(["run", *RUN_FACTS, *parameters])
    }
    for n, (name, kind) in enumerate(_OWN.items()):
        columns[name] = pa.array([row[n] for row in rows], kind)
    return pa.table(columns)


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


def _column(values: list[JsonValue]) -> pa.Array:
    """Of the values' own type if they have one, and else their text."""
    kinds = {type(value) for value in values if value is not None}
    exact = all(abs(value) < 2**53 for value in values if type(value) is int)
    if kinds in ({bool}, {int}, {float}, {int, float}) and exact:
        return pa.array(values)
    return pa.array([None if value is None else text_of(value) for value in values], pa.string())
