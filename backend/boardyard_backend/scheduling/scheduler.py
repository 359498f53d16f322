# SPDX-License-Identifier: Apache-2.0
"""Leases boards to waiting runs, and takes back leases that lapse."""

from datetime import datetime, timedelta
from functools import cache, partial

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from boardyard_backend.catalog.experiments import hosts_that_run
from boardyard_backend.context import Backend
from boardyard_backend.runs.attempts import end_attempt, open_attempt
from boardyard_backend.scheduling.broker import Broker
from boardyard_backend.scheduling.holds import hold_group, roles_within, waiting_holds
from boardyard_backend.scheduling.pool import Place, Pool
from boardyard_backend.scheduling.turns import take_turns
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import AttemptRow, CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.dispatch import RUN_ATTEMPT_TASK, SUMMARIZE_TASK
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
            pool = cache(partial(Pool, session))  # loaded only if something waits
            take_turns(session, lambda stage: self._start_run(session, pool(), stage))
            wake_ups = [*_unclaimed_attempts(session), *_unsummarized_campaigns(session)]
        for wake_up in wake_ups:
            self._broker.wake(*wake_up)

    def _start_run(self, session: Session, pool: Pool, stage: StageRow) -> bool:
        if stage.roles and not pool.free:
            return False
        holds = waiting_holds(session, stage)
        for held_to in holds:
            if place := _find_place(session, pool, stage, held_to):
                queued = select(RunRow).filter_by(
                    stage=stage, state=RunState.QUEUED, held_to=held_to
                )
                run = session.scalars(queued.order_by(RunRow.id).limit(1)).one()
                open_attempt(session, run, *place, now() + self._lease)
                if place.boards:
                    hold_group(session, run, place.boards)
                pool.take(place)
                return True
        # Or runs that need one board would take each as it came free, for ever.
        if holds and (later := pool.place_later(stage.experiment, roles_within(stage, holds[0]))):
            pool.take(later)
        return False


def _find_place(session: Session, pool: Pool, stage: StageRow, held_to: str | None) -> Place | None:
    if stage.roles:
        return pool.place_now(stage.experiment, roles_within(stage, held_to))
    hosts = (h for h in pool.hosts(stage.experiment) if not _has_boardless_attempt(session, h))
    return next((Place(host, {}) for host in hosts), None)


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
    for attempt in session.scalars(unclaimed.where(_due(AttemptRow.announced_at))).all():
        attempt.announced_at = now()
        wake_ups.append((attempt.host_name, RUN_ATTEMPT_TASK, attempt.id))
    return wake_ups


def _unsummarized_campaigns(session: Session) -> list[WakeUp]:
    wake_ups = []
    waiting = select(CampaignRow).filter_by(state=CampaignState.SUMMARIZING)
    for campaign in session.scalars(waiting.where(_due(CampaignRow.summary_asked_at))).all():
        hosts = [host for host in hosts_that_run(session, campaign.spec.experiment) if host.online]
        if hosts:
            campaign.summary_asked_at = now()
            wake_ups.append((hosts[0].name, SUMMARIZE_TASK, campaign.id))
    return wake_ups


def _due(woken_at: InstrumentedAttribute[datetime | None]) -> ColumnElement[bool]:
    return woken_at.is_(None) | (woken_at < now() - WAKE_AGAIN_AFTER)
