# SPDX-License-Identifier: Apache-2.0
"""Queues health checks: when a person asks, after a quarantine, and on boards long unused."""

from collections.abc import Sequence
from contextlib import suppress

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.catalog.images import resolve_image
from boardyard_backend.health.standing import LONGEST_RECHECK
from boardyard_backend.store.board_tables import CheckRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import BoardRow, SeatRow
from boardyard_schemas.experiments import HOST_KIND, OWN_STOCK_IMAGES, STOCK_IMAGE
from boardyard_schemas.health import CheckState
from boardyard_schemas.images import ImageContent
from boardyard_schemas.problems import BadInputError

_UNFINISHED = CheckRow.state.in_(["queued", "running"])


def queue_check(session: Session, board: BoardRow, cause: str, image: str | None) -> CheckRow:
    """Raises BadInputError if there is no image to check with."""
    content = resolve_image(session, image, ("image",)) if image else _usual_image(session, board)
    session.add(check := CheckRow(board=board, cause=cause, image=content))
    announce(session, "checks")
    return check


def end_check(session: Session, check: CheckRow, state: CheckState, message: str | None) -> None:
    check.state, check.message, check.finished_at = state, message, now()
    announce(session, "checks")


def unfinished_check(session: Session, board: str) -> CheckRow | None:
    return session.scalar(select(CheckRow).filter_by(board_name=board).where(_UNFINISHED))


def queued_checks(session: Session) -> Sequence[CheckRow]:
    return session.scalars(select(CheckRow).filter_by(state="queued", lease_id=None)).all()


def queue_due_checks(session: Session) -> None:
    """Not for a leased board, as the lease may yet show that it works."""
    leased = select(SeatRow.board_name).filter_by(released_at=None)
    being_checked = select(CheckRow.board_name).where(_UNFINISHED)
    due = select(BoardRow).filter_by(maintenance=None).where(BoardRow.check_due_at <= now())
    due = due.where(BoardRow.kind != HOST_KIND)  # it may have been of another kind before
    due = due.where(BoardRow.host_name.is_not(None), BoardRow.name.not_in(being_checked))
    for board in session.scalars(due.where(BoardRow.name.not_in(leased))).all():
        cause = "It is in quarantine." if board.quarantine else "It has long been unused."
        try:
            queue_check(session, board, cause, None)
        except BadInputError:
            board.check_due_at = now() + LONGEST_RECHECK


def _usual_image(session: Session, board: BoardRow) -> ImageContent:
    if board.proven_image:
        with suppress(BadInputError):  # it has been cleaned up
            return resolve_image(session, board.proven_image, ("image",))
    fallback = OWN_STOCK_IMAGES.get(board.kind, STOCK_IMAGE) if board.virtual else STOCK_IMAGE
    return resolve_image(session, fallback, ("image",))
