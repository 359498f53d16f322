# SPDX-License-Identifier: Apache-2.0
"""The single values that runs keep for distributions."""

from collections.abc import Collection, Sequence

import numpy as np
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.result_tables import SamplesRow
from boardyard_backend.store.tables import AttemptRow, RunRow, StageRow
from boardyard_schemas.analysis.requests import MAX_SAMPLES_DRAWN
from boardyard_schemas.dispatch import Outcome
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState

_FLOAT = np.dtype("<f8")


def check_samples(blobs: BlobStore, outcome: Outcome) -> None:
    seen = set()
    for position, samples in enumerate(outcome.samples):
        place, blob = ("samples", position), blobs.find(samples.sha256)
        metric = outcome.metrics.get(samples.name)
        if blob is None:
            raise BadInputError.at(place, "They are not here.", "Upload them first.")
        if blob.size != samples.count * _FLOAT.itemsize:
            raise BadInputError.at(place, "Their count is not the blob's.", "Send float64 values.")
        if not np.isfinite(np.fromfile(blobs.path(blob.sha256), _FLOAT)).all():
            raise BadInputError.at(place, "One of them is not finite.", "Leave it out.")
        alike = metric and (metric.unit, metric.origin) == (samples.unit, samples.origin)
        if samples.name in seen or not alike:
            message = "No metric of their name, unit and origin is theirs alone."
            raise BadInputError.at(place, message, "Report their mean as one.")
        seen.add(samples.name)


def record_samples(session: Session, attempt: AttemptRow, outcome: Outcome) -> None:
    session.add_all(
        SamplesRow(attempt_id=attempt.id, name=each.name, count=each.count, sha256=each.sha256)
        for each in outcome.samples
    )


def read_samples(
    blobs: BlobStore, session: Session, campaigns: Sequence[int], runs: Collection[int], name: str
) -> dict[int, dict[str, tuple[float, ...]]]:
    """Of those among the runs that have passed and kept any."""
    kept = (
        select(AttemptRow.run_id, SamplesRow.count, SamplesRow.sha256)
        .select_from(SamplesRow)
        .join(AttemptRow)
        .join(RunRow)
        .join(StageRow)
        .where(StageRow.campaign_id.in_(campaigns), SamplesRow.name == name)
        .where(AttemptRow.state == RunState.PASSED)
        .order_by(AttemptRow.run_id)
    )
    found = [(run, count, sha256) for run, count, sha256 in session.execute(kept) if run in runs]
    if (total := sum(count for _, count, _ in found)) > MAX_SAMPLES_DRAWN:
        message = f"These runs have {total:,} samples, and the limit is {MAX_SAMPLES_DRAWN:,}."
        raise BadInputError.at(("where",), message, "Filter the runs, perhaps by repeat.")
    return {
        run: {name: tuple(np.fromfile(blobs.path(sha256), _FLOAT).tolist())}
        for run, _, sha256 in found
    }
