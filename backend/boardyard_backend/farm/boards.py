# SPDX-License-Identifier: Apache-2.0
"""What state a board is in, and why."""

from typing import NamedTuple

from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from boardyard_backend.runs.views import current_step
from boardyard_backend.store.tables import (
    AttemptRow,
    BoardRow,
    CampaignRow,
    LeaseRow,
    RunRow,
    StageRow,
)
from boardyard_schemas.farm import Board, BoardState, Holder


class _Holding(NamedTuple):
    holder: Holder
    ended: bool


def all_boards(session: Session) -> list[BoardRow]:
    listed = select(BoardRow).where(BoardRow.host_name.is_not(None)).order_by(BoardRow.name)
    return list(session.scalars(listed.options(selectinload(BoardRow.host))))


def board_views(session: Session) -> list[Board]:
    holdings = _holdings(session)
    return [_view(board, holdings.get(board.name)) for board in all_boards(session)]


def is_online(board: BoardRow) -> bool:
    return board.host is not None and board.host.online


def board_state(board: BoardRow) -> tuple[BoardState, str | None]:
    """A board that is being cleaned up counts as busy."""
    if not is_online(board):
        return BoardState.OFFLINE, f"The agent of host {board.host_name} is not connected."
    if board.lease:
        return BoardState.BUSY, None
    if board.fault:
        return BoardState.OFFLINE, board.fault
    if board.locked_by:
        return BoardState.LOCKED, f"Locked in labgrid by {board.locked_by}."
    return BoardState.IDLE, None


def _view(board: BoardRow, holding: _Holding | None) -> Board:
    assert board.host_name
    state, reason = board_state(board)
    if state is BoardState.BUSY and holding and holding.ended:
        state = BoardState.CLEANING
    return Board(
        name=board.name,
        kind=board.kind,
        tags=board.tags,
        virtual=board.virtual,
        power_origin=board.power_origin,
        host=board.host_name,
        state=state,
        reason=reason,
        holder=holding.holder if holding else None,
    )


def _holdings(session: Session) -> dict[str, _Holding]:
    """By board. Reads columns, as rows for each attempt and run would slow a large farm's page."""
    lease = (LeaseRow.board_name, LeaseRow.attempt_id, LeaseRow.created_at)
    attempt = (AttemptRow.run_id, AttemptRow.state, AttemptRow.steps)
    held = select(*lease, *attempt, StageRow.campaign_id).select_from(LeaseRow).join(AttemptRow)
    held = held.join(RunRow).join(StageRow).where(LeaseRow.released_at.is_(None))
    rows = session.execute(held).all()
    campaigns = {key: session.get_one(CampaignRow, key) for key in {r.campaign_id for r in rows}}
    holdings = {}
    for board, attempt_id, since, run_id, state, steps, campaign_id in rows:
        holder = Holder(
            attempt_id=attempt_id,
            run_id=run_id,
            campaign_id=campaign_id,
            campaign_name=campaigns[campaign_id].spec.name,
            owner=campaigns[campaign_id].owner.name,
            step=current_step(state, steps),
            since=since,
        )
        holdings[board] = _Holding(holder, state.ended)
    return holdings
