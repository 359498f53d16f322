# SPDX-License-Identifier: Apache-2.0
"""Campaigns: launch, follow and export."""

from typing import Literal

from fastapi import APIRouter, HTTPException, Response
from sqlalchemy import func, select

from boardyard_backend.accounts.access import (
    ANYONE_SIGNED_IN,
    PEOPLE_ONLY,
    WORKERS_ONLY,
    Person,
    check_priority,
)
from boardyard_backend.campaigns import steering_routes
from boardyard_backend.campaigns.export import runs_csv, summary_csv
from boardyard_backend.campaigns.forecast import forecast
from boardyard_backend.campaigns.launch import launch, vet
from boardyard_backend.campaigns.progress import conclude
from boardyard_backend.campaigns.views import campaign_detail, campaign_results, campaign_views
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.paging import Limit, Offset, page_of
from boardyard_backend.runs.views import run_view, runs_of
from boardyard_backend.scheduling.waiting import WaitingReasons
from boardyard_backend.store.tables import CampaignRow, RunRow
from boardyard_schemas.campaigns.matrix import trial_of
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.campaigns.status import (
    Campaign,
    CampaignDetail,
    CampaignResults,
    CampaignState,
    CampaignText,
    Forecast,
    SummaryReport,
)
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import Run, RunState
from boardyard_schemas.yaml_files import YamlDocument

router = APIRouter(prefix="/campaigns", tags=["campaigns"])
router.include_router(steering_routes.router)


@router.get("", dependencies=PEOPLE_ONLY)
def list_campaigns(session: Reading, offset: Offset = 0, limit: Limit = 50) -> Page[Campaign]:
    """Newest first."""
    newest_first = select(CampaignRow).order_by(CampaignRow.id.desc())
    campaigns, total = page_of(session, newest_first, offset, limit)
    return Page(items=campaign_views(session, campaigns), total=total)


@router.post("", status_code=201)
def launch_campaign(
    spec: CampaignSpec, caller: Person, backend: TheBackend, trial: bool = False
) -> CampaignDetail:
    """A trial is one run of the first cell."""
    check_priority(caller, spec)
    with backend.database.reading() as session:
        roles = vet(session, backend.blobs, spec)
    spec = trial_of(spec) if trial else spec
    with backend.database.writing() as session:
        return campaign_detail(session, launch(session, spec, roles, caller.user_id))


@router.post("/forecast", dependencies=PEOPLE_ONLY)
def forecast_campaign(spec: CampaignSpec, session: Reading, backend: TheBackend) -> Forecast:
    """Checks a campaign without launching it, and says what it would take."""
    return forecast(session, backend.files, spec, vet(session, backend.blobs, spec))


@router.post("/parse", dependencies=PEOPLE_ONLY)
def parse_campaign(file: CampaignText, session: Reading, backend: TheBackend) -> CampaignSpec:
    """Reads and checks a campaign file without launching it. Problems come with their lines."""
    document = YamlDocument(file.text)
    spec = document.validate(CampaignSpec)
    try:
        vet(session, backend.blobs, spec)
    except BadInputError as error:
        raise document.locate(error.problems) from error
    return spec


@router.get("/{campaign_id}", dependencies=PEOPLE_ONLY)
def get_campaign(campaign_id: Id, session: Reading) -> CampaignDetail:
    return campaign_detail(session, require(session, CampaignRow, campaign_id))


@router.get("/{campaign_id}/runs", dependencies=PEOPLE_ONLY)
def list_runs(
    campaign_id: Id,
    session: Reading,
    backend: TheBackend,
    state: RunState | None = None,
    offset: Offset = 0,
    limit: Limit = 100,
) -> Page[Run]:
    require(session, CampaignRow, campaign_id)
    runs = runs_of(campaign_id)
    if state:
        runs = runs.where(RunRow.state == state)
    total = session.execute(runs.with_only_columns(func.count()).order_by(None)).scalar_one()
    ids = session.scalars(runs.with_only_columns(RunRow.id).offset(offset).limit(limit)).all()
    page = session.scalars(runs.where(RunRow.id.in_(ids)))  # so that only ids are sorted
    reasons = WaitingReasons(session, backend.room)
    return Page(items=tuple(run_view(run, reasons.of(run)) for run in page), total=total)


@router.get("/{campaign_id}/results.json", dependencies=ANYONE_SIGNED_IN)
def export_json(campaign_id: Id, session: Reading, response: Response) -> CampaignResults:
    response.headers.update(_attachment(campaign_id, "results.json"))
    return campaign_results(session, require(session, CampaignRow, campaign_id))


@router.get(
    "/{campaign_id}/{table}.csv",
    dependencies=PEOPLE_ONLY,
    response_class=Response,
    responses={200: {"content": {"text/csv": {}}}},
)
def export_csv(campaign_id: Id, table: Literal["runs", "summary"], session: Reading) -> Response:
    results = campaign_results(session, require(session, CampaignRow, campaign_id))
    text = runs_csv(results) if table == "runs" else summary_csv(results)
    return Response(text, media_type="text/csv", headers=_attachment(campaign_id, f"{table}.csv"))


@router.put("/{campaign_id}/summary", status_code=204, dependencies=WORKERS_ONLY)
def report_summary(campaign_id: Id, report: SummaryReport, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        campaign = require(session, CampaignRow, campaign_id)
        if campaign.state is not CampaignState.SUMMARIZING:
            raise HTTPException(409, f"Campaign {campaign_id} is not waiting for a summary.")
        conclude(session, campaign, report)


def _attachment(campaign_id: int, name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="campaign-{campaign_id}-{name}"'}
