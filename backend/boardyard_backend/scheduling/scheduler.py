# SPDX-License-Identifier: Apache-2.0
"""Leases boards to waiting runs, oldest campaign first, and takes back leases that lapse."""

from datetime import datetime, timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.catalog.experiments import hosts_that_run
from boardyard_backend.context import Backend
from boardyard_backend.farm.boards import all_boards, board_state
from boardyard_backend.runs.attempts import end_attempt, open_attempt
from boardyard_backend.scheduling.broker import Broker
from boardyard_backend.scheduling.matching import match_roles
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import AttemptRow, BoardRow, CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.dispatch import RUN_ATTEMPT_TASK, SUMMARIZE_TASK
from boardyard_schemas.farm import BoardState
from boardyard_schemas.runs import RunState

WAKE_AGAIN_AFTER = timedelta(seconds=5)

WakeUp = tuple[str, str, int]


class Scheduler:
    def __init__(self, backend: Backend, broker: Broker) -> None:
        self._database = backend.database
        self._broker = broker
        self._lease = timedelta(seconds=backend.settings.lease_s)
        # Workers could not send heartbeats while the backend was down.
        self._grace_until = now() + self._lease

    def tick(self) -> None:
        with self._database.writing() as session:
            if now() > self._grace_until:
                _expire_attempts(session)
            self._start_runs(session)
            wake_ups = [*_unclaimed_attempts(session), *_unsummarized_campaigns(session)]
        for wake_up in wake_ups:
            self._broker.wake(*wake_up)

    def _start_runs(self, session: Session) -> None:
        stages = session.scalars(
            select(StageRow)
            .join(CampaignRow)
            .where(CampaignRow.state.in_([CampaignState.QUEUED, CampaignState.RUNNING]))
            .order_by(StageRow.id)
        ).all()
        if not stages:
            return
        idle = [board for board in all_boards(session) if board_state(board)[0] is BoardState.IDLE]
        for stage in stages:
            waiting = select(RunRow).filter_by(stage=stage, state=RunState.QUEUED)
            while (place := _find_place(session, stage, idle)) and (
                run := session.scalar(waiting.order_by(RunRow.id).limit(1))
            ):
                host, boards = place
                open_attempt(session, run, host, boards, now() + self._lease)
                idle = [board for board in idle if board not in boards.values()]


def _find_place(
    session: Session, stage: StageRow, idle: list[BoardRow]
) -> tuple[str, dict[str, BoardRow]] | None:
    if stage.roles and not idle:
        return None
    for host in hosts_that_run(session, stage.experiment):
        if not host.online or (not stage.roles and _has_boardless_attempt(session, host.name)):
            continue
        boards = match_roles(stage.roles, [board for board in idle if board.host is host])
        if boards is not None:
            return host.name, boards
    return None


def _has_boardless_attempt(session: Session, host: str) -> bool:
    """A host takes one such attempt at a time, as no board limits them."""
    attempts = select(AttemptRow.id).filter_by(host_name=host, settled=False)
    return session.scalar(attempts.where(~AttemptRow.leases.any()).limit(1)) is not None


def _expire_attempts(session: Session) -> None:
    overdue = select(AttemptRow).filter_by(settled=False).where(AttemptRow.expires_at < now())
    for attempt in session.scalars(overdue).all():
        if attempt.state is RunState.QUEUED:
            message = f"No worker on {attempt.host_name} took the run. Check the worker and Redis."
        elif attempt.state is RunState.RUNNING:
            message = f"The worker on {attempt.host_name} fell silent, and its lease expired."
        else:
            continue
        end_attempt(session, attempt, RunState.ERROR, message, retry=True)


def _unclaimed_attempts(session: Session) -> list[WakeUp]:
    wake_ups = []
    unclaimed = select(AttemptRow).filter_by(settled=False, state=RunState.QUEUED)
    for attempt in session.scalars(unclaimed).all():
        if _due(attempt.announced_at):
            attempt.announced_at = now()
            wake_ups.append((attempt.host_name, RUN_ATTEMPT_TASK, attempt.id))
    return wake_ups


def _unsummarized_campaigns(session: Session) -> list[WakeUp]:
    wake_ups = []
    waiting = select(CampaignRow).filter_by(state=CampaignState.SUMMARIZING)
    for campaign in session.scalars(waiting).all():
        hosts = [host for host in hosts_that_run(session, campaign.spec.experiment) if host.online]
        if hosts and _due(campaign.summary_asked_at):
            campaign.summary_asked_at = now()
            wake_ups.append((hosts[0].name, SUMMARIZE_TASK, campaign.id))
    return wake_ups


def _due(last_woken: datetime | None) -> bool:
    return last_woken is None or now() - last_woken > WAKE_AGAIN_AFTER
