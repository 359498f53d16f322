# SPDX-License-Identifier: Apache-2.0
"""A campaign's state follows from its runs, and at the end from its summary."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.campaigns.verdicts import judge
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState, SummaryReport
from boardyard_schemas.runs import RunState


def note_progress(session: Session, campaign: CampaignRow) -> None:
    """Call it whenever one of the campaign's runs changes state."""
    if _has_run(session, campaign, RunState.RUNNING):
        campaign.state = CampaignState.RUNNING
    elif _has_run(session, campaign, RunState.QUEUED):
        pass
    elif _has_run(session, campaign, RunState.PASSED):
        campaign.state = CampaignState.SUMMARIZING
    else:
        conclude(session, campaign, SummaryReport())  # there is nothing to summarize
    announce(session, "campaigns", campaign.id)


def conclude(session: Session, campaign: CampaignRow, report: SummaryReport) -> None:
    campaign.report, campaign.finished_at, campaign.paused = report, now(), False
    passed = (
        not _has_run(session, campaign, *(set(RunState) - {RunState.PASSED}))
        and report.error is None
        and all(verdict.holds for verdict in judge(campaign.spec.expect, report.summary.figures))
    )
    if passed:
        campaign.state = CampaignState.PASSED
    elif campaign.cancelled or not _has_run(
        session, campaign, *(set(RunState) - {RunState.CANCELLED})
    ):
        campaign.state = CampaignState.CANCELLED
    else:
        campaign.state = CampaignState.FAILED
    announce(session, "campaigns", campaign.id)
    announce(session, "reports")


def _has_run(session: Session, campaign: CampaignRow, *states: RunState) -> bool:
    runs = select(RunRow.id).join(StageRow).where(StageRow.campaign_id == campaign.id)
    return session.scalar(runs.where(RunRow.state.in_(states)).limit(1)) is not None
