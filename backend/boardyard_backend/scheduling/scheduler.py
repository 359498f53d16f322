# SPDX-License-Identifier: Apache-2.0
"""Gives leases to people, checks, builds and runs, in that order, and takes back what lapses."""

from datetime import datetime, timedelta
from functools import cache, cached_property, partial

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import InstrumentedAttribute, Session

from boardyard_backend.builds.jobs import give_lease, unleased_builds
from boardyard_backend.builds.waits import OPEN_WAITS, follow_builds
from boardyard_backend.catalog.experiments import hosts_that_run
from boardyard_backend.context import Backend
from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.health.checks import queue_due_checks, queued_checks
from boardyard_backend.leases.life import open_lease
from boardyard_backend.leases.work import close_lease
from boardyard_backend.reservations.queue import end_overdue, seat, waiting_reservations
from boardyard_backend.runs.attempts import open_attempt
from boardyard_backend.scheduling.broker import Broker
from boardyard_backend.scheduling.holds import first_queued, hold_group, roles_within, waiting_holds
from boardyard_backend.scheduling.pool import Place, Pool
from boardyard_backend.scheduling.quiet import Quiet
from boardyard_backend.scheduling.turns import take_turns
from boardyard_backend.store.build_tables import ImageWaitRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import CampaignRow, LeaseRow, RunRow, StageRow
from boardyard_schemas.accounts import Role
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.dispatch import HOLD_LEASE_TASK, SUMMARIZE_TASK, SURVEY_FIRMWARE_TASK
from boardyard_schemas.farm import Purpose

WAKE_AGAIN_AFTER = timedelta(seconds=5)
LEASES_A_PASS = 25
"""Heartbeats and people wait while a pass lasts."""

WakeUp = tuple[str, str, int]


class Scheduler:
    def __init__(self, backend: Backend, broker: Broker) -> None:
        self._database = backend.database
        self._room = backend.room
        self._broker = broker
        self._lease = timedelta(seconds=backend.settings.lease_s)
        # Workers could not send heartbeats while the backend was down.
        self._grace_until = now() + self._lease
        self._blame_disk_until = now()

    def tick(self) -> bool:
        """Says whether it stopped short, and should be called again at once."""
        if self._room.free_bytes() < self._room.reserve_bytes:  # heartbeats may find no room
            self._blame_disk_until = now() + self._lease
        with self._database.writing() as session:
            if now() > self._grace_until:
                _expire_leases(session, disk_was_full=now() < self._blame_disk_until)
            end_overdue(session)
            queue_due_checks(session)
            follow_builds(session)
            one_pass = _Pass(session, now() + self._lease)
            if not self._room.why_too_full():
                one_pass.give_out_boards()
            wake_ups = [*_unclaimed_leases(session), *_unsummarized_campaigns(session)]
            wake_ups += _unanswered_waits(session)
        for wake_up in wake_ups:
            self._broker.wake(*wake_up)
        return one_pass.is_full


class _Pass:
    def __init__(self, session: Session, expires_at: datetime) -> None:
        self._session = session
        self._expires_at = expires_at
        self._pool = cache(partial(Pool, session))  # loaded only if something waits
        self._opened = 0

    @property
    def is_full(self) -> bool:
        return self._opened >= LEASES_A_PASS

    @cached_property
    def _quiet(self) -> Quiet:
        return Quiet(self._session, self._pool())

    def give_out_boards(self) -> None:
        for reservation in waiting_reservations(self._session):
            name, owner = reservation.board_name, reservation.owner
            if board := self._take_board(name, to_mend=owner.role is Role.ADMIN):
                lease = self._open("person", board.host, [board], owner.id)
                seat(self._session, reservation, lease, board)
        for check in queued_checks(self._session):
            if board := self._take_board(check.board_name, to_mend=True):
                check.lease = self._open("check", board.host, [board], None)
        for build in unleased_builds(self._session):
            if build.host.online and self._has_room_without_boards(build.host_name, None):
                lease = self._open("build", build.host_name, [], build.owner_id)
                give_lease(self._session, build, lease)
        if take_turns(self._session, self._start_run) and self._quiet.could_go_out_of_turn:
            take_turns(self._session, partial(self._start_run, out_of_turn=True))

    def _take_board(self, name: str, *, to_mend: bool) -> FarmBoard | None:
        if self._quiet.stills(name):
            return None
        return self._pool().take_board(name, to_mend=to_mend)

    def _start_run(self, stage: StageRow, *, out_of_turn: bool = False) -> bool:
        pool = self._pool()
        if self.is_full or (stage.roles and not pool.free):
            return False
        holds = waiting_holds(self._session, stage)
        barred = self._quiet.barred(stage, out_of_turn=out_of_turn)
        for held_to in holds:
            if found := self._run_and_place(stage, held_to, barred):
                run, place = found
                owner_id = stage.campaign.owner_id
                lease = self._open("runs", place.host, list(place.boards.values()), owner_id)
                open_attempt(self._session, run, lease, place.boards)
                hold_group(self._session, run, place.boards)
                pool.take(place)
                return True
        # Or runs that need one board would take each as it came free, for ever.
        needs = roles_within(stage, holds[0]) if holds else {}
        if len(needs) > 1 and (later := pool.place_later(stage.experiment, needs)):
            pool.take(later, but=barred)
        return False

    def _run_and_place(
        self, stage: StageRow, held_to: str | None, barred: set[str]
    ) -> tuple[RunRow, Place] | None:
        pool, wanted = self._pool(), (stage.experiment, roles_within(stage, held_to))
        place = pool.place_now(*wanted, barred) if stage.roles else self._boardless_place(stage)
        if place is None or not (run := first_queued(self._session, stage, held_to=held_to)):
            return None
        # A broken board is the first to be free again, and would use up a run's retries.
        avoided = set((run.avoids or "").split(","))
        if not (place.names & avoided and pool.place_later(*wanted, avoided)):
            return run, place
        if elsewhere := pool.place_now(*wanted, avoided | barred):
            return run, elsewhere
        other = first_queued(self._session, stage, held_to=held_to, avoids=None)
        return (other, place) if other else None

    def _boardless_place(self, stage: StageRow) -> Place | None:
        hosts = self._pool().hosts(stage.experiment)
        return next((Place(h, {}) for h in hosts if self._has_room_without_boards(h, stage)), None)

    def _has_room_without_boards(self, host: str, stage: StageRow | None) -> bool:
        """A host takes one build or boardless run at a time, as no board limits them."""
        boardless = select(LeaseRow.id).filter_by(settled=False, host_name=host)
        busy = self._session.scalar(boardless.where(~LeaseRow.seats.any()).limit(1))
        return not (busy or self._quiet.why_no_load(host, stage))

    def _open(
        self, purpose: Purpose, host: str, boards: list[FarmBoard], owner_id: int | None
    ) -> LeaseRow:
        self._opened += 1
        self._quiet.note_lease(host, boards)
        return open_lease(
            self._session, purpose, host, boards, owner_id=owner_id, expires_at=self._expires_at
        )


def _expire_leases(session: Session, *, disk_was_full: bool) -> None:
    live = select(LeaseRow).filter_by(settled=False, ended_at=None)
    for lease in session.scalars(live.where(LeaseRow.expires_at < now())).all():
        cause = f"The worker on {lease.host_name} fell silent, and its lease expired."
        if lease.claimant is None:
            cause = f"No worker on {lease.host_name} took the lease. Check the worker and Redis."
        if disk_was_full:
            cause = "Its lease expired while the lab's disk was full."
        close_lease(session, lease, cause)


def _unclaimed_leases(session: Session) -> list[WakeUp]:
    wake_ups = []
    unclaimed = select(LeaseRow).filter_by(settled=False, ended_at=None, claimant=None)
    for lease in session.scalars(unclaimed.where(_due(LeaseRow.announced_at))).all():
        lease.announced_at = now()
        wake_ups.append((lease.host_name, HOLD_LEASE_TASK, lease.id))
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


def _unanswered_waits(session: Session) -> list[WakeUp]:
    """One question a host, as its answer holds for the earlier waits too."""
    latest = {}
    unanswered = OPEN_WAITS.filter_by(build_id=None).where(_due(ImageWaitRow.asked_at))
    for wait in session.scalars(unanswered).all():
        if wait.host.online:
            wait.asked_at, latest[wait.host_name] = now(), wait.id
    return [(host, SURVEY_FIRMWARE_TASK, question) for host, question in latest.items()]


def _due(woken_at: InstrumentedAttribute[datetime | None]) -> ColumnElement[bool]:
    return woken_at.is_(None) | (woken_at < now() - WAKE_AGAIN_AFTER)
