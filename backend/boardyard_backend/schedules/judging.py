# SPDX-License-Identifier: Apache-2.0
"""What becomes of a firing when its campaign ends."""

from collections.abc import Iterator
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.campaigns.views import campaign_detail
from boardyard_backend.schedules.alerts import flag
from boardyard_backend.schedules.comparing import History, compare, describe
from boardyard_backend.store.database import announce
from boardyard_backend.store.schedule_tables import FiringRow
from boardyard_backend.store.tables import CampaignRow
from boardyard_schemas.campaigns.status import CampaignDetail, CampaignState
from boardyard_schemas.runs import RunState

_LOOK_BACK = 200
"""Firings; more than a median takes, as some may be of other units or origins."""

UNJUDGED = (
    select(FiringRow)
    .filter_by(state="launched")
    .join(CampaignRow)
    .where(CampaignRow.finished_at.is_not(None))
    .order_by(FiringRow.id)
)


def judge_firing(session: Session, firing: FiringRow, at: datetime) -> None:
    assert firing.campaign
    campaign = campaign_detail(session, firing.campaign)
    if campaign.state is CampaignState.CANCELLED:
        firing.state = "cancelled"
    elif campaign.state is CampaignState.FAILED:
        flag(session, firing, "failed", list(_failures(campaign)), at)
    else:
        firing.checks = compare(firing.schedule.rules, campaign.summary, _history(session, firing))
        if reasons := [describe(check) for check in firing.checks if check.flagged]:
            flag(session, firing, "regressed", reasons, at)
        else:
            firing.state = "passed"
    announce(session, "schedules", firing.schedule_id)


def _history(session: Session, firing: FiringRow) -> History:
    good = select(FiringRow.checks).filter_by(schedule_id=firing.schedule_id)
    good = good.where(FiringRow.id < firing.id, FiringRow.state.in_(("passed", "accepted")))
    newest = session.scalars(good.order_by(FiringRow.id.desc()).limit(_LOOK_BACK))
    return [{check.figure: check for check in checks} for checks in newest]


def _failures(campaign: CampaignDetail) -> Iterator[str]:
    yield from filter(None, (build.shortfall for build in campaign.builds))
    total = sum(campaign.run_counts.values())
    for state, count in campaign.run_counts.items():
        if count and state is not RunState.PASSED:
            yield f"{count} of {total} {'run' if total == 1 else 'runs'} ended {state}."
    if campaign.summary_error:
        yield f"The summary failed: {campaign.summary_error}"
    for verdict in campaign.verdicts:
        if not verdict.holds:
            fault = f"is not {verdict.requirement}" if verdict.actual else "is missing"
            yield f"{verdict.figure} {fault}."
