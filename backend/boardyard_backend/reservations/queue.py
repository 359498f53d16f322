# SPDX-License-Identifier: Apache-2.0
"""A reservation's way from the queue to its end."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import FarmBoard
from boardyard_backend.leases.life import end_lease, power_stream, send_news
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.accounts import Role
from boardyard_schemas.reservations import Action

UNFINISHED = ReservationRow.state.in_(["waiting", "starting", "active"])


def waiting_reservations(session: Session) -> Sequence[ReservationRow]:
    waiting = select(ReservationRow).filter_by(state="waiting")
    return session.scalars(waiting.order_by(ReservationRow.id)).all()


def seat(session: Session, reservation: ReservationRow, lease: LeaseRow, board: FarmBoard) -> None:
    reservation.lease, reservation.state = lease, "starting"
    if board.power_origin:
        session.add(power_stream(lease, board.name))
    announce(session, "reservations")


def is_open(reservation: ReservationRow) -> bool:
    """Whether its owner may drive the board. That ends on the second, not at the next pass."""
    return reservation.state == "active" and _why_over(reservation) is None


def pending_action(reservation: ReservationRow) -> Action | None:
    command = reservation.command
    pending = command and command.number > reservation.commands_done and is_open(reservation)
    return command.action if command and pending else None


def end_reservation(session: Session, reservation: ReservationRow, ending: str) -> None:
    """Its process powers the board off and ends the lease, which lapses if it does not."""
    if reservation.state == "ended":
        return
    reservation.state, reservation.ending, reservation.powered = "ended", ending, None
    reservation.ends_at = min(now(), reservation.ends_at or now())
    if lease := reservation.lease:
        (send_news if lease.claimant else end_lease)(session, lease)
    announce(session, "reservations")


def end_overdue(session: Session) -> None:
    for reservation in session.scalars(select(ReservationRow).where(UNFINISHED)).all():
        if ending := _why_over(reservation):
            end_reservation(session, reservation, ending)


def _why_over(reservation: ReservationRow) -> str | None:
    if reservation.owner.disabled or reservation.owner.role is Role.VIEWER:
        return "Its owner may no longer use boards."
    return "Its time was up." if reservation.ends_at and reservation.ends_at <= now() else None
