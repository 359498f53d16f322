# SPDX-License-Identifier: Apache-2.0
"""The work of a person's lease: their commands, one at a time."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.leases.life import open_streams
from boardyard_backend.reservations.queue import (
    end_overdue,
    end_reservation,
    is_open,
    pending_action,
)
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.dispatch import Claim, Heartbeat, HeartbeatReply, ReservationTask


class ReservationWork:
    def __init__(self, session: Session, lease: LeaseRow) -> None:
        self._session = session
        self._lease = lease
        self._reservation = session.scalars(select(ReservationRow).filter_by(lease=lease)).one()

    @property
    def keeps_lease(self) -> bool:
        return is_open(self._reservation)

    def begin(self, claim: Claim) -> ReservationTask:
        reservation = self._reservation
        if reservation.state == "starting":
            reservation.state, reservation.started_at = "active", now()
            reservation.ends_at = reservation.started_at + timedelta(minutes=reservation.minutes)
            announce(self._session, "reservations")
        traces = (s.id for s in open_streams(self._session, self._lease) if s.kind == "trace")
        return ReservationTask(trace_stream=next(traces, None))

    def hear(self, heartbeat: Heartbeat) -> HeartbeatReply:
        reservation = self._reservation
        if not is_open(reservation):
            return HeartbeatReply(cancel=True)
        reservation.commands_done = max(reservation.commands_done, heartbeat.commands_done)
        reservation.powered = heartbeat.powered
        if heartbeat.steps is not None:
            reservation.steps = heartbeat.steps
        if self._session.is_modified(reservation):
            announce(self._session, "reservations")
        return HeartbeatReply(command=reservation.command if pending_action(reservation) else None)

    def abandon(self, cause: str) -> None:
        end_overdue(self._session)  # its process may hear so before the scheduler's next pass
        end_reservation(self._session, self._reservation, cause)
