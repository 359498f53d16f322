# SPDX-License-Identifier: Apache-2.0
"""Whose run goes next: by priority, then by user, then among that user's campaigns."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import AttemptRow, CampaignRow, LeaseRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.runs import RunState

_NEVER = datetime.min.replace(tzinfo=UTC)


def take_turns(session: Session, start_run: Callable[[StageRow], bool]) -> None:
    """Offers each waiting stage one run at a time, until none can start another.

    The next user is the one who holds the fewest boards, and then the one who has waited longest.
    """
    if not (stages := _waiting_stages(session)):
        return
    held = _boards_held(session)
    served_at = _last_served(session, {stage.campaign.owner_id for stage in stages})
    for priority in ("high", "normal", "low"):
        queues: dict[int, deque[StageRow]] = {}
        for stage in stages:
            if stage.campaign.spec.priority == priority:
                queues.setdefault(stage.campaign.owner_id, deque()).append(stage)
        while queues:
            owner = min(queues, key=lambda owner: (held[owner], served_at[owner]))
            stage = queues[owner].popleft()
            if start_run(stage):
                held[owner] += len(stage.roles)
                served_at[owner] = stage.campaign.served_at = now()
                queues[owner].append(stage)
            elif not queues[owner]:
                del queues[owner]


def _waiting_stages(session: Session) -> list[StageRow]:
    """The one that has waited longest first."""
    queued = select(RunRow.id).where(
        RunRow.stage_id == StageRow.id, RunRow.state == RunState.QUEUED
    )
    stages = session.scalars(
        select(StageRow)
        .join(CampaignRow)
        .where(CampaignRow.state.in_([CampaignState.QUEUED, CampaignState.RUNNING]))
        .where(~CampaignRow.paused, queued.exists())
        .options(contains_eager(StageRow.campaign))
    )
    # A new campaign joins the back of the line, or a stream of them would starve the rest.
    return sorted(stages, key=lambda s: (s.campaign.served_at or s.campaign.created_at, s.id))


def _boards_held(session: Session) -> Counter[int]:
    leases = select(CampaignRow.owner_id).select_from(LeaseRow).join(AttemptRow).join(RunRow)
    leases = leases.join(StageRow).join(CampaignRow).where(LeaseRow.released_at.is_(None))
    return Counter(session.scalars(leases))


def _last_served(session: Session, owners: Iterable[int]) -> dict[int, datetime]:
    latest = select(func.max(CampaignRow.served_at))
    return {
        owner: session.scalar(latest.where(CampaignRow.owner_id == owner)) or _NEVER
        for owner in owners
    }
