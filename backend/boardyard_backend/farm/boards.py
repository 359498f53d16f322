# SPDX-License-Identifier: Apache-2.0
"""What state a board is in, and why."""

from sqlalchemy import select
from sqlalchemy.orm import Session, joinedload

from boardyard_backend.runs.views import current_step
from boardyard_backend.store.tables import AttemptRow, BoardRow, LeaseRow, RunRow
from boardyard_schemas.farm import Board, BoardState, Holder

_LISTED = select(BoardRow).where(BoardRow.host_name.is_not(None)).order_by(BoardRow.name)


def all_boards(session: Session) -> list[BoardRow]:
    return list(session.scalars(_LISTED))


def board_views(session: Session) -> list[Board]:
    attempts = joinedload(BoardRow.lease).joinedload(LeaseRow.attempt)
    held = attempts.load_only(AttemptRow.run_id, AttemptRow.state, AttemptRow.steps)
    runs = held.joinedload(AttemptRow.run).load_only(RunRow.stage_id)
    return [_view(board) for board in session.scalars(_LISTED.options(runs))]


def is_online(board: BoardRow) -> bool:
    return board.host is not None and board.host.online


def board_state(board: BoardRow) -> tuple[BoardState, str | None]:
    if not is_online(board):
        return BoardState.OFFLINE, f"The agent of host {board.host_name} is not connected."
    if board.lease:
        return BoardState.CLEANING if board.lease.attempt.state.ended else BoardState.BUSY, None
    if board.fault:
        return BoardState.OFFLINE, board.fault
    if board.locked_by:
        return BoardState.LOCKED, f"Locked in labgrid by {board.locked_by}."
    return BoardState.IDLE, None


def _view(board: BoardRow) -> Board:
    assert board.host_name
    state, reason = board_state(board)
    return Board(
        name=board.name,
        kind=board.kind,
        tags=board.tags,
        virtual=board.virtual,
        power_origin=board.power_origin,
        host=board.host_name,
        state=state,
        reason=reason,
        holder=_holder(board.lease) if board.lease else None,
    )


def _holder(lease: LeaseRow) -> Holder:
    campaign = lease.attempt.run.stage.campaign
    return Holder(
        attempt_id=lease.attempt_id,
        run_id=lease.attempt.run_id,
        campaign_id=campaign.id,
        campaign_name=campaign.spec.name,
        owner=campaign.owner.name,
        step=current_step(lease.attempt),
        since=lease.created_at,
    )
