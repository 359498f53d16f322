# SPDX-License-Identifier: Apache-2.0
"""The work of a lease for runs: one attempt at a time."""

from functools import cached_property

from sqlalchemy import bindparam, select, update
from sqlalchemy.orm import Session

from boardyard_backend.runs.attempts import begin_attempt, end_attempt, latest_attempt
from boardyard_backend.runs.boots import shares_boards, start_after, warm_ups_after
from boardyard_backend.store.database import announce_progress
from boardyard_backend.store.tables import AttemptRow, LeaseRow, RunRow, StageRow
from boardyard_schemas.dispatch import AssignedBoard, Assignment, Claim, Heartbeat, HeartbeatReply
from boardyard_schemas.runs import RunState

# Built once, and of columns, as a large farm asks this many times a second.
_RUNNING = (
    select(AttemptRow.run_id, RunRow.cancelled, StageRow.campaign_id)
    .select_from(AttemptRow)
    .join(RunRow)
    .join(StageRow)
    .where(AttemptRow.id == bindparam("attempt"), AttemptRow.lease_id == bindparam("lease"))
    .where(AttemptRow.finished_at.is_(None))
)


class RunWork:
    keeps_lease = True

    def __init__(self, session: Session, lease: LeaseRow) -> None:
        self._session = session
        self._lease = lease

    @cached_property
    def _attempt(self) -> AttemptRow:
        return latest_attempt(self._session, self._lease)

    def begin(self, claim: Claim) -> Assignment:
        if self._attempt.state is RunState.QUEUED:
            begin_attempt(self._session, self._attempt, claim.software)
        return assignment_of(self._session, self._attempt)

    def hear(self, heartbeat: Heartbeat) -> HeartbeatReply:
        ids = {"attempt": heartbeat.attempt_id, "lease": self._lease.id}
        if (running := self._session.execute(_RUNNING, ids).first()) is None:
            return HeartbeatReply()  # it was sent between two attempts
        if heartbeat.steps is not None:
            attempt = update(AttemptRow).filter_by(id=heartbeat.attempt_id)
            self._session.execute(attempt.values(steps=heartbeat.steps))
            announce_progress(self._session, "runs", running.run_id)
            announce_progress(self._session, "campaigns", running.campaign_id)
        return HeartbeatReply(cancel=running.cancelled)

    def abandon(self, cause: str) -> None:
        if not self._attempt.state.ended:
            end_attempt(self._session, self._attempt, RunState.ERROR, cause, retry=True)


def assignment_of(session: Session, attempt: AttemptRow) -> Assignment:
    run, stage = attempt.run, attempt.run.stage
    spec = stage.campaign.spec
    earlier = (
        select(AttemptRow).filter_by(lease_id=attempt.lease_id).where(AttemptRow.id < attempt.id)
    )
    previous = session.scalar(earlier.order_by(AttemptRow.id.desc()).limit(1))
    traces = {a.board_name: a.id for a in attempt.artifacts if a.kind == "trace"}
    boards = (
        AssignedBoard(
            role=placement.role,
            name=placement.board,
            image=stage.roles[placement.role].image_for(placement.kind),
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
        timeout_s=spec.timeout_s,
        idle_phase=spec.idle_phase,
        start=start_after(previous, run),
        may_be_followed=bool(attempt.placements) and shares_boards(spec),
        warm_ups=warm_ups_after(previous, run),
        cool_down_s=spec.cool_down_s,
        cool_down_until=spec.cool_down_until,
    )
