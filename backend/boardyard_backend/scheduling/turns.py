# SPDX-License-Identifier: Apache-2.0
"""Whose run goes next: by priority, then by user, then among that user's campaigns."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from datetime import UTC, datetime

from sqlalchemy import func, select
from sqlalchemy.orm import Session, contains_eager

from boardyard_backend.store.columns import now
from boardyard_backend.store.tables import (
    AttemptRow,
    CampaignRow,
    LeaseRow,
    RunRow,
    SeatRow,
    StageRow,
)
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.runs import RunState

_PRIORITIES = ("high", "normal", "low")
_NEVER = datetime.min.replace(tzinfo=UTC)


def take_turns(session: Session, start_run: Callable[[StageRow], bool]) -> bool:
    """Offers each waiting stage one run at a time, until none can start another.

    Says whether any stage waited.
    """
    if not (stages := waiting_stages(session)):
        return False
    shares = _Shares(session, stages)
    for priority in _PRIORITIES:
        queues: dict[int, deque[StageRow]] = {}
        for stage in sorted(stages, key=shares.of_campaign):
            if stage.campaign.spec.priority == priority:
                queues.setdefault(stage.campaign.owner_id, deque()).append(stage)
        while queues:
            owner = min(queues, key=shares.of_owner)
            stage = queues[owner].popleft()
            if start_run(stage):
                shares.add(stage, len(stage.roles))
                queues[owner].append(stage)
            elif not queues[owner]:
                del queues[owner]
    return True


def stages_ahead(session: Session, stage: StageRow) -> list[StageRow]:
    """Those whose turn would come before this one's, if it gave up one run's boards now."""
    if not (others := [other for other in waiting_stages(session) if other is not stage]):
        return []
    shares = _Shares(session, [stage, *others])
    shares.add(stage, -len(stage.roles))

    def rank(stage: StageRow) -> tuple[int, tuple[int, datetime], tuple[int, datetime]]:
        owner = stage.campaign.owner_id
        return priority_rank(stage), shares.of_owner(owner), shares.of_campaign(stage)

    return [other for other in others if rank(other) < rank(stage)]


def priority_rank(stage: StageRow) -> int:
    """The lowest goes first."""
    return _PRIORITIES.index(stage.campaign.spec.priority)


class _Shares:
    """The least goes first: who holds the fewest boards, and then who has waited longest."""

    def __init__(self, session: Session, stages: Iterable[StageRow]) -> None:
        owners = select(LeaseRow.owner_id).join(SeatRow).where(SeatRow.released_at.is_(None))
        self._owners_boards = Counter(session.scalars(owners))
        running = select(RunRow.stage_id).join(AttemptRow).join(LeaseRow)
        running = running.where(LeaseRow.settled.is_(False), AttemptRow.finished_at.is_(None))
        self._stages_runs = Counter(session.scalars(running))
        self._served_at = _last_served(session, {stage.campaign.owner_id for stage in stages})

    def of_owner(self, owner: int) -> tuple[int, datetime]:
        return self._owners_boards[owner], self._served_at[owner]

    def of_campaign(self, stage: StageRow) -> tuple[int, datetime]:
        # A new campaign joins the back of the line, or a stream of them would starve the rest.
        return self._stages_runs[stage.id], stage.campaign.served_at or stage.campaign.created_at

    def add(self, stage: StageRow, boards: int) -> None:
        self._owners_boards[stage.campaign.owner_id] += boards
        self._served_at[stage.campaign.owner_id] = now()


def waiting_stages(session: Session) -> list[StageRow]:
    queued = select(RunRow.id).where(
        RunRow.stage_id == StageRow.id, RunRow.state == RunState.QUEUED
    )
    stages = session.scalars(
        select(StageRow)
        .join(CampaignRow)
        .where(CampaignRow.state.in_([CampaignState.QUEUED, CampaignState.RUNNING]))
        .where(~CampaignRow.paused, queued.exists())
        .options(contains_eager(StageRow.campaign))
        .order_by(StageRow.id)
    )
    return [stage for stage in stages if all(plan.is_ready for plan in stage.roles.values())]


def _last_served(session: Session, owners: Iterable[int]) -> dict[int, datetime]:
    latest = select(func.max(CampaignRow.served_at))
    return {
        owner: session.scalar(latest.where(CampaignRow.owner_id == owner)) or _NEVER
        for owner in owners
    }
