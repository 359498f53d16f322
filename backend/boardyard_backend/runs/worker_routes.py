# SPDX-License-Identifier: Apache-2.0
"""Attempts, for the worker that carries them out. Every call is safe to repeat."""

from datetime import timedelta

from fastapi import APIRouter, Depends, HTTPException
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import Worker, check_host
from boardyard_backend.context import Backend, TheBackend, require
from boardyard_backend.runs.attempts import announce_run, end_attempt, record_sealed, seal_streams
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, MetricRow
from boardyard_schemas.dispatch import (
    AssignedBoard,
    Assignment,
    Claim,
    Heartbeat,
    HeartbeatReply,
    Outcome,
)
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState


def _on_callers_host(attempt_id: Id, caller: Worker, backend: TheBackend) -> None:
    with backend.database.reading() as session:
        check_host(caller, require(session, AttemptRow, attempt_id).host_name)


router = APIRouter(
    prefix="/attempts/{attempt_id}", tags=["workers"], dependencies=[Depends(_on_callers_host)]
)


@router.post("/claim")
def claim_attempt(attempt_id: Id, claim: Claim, backend: TheBackend) -> Assignment:
    """Of all the workers that were woken for an attempt, exactly one gets it."""
    with backend.database.writing() as session:
        attempt = require(session, AttemptRow, attempt_id)
        if attempt.state is RunState.QUEUED:
            attempt.state, attempt.started_at = RunState.RUNNING, now()
            attempt.claimant, attempt.software = claim.claimant, claim.software
            announce_run(session, attempt.run)
        elif attempt.state.ended or attempt.claimant != claim.claimant:
            raise HTTPException(409, f"Attempt {attempt_id} is taken or has ended.")
        _renew(attempt, backend)
        return _assignment(attempt, backend.settings.lease_s)


@router.post("/heartbeat")
def renew_lease(attempt_id: Id, heartbeat: Heartbeat, backend: TheBackend) -> HeartbeatReply:
    with backend.database.writing() as session:
        attempt = _running(session, attempt_id)
        _renew(attempt, backend)
        if attempt.steps != heartbeat.steps:
            attempt.steps = heartbeat.steps
            announce_run(session, attempt.run)
        return HeartbeatReply(cancel=attempt.run.cancelled)


@router.post("/finish", status_code=204)
def finish_attempt(attempt_id: Id, outcome: Outcome, backend: TheBackend) -> None:
    """Records the outcome, once. The streams that it names must have been sent in full."""
    for position, file in enumerate(outcome.files):
        if backend.blobs.find(file.sha256) is None:
            raise BadInputError.at(("files", position), "It is not here.", "Upload it first.")
    with backend.database.reading() as session:
        attempt = _running(session, attempt_id)
        # With no word on the streams, the agent may still hold their last bytes.
        hashes = seal_streams(backend, attempt) if outcome.streams else None
    if hashes and not outcome.streams.items() <= hashes.items():
        message = "The log or a trace was damaged on its way from the lab host."
        outcome = Outcome(state=RunState.ERROR, message=message, retry=True, steps=outcome.steps)
    with backend.database.writing() as session:
        attempt = _running(session, attempt_id)
        if hashes:
            record_sealed(attempt, hashes)
        attempt.steps = outcome.steps or attempt.steps
        attempt.metrics = [MetricRow(name=name, **dict(q)) for name, q in outcome.metrics.items()]
        attempt.artifacts += [ArtifactRow(kind="file", **dict(file)) for file in outcome.files]
        end_attempt(session, attempt, outcome.state, outcome.message, retry=outcome.retry)


def _running(session: Session, attempt_id: int) -> AttemptRow:
    attempt = require(session, AttemptRow, attempt_id)
    if attempt.state is not RunState.RUNNING:
        raise HTTPException(409, f"Attempt {attempt_id} is not running, so it holds no lease.")
    return attempt


def _renew(attempt: AttemptRow, backend: Backend) -> None:
    attempt.expires_at = now() + timedelta(seconds=backend.settings.lease_s)


def _assignment(attempt: AttemptRow, lease_s: float) -> Assignment:
    run, stage = attempt.run, attempt.run.stage
    traces = {a.board_name: a.id for a in attempt.artifacts if a.kind == "trace"}
    boards = (
        AssignedBoard(
            role=placement.role,
            name=placement.board,
            image=stage.roles[placement.role].image,
            trace_stream=traces.get(placement.board),
        )
        for placement in attempt.placements
    )
    return Assignment(
        attempt_id=attempt.id,
        run_id=run.id,
        experiment=stage.experiment,
        params=run.params,
        repeat=run.repeat,
        boards=tuple(boards),
        log_stream=next(a.id for a in attempt.artifacts if a.kind == "log"),
        timeout_s=stage.campaign.spec.timeout_s,
        idle_phase=stage.campaign.spec.idle_phase,
        lease_s=lease_s,
    )
