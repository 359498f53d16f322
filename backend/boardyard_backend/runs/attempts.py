# SPDX-License-Identifier: Apache-2.0
"""An attempt's life: opened under a lease, begun by its process, and ended with a state."""

from collections.abc import Mapping

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.campaigns.progress import note_progress
from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.leases.life import power_stream
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, LeaseRow, RunRow
from boardyard_schemas.runs import Placement, RunState


def open_attempt(
    session: Session, run: RunRow, lease: LeaseRow, boards: Mapping[str, FarmBoard]
) -> AttemptRow:
    placements = tuple(_placement(run, role, board) for role, board in boards.items())
    traces = [power_stream(lease, board.name) for board in boards.values() if board.power_origin]
    attempt = AttemptRow(
        number=len(run.attempts) + 1,
        lease=lease,
        placements=placements,
        artifacts=[ArtifactRow(kind="log", name="log.jsonl", lease=lease), *traces],
    )
    run.attempts.append(attempt)
    run.state, run.avoids = RunState.RUNNING, None
    run.stage.campaign.served_at = now()
    note_run(session, run)
    announce(session, "leases", lease.id)
    return attempt


def _placement(run: RunRow, role: str, board: FarmBoard) -> Placement:
    image = run.stage.roles[role].image_for(board.kind)
    return Placement(
        role=role,
        board=board.name,
        kind=board.kind,
        virtual=board.virtual,
        image_id=image.id if image else None,
        image_name=image.name if image else None,
        cpu=board.tags.get("cpu"),
    )


def begin_attempt(session: Session, attempt: AttemptRow, software: dict[str, str]) -> None:
    attempt.state, attempt.started_at, attempt.software = RunState.RUNNING, now(), software
    announce_run(session, attempt.run)


def end_attempt(
    session: Session,
    attempt: AttemptRow,
    state: RunState,
    message: str | None,
    *,
    retry: bool = False,
) -> None:
    """Ends the attempt, and its run unless that is retried."""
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


def latest_attempt(session: Session, lease: LeaseRow) -> AttemptRow:
    newest_first = select(AttemptRow).filter_by(lease=lease).order_by(AttemptRow.id.desc())
    return session.scalars(newest_first.limit(1)).one()


def note_run(session: Session, run: RunRow) -> None:
    note_progress(session, run.stage.campaign)
    announce_run(session, run)


def announce_run(session: Session, run: RunRow) -> None:
    announce(session, "runs", run.id)
    announce(session, "campaigns", run.stage.campaign_id)
    announce(session, "boards")
    announce(session, "traces")
