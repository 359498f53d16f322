# SPDX-License-Identifier: Apache-2.0
"""Health checks, quarantine and maintenance, for people."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import ADMINS_ONLY, PEOPLE_ONLY, Person, is_admin
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.farm.views import require_board
from boardyard_backend.health.checks import end_check, queue_check, unfinished_check
from boardyard_backend.health.standing import release
from boardyard_backend.paging import Limit
from boardyard_backend.store.board_tables import CheckRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import BoardRow
from boardyard_schemas.experiments import HOST_KIND
from boardyard_schemas.health import HealthCheck, Maintenance, NewCheck
from boardyard_schemas.names import Name

router = APIRouter(prefix="/boards/{name}", tags=["farm"], dependencies=PEOPLE_ONLY)


@router.get("/checks")
def list_checks(name: Name, session: Reading, limit: Limit = 10) -> list[HealthCheck]:
    """Newest first."""
    checks = select(CheckRow).filter_by(board=_row(session, name)).order_by(CheckRow.id.desc())
    return [_view(check) for check in session.scalars(checks.limit(limit))]


@router.post("/checks", status_code=201)
def check_board(name: Name, new: NewCheck, caller: Person, backend: TheBackend) -> HealthCheck:
    """It goes before waiting runs, and overwrites the board's disk."""
    with backend.database.writing() as session:
        board = _row(session, name)
        if board.kind == HOST_KIND:
            no_parts = "is the lab host's own CPU, with no switch, console or disk to check"
            raise HTTPException(409, f"{name} {no_parts}. Run 'boardyard boards check' there.")
        # With a broken image, anyone could take a sound board out of service.
        if (new.image or board.maintenance) and not is_admin(caller):
            raise HTTPException(403, "Only an admin can choose the image, or check in maintenance.")
        if unfinished_check(session, name):
            raise HTTPException(409, f"A check of {name} is already waiting or under way.")
        check = queue_check(session, board, f"{caller.user.name} asked for it.", new.image)
        session.flush()
        return _view(check)


@router.put("/maintenance", status_code=204, dependencies=ADMINS_ONLY)
def begin_maintenance(name: Name, why: Maintenance, request: Request, backend: TheBackend) -> None:
    """What holds the board now finishes. After that, only admins can lease or check it."""
    note_detail(request, why.reason)
    with backend.database.writing() as session:
        _row(session, name).maintenance = why.reason
        if (check := unfinished_check(session, name)) and check.lease is None:
            end_check(session, check, "inconclusive", "The board went into maintenance first.")
        announce(session, "boards")


@router.delete("/maintenance", status_code=204, dependencies=ADMINS_ONLY)
def end_maintenance(name: Name, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        _row(session, name).maintenance = None
        announce(session, "boards")


@router.delete("/quarantine", status_code=204, dependencies=ADMINS_ONLY)
def end_quarantine(name: Name, backend: TheBackend) -> None:
    """Without waiting for a health check to pass."""
    with backend.database.writing() as session:
        release(session, _row(session, name), backend.settings.health_check_period)


def _row(session: Session, name: str) -> BoardRow:
    return session.get_one(BoardRow, require_board(session, name).name)


def _view(check: CheckRow) -> HealthCheck:
    return HealthCheck(
        id=check.id,
        board=check.board_name,
        cause=check.cause,
        image_name=check.image.name,
        state=check.state,
        message=check.message,
        findings=check.findings,
        created_at=check.created_at,
        finished_at=check.finished_at,
    )
