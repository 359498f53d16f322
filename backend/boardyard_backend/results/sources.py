# SPDX-License-Identifier: Apache-2.0
"""The runs that a question is about: campaigns as they are now, or as an item froze them."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy.orm import Session

from boardyard_backend.analysis.selection import frozen_for, runs_used
from boardyard_backend.context import Backend, require
from boardyard_backend.results.datasets import dataset_of
from boardyard_backend.results.frozen import stored_dataset
from boardyard_backend.results.samples import read_samples
from boardyard_backend.results.trace_curves import read_curves
from boardyard_backend.store.result_tables import ItemRow
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.reports import FrozenItem
from boardyard_schemas.analysis.requests import NewItem, Source
from boardyard_schemas.problems import BadInputError


@dataclass(frozen=True)
class Runs:
    data: Dataset
    campaigns: tuple[int, ...]
    """Empty if they are another lab's."""
    item: ItemRow | None


def runs_from(backend: Backend, session: Session, source: Source) -> Runs:
    if source.item is None:
        campaigns = tuple(dict.fromkeys(source.campaigns))
        return Runs(dataset_of(backend, session, campaigns), campaigns, None)
    item = require(session, ItemRow, source.item)
    return Runs(stored_dataset(backend.blobs, item.data_sha256), item.campaigns, item)


def data_for(backend: Backend, session: Session, runs: Runs, exhibit: Exhibit) -> Dataset:
    """With the samples or traces that the exhibit draws. A passed run's never change."""
    data, frozen = runs.data, runs.item.exhibit if runs.item else None
    if exhibit.kind not in ("cdf", "trace") or exhibit == frozen:
        return data
    if not runs.campaigns:
        _check_was_brought(exhibit, frozen)
        return data
    if exhibit.kind == "trace":
        traces = read_curves(backend, session, exhibit, frozen_for(exhibit, data))
        return data.model_copy(update={"traces": traces, "samples": {}})
    ids = {run.id for run in runs_used(exhibit, data.runs) if run.state == "passed"}
    samples = read_samples(backend.blobs, session, runs.campaigns, ids, exhibit.metrics[0])
    return data.model_copy(update={"samples": samples, "traces": {}})


def freeze(backend: Backend, session: Session, asked: NewItem) -> FrozenItem:
    """For export. It is dated by its runs, so that exporting it again gives the same bytes."""
    runs = runs_from(backend, session, asked.source)
    data = frozen_for(asked.exhibit, data_for(backend, session, runs, asked.exhibit))
    at = runs.item.frozen_at if runs.item else _last_change(data)
    return FrozenItem(name=asked.name, exhibit=asked.exhibit, data=data, frozen_at=at)


def _last_change(data: Dataset) -> datetime:
    return max(
        *(campaign.created_at for campaign in data.campaigns),
        *(exclusion.at for exclusion in data.exclusions),
        *(run.finished_at or data.campaigns[0].created_at for run in data.runs),
    )


def _check_was_brought(exhibit: Exhibit, brought: Exhibit | None) -> None:
    if exhibit.kind == "trace" and not (brought and brought.cut == exhibit.cut):
        message = "A bundle brings only the part of a trace that its own figure shows."
        raise BadInputError.at(("kind",), message, "Keep that figure's series, marker and span.")
