# SPDX-License-Identifier: Apache-2.0
"""Reservations, for people."""

from datetime import timedelta

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner, is_admin
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.catalog.images import resolve_image
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.farm.views import require_board
from boardyard_backend.leases.life import send_news
from boardyard_backend.paging import Limit
from boardyard_backend.reservations.queue import (
    UNFINISHED,
    end_reservation,
    is_open,
    pending_action,
    waiting_reservations,
)
from boardyard_backend.reservations.views import reservation_view
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.board_tables import ReservationRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_schemas.dispatch import Command
from boardyard_schemas.names import Id, Name
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.reservations import MAX_MINUTES, Duration, NewCommand, Reservation

router = APIRouter(tags=["reservations"], dependencies=PEOPLE_ONLY)


@router.get("/boards/{name}/reservations")
def list_reservations(
    name: Name, session: Reading, backend: TheBackend, limit: Limit = 10
) -> list[Reservation]:
    """All that are unfinished, in their order, and then the last `limit` that have ended."""
    its = select(ReservationRow).filter_by(board_name=require_board(session, name).name)
    unfinished = its.where(UNFINISHED).order_by(
        ReservationRow.lease_id.is_(None), ReservationRow.id
    )
    ended = its.filter_by(state="ended").order_by(ReservationRow.id.desc()).limit(limit)
    rows = [*session.scalars(unfinished), *session.scalars(ended)]
    return [reservation_view(session, row, backend.room) for row in rows]


@router.post("/boards/{name}/reservations", status_code=201)
def reserve_board(name: Name, time: Duration, caller: Person, backend: TheBackend) -> Reservation:
    """It gets the board before any waiting run, and its minutes count from then."""
    with backend.database.writing() as session:
        board = require_board(session, name)
        if board.is_host:
            raise HTTPException(
                409, f"{name} is the lab host's own CPU, which only runs can lease."
            )
        if not (board.in_service or is_admin(caller)):
            raise HTTPException(409, f"Only an admin can lease {name} now. {board.reason}")
        own = select(ReservationRow).filter_by(board_name=name, owner_id=caller.user_id)
        if session.scalar(own.where(UNFINISHED)):
            raise HTTPException(409, f"You already hold {name}, or wait for it.")
        reservation = ReservationRow(board_name=name, owner_id=caller.user_id, minutes=time.minutes)
        session.add(reservation)
        session.flush()
        announce(session, "reservations")
        return reservation_view(session, reservation, backend.room)


@router.get("/reservations/{reservation_id}")
def get_reservation(reservation_id: Id, session: Reading, backend: TheBackend) -> Reservation:
    return reservation_view(session, require(session, ReservationRow, reservation_id), backend.room)


@router.post("/reservations/{reservation_id}/commands", status_code=204)
def command_board(
    reservation_id: Id, new: NewCommand, caller: Person, request: Request, backend: TheBackend
) -> None:
    """Returns at once. The reservation's `pending` and `steps` show how it goes."""
    note_detail(request, f"{new.action} {new.image or ''}".strip())
    with backend.database.writing() as session:
        reservation = _own_and_open(session, reservation_id, caller)
        if pending := pending_action(reservation):
            raise HTTPException(409, f"The command '{pending}' is still being carried out.")
        image = resolve_image(session, new.image, ("image",)) if new.image else None
        number = reservation.commands_done + 1
        reservation.command = Command(number=number, action=new.action, image=image)
        assert reservation.lease
        send_news(session, reservation.lease)
        announce(session, "reservations")


@router.post("/reservations/{reservation_id}/extend", status_code=204)
def extend_reservation(
    reservation_id: Id, time: Duration, caller: Person, backend: TheBackend
) -> None:
    """Unless another person waits for the board."""
    with backend.database.writing() as session:
        reservation = _own_and_open(session, reservation_id, caller)
        for other in waiting_reservations(session):
            if other.board_name == reservation.board_name:
                raise HTTPException(409, f"{other.owner.name} is waiting for this board.")
        assert reservation.ends_at
        reservation.minutes += time.minutes
        reservation.ends_at += timedelta(minutes=time.minutes)
        if reservation.ends_at > now() + timedelta(minutes=MAX_MINUTES):
            message = f"A lease may end at most {MAX_MINUTES // 60} hours from now."
            raise BadInputError.at(("minutes",), message, "Ask for less.")
        announce(session, "reservations")


@router.post("/reservations/{reservation_id}/end", status_code=204)
def give_board_back(reservation_id: Id, caller: Person, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        reservation = require(session, ReservationRow, reservation_id)
        check_owner(caller, reservation.owner_id)
        end_reservation(session, reservation, f"{caller.user.name} ended it.")


def _own_and_open(session: Session, reservation_id: int, caller: TokenRow) -> ReservationRow:
    reservation = require(session, ReservationRow, reservation_id)
    if reservation.owner_id != caller.user_id:  # not even an admin, who can only end it
        raise HTTPException(403, f"This lease is {reservation.owner.name}'s.")
    if not is_open(reservation):
        raise HTTPException(409, "This lease has not begun, or has ended.")
    return reservation
