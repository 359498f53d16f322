# SPDX-License-Identifier: Apache-2.0
"""An attempt's outcome, from the process that carried it out."""

from collections.abc import Iterable

from fastapi import APIRouter, HTTPException
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import Worker, check_host
from boardyard_backend.artifacts.streams import record_sealed, seal_streams
from boardyard_backend.context import Backend, TheBackend, require
from boardyard_backend.health.standing import note_attempt, works_elsewhere
from boardyard_backend.recordings.views import read_contents
from boardyard_backend.results.samples import check_samples, record_samples
from boardyard_backend.runs.attempts import end_attempt
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, MetricRow
from boardyard_schemas.dispatch import Outcome, UploadedFile
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState

router = APIRouter(tags=["workers"])


@router.post("/attempts/{attempt_id}/finish", status_code=204)
def finish_attempt(attempt_id: Id, outcome: Outcome, caller: Worker, backend: TheBackend) -> None:
    """Records the outcome, once. The streams that it names must have been sent in full."""
    with backend.database.reading() as session:
        check_host(caller, require(session, AttemptRow, attempt_id).lease.host_name)
        _check_uploaded(backend, "files", outcome.files)
        _check_uploaded(backend, "recordings", outcome.recordings)
        _check_uploaded(backend, "companions", outcome.companions)
        check_samples(backend.blobs, outcome)
        attempt = _running(session, attempt_id)
        _check_boards(attempt, outcome)
        # With no word on the streams, the agent may still hold their last bytes.
        sealed = seal_streams(backend, attempt.artifacts) if outcome.streams else {}
    if not outcome.streams.items() <= {(stream, s.sha256) for stream, s in sealed.items()}:
        message = "The log or a trace was damaged on its way from the lab host."
        outcome = Outcome(state=RunState.ERROR, message=message, retry=True, steps=outcome.steps)
    recordings = [_recording(backend, file) for file in outcome.recordings]
    with backend.database.writing() as session:
        attempt = _running(session, attempt_id)
        record_sealed(session, sealed)
        attempt.steps, attempt.boot = outcome.steps or attempt.steps, outcome.boot
        attempt.metrics = [MetricRow(name=name, **dict(q)) for name, q in outcome.metrics.items()]
        attempt.artifacts += [ArtifactRow(kind="file", **dict(file)) for file in outcome.files]
        attempt.artifacts += [
            ArtifactRow(kind=each.kind, name=each.name, sha256=each.sha256, board_name=each.board)
            for each in outcome.companions
        ]
        if recordings:
            attempt.artifacts += recordings
            announce(session, "recordings")
        record_samples(session, attempt, outcome)
        retry = outcome.retry or (outcome.boards_suspect and works_elsewhere(session, attempt))
        end_attempt(session, attempt, outcome.state, outcome.message, retry=retry)
        note_attempt(session, attempt, outcome, backend.settings.health_check_period)
    for stream in sealed:
        backend.files.drop_stream(stream)


def _recording(backend: Backend, file: UploadedFile) -> ArtifactRow:
    contents = read_contents(backend, backend.blobs.path(file.sha256), file.name)
    return ArtifactRow(kind="recording", contents=contents, **dict(file))


def _check_uploaded(backend: Backend, field: str, files: Iterable[UploadedFile]) -> None:
    for position, file in enumerate(files):
        if backend.blobs.find(file.sha256) is None:
            raise BadInputError.at((field, position), "It is not here.", "Upload it first.")


def _check_boards(attempt: AttemptRow, outcome: Outcome) -> None:
    boards = [placement.board for placement in attempt.placements]
    for position, companion in enumerate(outcome.companions):
        if companion.board not in boards:
            place = "companions", position, "board"
            raise BadInputError.at(place, "The attempt has no such board.", "Name one that it has.")


def _running(session: Session, attempt_id: int) -> AttemptRow:
    attempt = require(session, AttemptRow, attempt_id)
    if attempt.state is not RunState.RUNNING:
        raise HTTPException(409, f"Attempt {attempt_id} is not running.")
    return attempt
