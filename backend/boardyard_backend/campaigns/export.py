# SPDX-License-Identifier: Apache-2.0
"""A campaign's results as CSV: one number a row, each with its unit and origin."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence

from pydantic import JsonValue

from boardyard_schemas.campaigns.matrix import value_text
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.results import Quantity
from boardyard_schemas.spreadsheets import inert


def runs_csv(results: CampaignResults) -> str:
    return _csv(_run_rows(results))


def summary_csv(results: CampaignResults) -> str:
    rows = ([name, *_columns(figure)] for name, figure in results.summary.items())
    return _csv([["figure", "value", "unit", "origin"], *rows])


def _run_rows(results: CampaignResults) -> Iterator[list[JsonValue]]:
    keys = results.spec.swept
    swept = [f"param.{key}" for key in keys]
    where = ["run", "state", "board", "image", "commit", "boot"]
    yield [*where, *swept, "repeat", "metric", "value", "unit", "origin", "excluded"]
    for run in results.runs:
        images = ",".join(filter(None, (placement.image_id for placement in run.placements)))
        boot = run.boot.id if run.boot else None
        facts: list[JsonValue] = [run.id, run.state, run.board, images, run.commit, boot]
        facts += [*map(run.cell.get, keys), run.repeat]
        reason = run.exclusion.reason if run.exclusion else None
        for name, metric in run.metrics.items():
            yield [*facts, name, *_columns(metric), reason]
        if not run.metrics:
            yield [*facts, None, None, None, None, reason]


def _columns(quantity: Quantity) -> list[JsonValue]:
    return [quantity.value, quantity.unit, quantity.origin]


def _csv(rows: Iterable[Sequence[JsonValue]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([_cell(value) for value in row] for row in rows)
    return text.getvalue()


def _cell(value: JsonValue) -> str:
    if isinstance(value, str):
        return inert(value)
    return "" if value is None else value_text(value)
