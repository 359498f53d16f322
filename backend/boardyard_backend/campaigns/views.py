# SPDX-License-Identifier: Apache-2.0
"""Campaigns as the API shows them."""

from collections.abc import Sequence

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from boardyard_backend.builds.views import builds_for
from boardyard_backend.campaigns.forecast import remaining_s
from boardyard_backend.campaigns.verdicts import judge
from boardyard_backend.runs.views import run_view, runs_of
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import (
    Campaign,
    CampaignDetail,
    CampaignResults,
    SummaryReport,
)
from boardyard_schemas.runs import RunState


def campaign_views(session: Session, campaigns: Sequence[CampaignRow]) -> tuple[Campaign, ...]:
    counts = {campaign.id: dict.fromkeys(RunState, 0) for campaign in campaigns}
    for campaign_id, state, count in session.execute(
        select(StageRow.campaign_id, RunRow.state, func.count())
        .join(RunRow.stage)
        .where(StageRow.campaign_id.in_(counts))
        .group_by(StageRow.campaign_id, RunRow.state)
    ):
        counts[campaign_id][state] = count
    return tuple(
        Campaign(
            id=campaign.id,
            name=campaign.spec.name,
            experiment=campaign.spec.experiment,
            owner=campaign.owner.name,
            state=campaign.state,
            paused=campaign.paused,
            run_counts=counts[campaign.id],
            created_at=campaign.created_at,
            finished_at=campaign.finished_at,
        )
        for campaign in campaigns
    )


def campaign_detail(session: Session, campaign: CampaignRow) -> CampaignDetail:
    report = campaign.report or SummaryReport()
    figures = report.summary.figures
    [view] = campaign_views(session, [campaign])
    return CampaignDetail(
        **dict(view),
        spec=campaign.spec,
        summary=figures,
        exhibits=report.summary.exhibits,
        views=report.summary.views,
        verdicts=judge(campaign.spec.expect, figures) if campaign.report else (),
        summary_error=report.error,
        remaining_s=remaining_s(session, campaign, view.run_counts[RunState.QUEUED]),
        builds=builds_for(session, campaign.id),
    )


def campaign_results(session: Session, campaign: CampaignRow) -> CampaignResults:
    runs = tuple(run_view(run) for run in session.scalars(runs_of(campaign.id)))
    return CampaignResults(**dict(campaign_detail(session, campaign)), runs=runs)
