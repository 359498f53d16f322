# SPDX-License-Identifier: Apache-2.0
"""Reservations as the API shows them."""

from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import all_boards, why_stilled
from boardyard_backend.reservations.queue import pending_action, waiting_reservations
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.room import Room
from boardyard_schemas.reservations import Reservation


def reservation_view(session: Session, reservation: ReservationRow, room: Room) -> Reservation:
    message = reservation.ending
    if reservation.state == "waiting":
        message = room.why_too_full() or _why_it_waits(session, reservation)
    return Reservation(
        id=reservation.id,
        board=reservation.board_name,
        owner=reservation.owner.name,
        minutes=reservation.minutes,
        state=reservation.state,
        message=message,
        created_at=reservation.created_at,
        started_at=reservation.started_at,
        ends_at=reservation.ends_at,
        powered=reservation.powered,
        pending=pending_action(reservation),
        steps=reservation.steps,
    )


def _why_it_waits(session: Session, reservation: ReservationRow) -> str:
    name = reservation.board_name
    if not (boards := all_boards(session, name)):
        return f"{name} has left its host's inventory."
    ahead = [
        other.owner.name
        for other in waiting_reservations(session)
        if other.board_name == name and other.id < reservation.id
    ]
    if ahead:
        return f"Ahead of it: {', '.join(ahead)}."
    stilled = why_stilled(session, boards[0].host) if boards[0].virtual else None
    return boards[0].reason or stilled or "It is next, once the board is free and clean."
