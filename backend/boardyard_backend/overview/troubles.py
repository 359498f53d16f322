# SPDX-License-Identifier: Apache-2.0
"""What someone should look at."""

from collections.abc import Iterator
from datetime import timedelta

from sqlalchemy import func, select
from sqlalchemy.orm import Session, aliased

from boardyard_backend.campaigns.verdicts import judge
from boardyard_backend.catalog.experiments import broken_experiments
from boardyard_backend.farm.boards import all_boards
from boardyard_backend.overview import mentions
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.columns import now, text_at
from boardyard_backend.store.room import Room
from boardyard_backend.store.schedule_tables import FiringRow
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.farm import BoardState
from boardyard_schemas.overview import Mention
from boardyard_schemas.runs import RunState

_RECENT = timedelta(days=7)
_MOST_CAMPAIGNS = 10
_SETBACKS = (RunState.FAILED, RunState.INVALID, RunState.ERROR)


def troubles(session: Session, room: Room) -> Iterator[Mention]:
    """What holds up others comes first."""
    if too_full := room.why_too_full():
        yield Mention(subject="storage", key="", title="The disk is nearly full", detail=too_full)
    for kind in (_boards, _experiments, _schedules, _campaigns, _builds):
        yield from kind(session)


def _boards(session: Session) -> Iterator[Mention]:
    for board in all_boards(session):
        if board.state in (BoardState.OFFLINE, BoardState.QUARANTINED):
            yield mentions.of_board(board)


def _experiments(session: Session) -> Iterator[Mention]:
    for broken in broken_experiments(session):
        detail = mentions.facts(f"cannot be loaded on {broken.host}", broken.error.splitlines()[0])
        yield Mention(subject="experiment", key=broken.name, title=broken.name, detail=detail)


def _schedules(session: Session) -> Iterator[Mention]:
    last = select(func.max(FiringRow.id)).where(FiringRow.flagged).group_by(FiringRow.schedule_id)
    firings = select(FiringRow).where(FiringRow.id.in_(last)).order_by(FiringRow.id.desc())
    for firing in session.scalars(firings):
        why = {"detail": mentions.facts(firing.state, firing.reason), "at": firing.fired_at}
        yield mentions.of_schedule(firing.schedule).model_copy(update=why)


def _campaigns(session: Session) -> Iterator[Mention]:
    later = aliased(CampaignRow)
    tried_again = select(later.id).where(
        later.id > CampaignRow.id,
        later.owner_id == CampaignRow.owner_id,
        later.cancelled.is_(False),
        text_at(later.spec, "name") == text_at(CampaignRow.spec, "name"),
    )
    failed = select(CampaignRow).where(
        CampaignRow.state == CampaignState.FAILED,
        CampaignRow.finished_at > now() - _RECENT,
        ~tried_again.exists(),
    )
    for campaign in session.scalars(failed.order_by(CampaignRow.id.desc()).limit(_MOST_CAMPAIGNS)):
        why = mentions.facts(campaign.owner.name, _why_failed(session, campaign))
        yield mentions.of_campaign(campaign).model_copy(update={"detail": why})


def _why_failed(session: Session, campaign: CampaignRow) -> str | None:
    runs = select(RunRow).join(StageRow).where(StageRow.campaign_id == campaign.id)
    if run := session.scalar(runs.where(RunRow.state.in_(_SETBACKS)).order_by(RunRow.id).limit(1)):
        message = run.attempts[-1].message if run.attempts else None
        return f"run {run.id}, {run.state}: {message or 'it never started.'}"
    if campaign.report is None or campaign.report.error:
        return campaign.report.error if campaign.report else None
    verdicts = judge(campaign.spec.expect, campaign.report.summary.figures)
    return "; ".join(f"{v.figure} is not {v.requirement}" for v in verdicts if not v.holds)


def _builds(session: Session) -> Iterator[Mention]:
    last = select(func.max(BuildRow.id)).group_by(BuildRow.image_name)
    failed = select(BuildRow).where(
        BuildRow.id.in_(last), BuildRow.state.in_(_SETBACKS), BuildRow.finished_at > now() - _RECENT
    )
    return map(mentions.of_build, session.scalars(failed.order_by(BuildRow.id.desc())).all())
