# SPDX-License-Identifier: Apache-2.0
"""A board's standing follows from what happens on it."""

from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import AttemptRow, BoardRow
from boardyard_schemas.dispatch import Outcome
from boardyard_schemas.runs import RunState

ERRORS_TO_QUARANTINE = 3
FIRST_RECHECK = timedelta(seconds=30)
LONGEST_RECHECK = timedelta(hours=1)


def note_attempt(
    session: Session, attempt: AttemptRow, outcome: Outcome, check_period: timedelta
) -> None:
    """Errors on the way to a board, such as a dead worker's, say nothing of it."""
    suspect = outcome.state is RunState.ERROR and outcome.boards_suspect
    if suspect and attempt.run.state is RunState.QUEUED:
        attempt.run.avoids = ",".join(placement.board for placement in attempt.placements)
    for placement in attempt.placements:
        if placement.image_id is None:  # the lab host's own CPU, which no check could release
            continue
        board = session.get_one(BoardRow, placement.board)
        if suspect:
            board.errors_in_a_row += 1
            if board.errors_in_a_row >= ERRORS_TO_QUARANTINE:
                cause = f"{board.errors_in_a_row} attempts in a row went wrong at it. The last:"
                _quarantine(session, board, f"{cause} {outcome.message}", timedelta())
        elif outcome.boot and outcome.state is not RunState.ERROR:
            note_working(session, board, placement.image_id, check_period)


def works_elsewhere(session: Session, attempt: AttemptRow) -> bool:
    """Whether its images last worked on other boards, and so are not what is at fault."""
    others = BoardRow.name.not_in([placement.board for placement in attempt.placements])
    proven = set(session.scalars(select(BoardRow.proven_image).where(others).distinct()))
    return all(
        placement.image_id in proven for placement in attempt.placements if placement.image_id
    )


def note_working(session: Session, board: BoardRow, image_id: str, period: timedelta) -> None:
    board.proven_image = image_id
    release(session, board, period)


def note_failed_check(session: Session, board: BoardRow, message: str) -> None:
    earlier_checks = max(board.errors_in_a_row - ERRORS_TO_QUARANTINE, 0)
    board.errors_in_a_row = ERRORS_TO_QUARANTINE + earlier_checks + 1
    wait = min(FIRST_RECHECK * 2 ** min(earlier_checks, 10), LONGEST_RECHECK)
    _quarantine(session, board, f"It failed a health check. {message}", wait)


def release(session: Session, board: BoardRow, check_period: timedelta) -> None:
    board.quarantine, board.errors_in_a_row = None, 0
    board.check_due_at = now() + check_period if board.proven_image else None
    announce(session, "boards")


def _quarantine(session: Session, board: BoardRow, reason: str, check_in: timedelta) -> None:
    board.quarantine = reason.partition("\n")[0]
    board.check_due_at = now() + check_in
    announce(session, "boards")
