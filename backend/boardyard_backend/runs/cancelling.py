# SPDX-License-Identifier: Apache-2.0
"""Cancelling runs. A running attempt hears of it in the reply to its next heartbeat."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from boardyard_backend.campaigns.progress import conclude, note_progress
from boardyard_backend.leases.life import end_lease, send_news
from boardyard_backend.runs.attempts import end_attempt, note_run
from boardyard_backend.runs.views import runs_of
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.status import CampaignState, SummaryReport
from boardyard_schemas.runs import RunState


def cancel_run(session: Session, run: RunRow) -> None:
    if run.state.ended:
        return
    run.cancelled = True
    if run.state is RunState.QUEUED:
        run.state = RunState.CANCELLED
        note_run(session, run)
    elif run.attempts[-1].state is RunState.QUEUED:
        end_attempt(session, run.attempts[-1], RunState.CANCELLED, None)
        end_lease(session, run.attempts[-1].lease)
    else:
        send_news(session, run.attempts[-1].lease)


def cancel_campaign(session: Session, campaign: CampaignRow) -> None:
    if campaign.state.ended:
        return
    campaign.cancelled = True
    if campaign.state is CampaignState.SUMMARIZING:
        conclude(session, campaign, SummaryReport(error="It was cancelled before its summary."))
        return
    stages = select(StageRow.id).filter_by(campaign_id=campaign.id)
    session.execute(
        update(RunRow)
        .where(RunRow.stage_id.in_(stages), RunRow.state == RunState.QUEUED)
        .values(state=RunState.CANCELLED, cancelled=True)
    )
    for run in session.scalars(runs_of(campaign.id).where(RunRow.state == RunState.RUNNING)).all():
        cancel_run(session, run)
    note_progress(session, campaign)
    announce(session, "runs")
