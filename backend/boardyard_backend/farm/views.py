# SPDX-License-Identifier: Apache-2.0
"""Boards as the API shows them."""

from typing import Any, NamedTuple

from fastapi import HTTPException
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.farm.boards import FarmBoard, all_boards
from boardyard_backend.store.account_tables import UserRow
from boardyard_backend.store.columns import text_at
from boardyard_backend.store.tables import AttemptRow, CampaignRow, LeaseRow, RunRow, StageRow
from boardyard_schemas.farm import Board, BoardState, Holder

AWAITING_WORKER = "Waiting for the worker"

_UNSETTLED = LeaseRow.settled.is_(False)


class _Holding(NamedTuple):
    holder: Holder
    ended: bool


def require_board(session: Session, name: str) -> FarmBoard:
    if not (found := all_boards(session, name)):
        raise HTTPException(404, f"There is no board named {name}.")
    return found[0]


def board_views(session: Session, boards: list[FarmBoard]) -> list[Board]:
    holdings = _holdings(session)
    return [_view(board, holdings.get(board.lease_id or 0)) for board in boards]


def _view(board: FarmBoard, holding: _Holding | None) -> Board:
    cleaning = board.state is BoardState.BUSY and holding and holding.ended
    return Board(
        name=board.name,
        kind=board.kind,
        tags=board.tags,
        virtual=board.virtual,
        power_origin=board.power_origin,
        host=board.host,
        state=BoardState.CLEANING if cleaning else board.state,
        reason=board.reason,
        holder=holding.holder if holding else None,
        maintenance=board.maintenance,
        quarantine=board.quarantine,
    )


def _holdings(session: Session) -> dict[int, _Holding]:
    """By lease. Reads columns, as rows for each lease and run would slow a large farm's page."""
    runs = _latest_runs(session)
    facts = (LeaseRow.id, LeaseRow.purpose, LeaseRow.step, LeaseRow.created_at, LeaseRow.claimant)
    leases = select(*facts, LeaseRow.ended_at, UserRow.name).outerjoin(UserRow).where(_UNSETTLED)
    holdings = {}
    for lease_id, purpose, step, since, claimant, ended_at, owner in session.execute(leases):
        holder = Holder(
            lease_id=lease_id,
            purpose=purpose,
            owner=owner,
            step=step if claimant or ended_at else AWAITING_WORKER,
            since=since,
            **runs.get(lease_id, {}),
        )
        holdings[lease_id] = _Holding(holder, ended_at is not None)
    return holdings


def _latest_runs(session: Session) -> dict[int, dict[str, Any]]:
    latest = select(func.max(AttemptRow.id)).filter_by(lease_id=LeaseRow.id).scalar_subquery()
    attempts = (
        select(AttemptRow.lease_id, AttemptRow.id, AttemptRow.run_id, StageRow.campaign_id)
        .select_from(AttemptRow)
        .join(RunRow)
        .join(StageRow)
        .where(
            AttemptRow.id.in_(
                select(latest.correlate(LeaseRow)).select_from(LeaseRow).where(_UNSETTLED)
            )
        )
    )
    rows = session.execute(attempts).all()
    campaigns = select(CampaignRow.id, text_at(CampaignRow.spec, "name"))
    wanted = CampaignRow.id.in_({row.campaign_id for row in rows})
    names = {row[0]: row[1] for row in session.execute(campaigns.where(wanted))}
    return {
        lease_id: {
            "attempt_id": attempt_id,
            "run_id": run_id,
            "campaign_id": campaign_id,
            "campaign_name": names[campaign_id],
        }
        for lease_id, attempt_id, run_id, campaign_id in rows
    }
