# SPDX-License-Identifier: Apache-2.0
"""An attempt's life: opened with its leases, ended with a state, settled when the host is clean."""

from datetime import datetime

from sqlalchemy.orm import Session

from boardyard_backend.campaigns.progress import note_progress
from boardyard_backend.context import Backend
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, BoardRow, LeaseRow, RunRow
from boardyard_schemas.runs import Placement, RunState


def open_attempt(
    session: Session, run: RunRow, host: str, boards: dict[str, BoardRow], expires_at: datetime
) -> None:
    placements = tuple(
        Placement(
            role=role,
            board=board.name,
            kind=board.kind,
            virtual=board.virtual,
            image_id=run.stage.roles[role].image.id,
            image_name=run.stage.roles[role].image.name,
        )
        for role, board in boards.items()
    )
    traces = [
        ArtifactRow(kind="trace", name=f"{name}.trace", board_name=name, series_from_ns=0)
        for name in (board.name for board in boards.values() if board.power_origin)
    ]
    attempt = AttemptRow(
        number=len(run.attempts) + 1,
        host_name=host,
        placements=placements,
        expires_at=expires_at,
        leases=[LeaseRow(role=role, board_name=board.name) for role, board in boards.items()],
        artifacts=[ArtifactRow(kind="log", name="log.jsonl"), *traces],
    )
    run.attempts.append(attempt)
    run.state = RunState.RUNNING
    note_run(session, run)


def end_attempt(
    session: Session,
    attempt: AttemptRow,
    state: RunState,
    message: str | None,
    *,
    retry: bool = False,
) -> None:
    """Ends the attempt, and its run unless that is retried. The leases last until it settles."""
    attempt.state, attempt.message, attempt.finished_at = state, message, now()
    attempt.steps = tuple(
        step.model_copy(update={"state": "failed"}) if step.state == "running" else step
        for step in attempt.steps
    )
    run = attempt.run
    tries = attempt.number - run.earlier_attempts
    run.state = state
    if state is RunState.ERROR and run.cancelled:
        run.state = RunState.CANCELLED
    elif state is RunState.ERROR and retry and tries <= run.stage.campaign.spec.retries:
        run.state = RunState.QUEUED
    note_run(session, run)


def settle_attempt(backend: Backend, attempt_id: int, host: str) -> None:
    """Frees the boards, on the agent's word that the attempt's processes are dead."""
    with backend.database.reading() as session:
        attempt = session.get(AttemptRow, attempt_id)
        if attempt is None or attempt.host_name != host or not attempt.state.ended:
            return
        hashes = seal_streams(backend, attempt)
    with backend.database.writing() as session:
        attempt = session.get_one(AttemptRow, attempt_id)
        record_sealed(attempt, hashes)
        attempt.settled = True
        for lease in attempt.leases:
            lease.released_at = lease.released_at or now()
        announce_run(session, attempt.run)
    for artifact in attempt.artifacts:
        backend.files.drop_stream(artifact.id)


def seal_streams(backend: Backend, attempt: AttemptRow) -> dict[int, str]:
    """Hashing takes time, so this runs before the transaction that records it."""
    return {a.id: backend.files.seal(a) for a in attempt.artifacts if a.sha256 is None}


def record_sealed(attempt: AttemptRow, hashes: dict[int, str]) -> None:
    for artifact in attempt.artifacts:
        artifact.sha256 = artifact.sha256 or hashes[artifact.id]


def note_run(session: Session, run: RunRow) -> None:
    note_progress(session, run.stage.campaign)
    announce_run(session, run)


def announce_run(session: Session, run: RunRow) -> None:
    announce(session, "runs", run.id)
    announce(session, "campaigns", run.stage.campaign_id)
    announce(session, "boards")
    announce(session, "traces")
