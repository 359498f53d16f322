# SPDX-License-Identifier: Apache-2.0
"""The research systems that lab hosts bring, with this lab's latest results."""

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.catalog.experiments import catalogs, templates_by_name
from boardyard_backend.context import Reading
from boardyard_backend.store.tables import CampaignRow
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.systems import LatestResult, System, SystemInfo

router = APIRouter(tags=["catalog"], dependencies=PEOPLE_ONLY)

_LOOKED_AT = 50


@router.get("/systems")
def list_systems(session: Reading) -> list[System]:
    infos = {info.name: info for catalog in catalogs(session) for info in catalog.systems}
    templates = templates_by_name(session)
    return [_with_results(session, info, templates) for _, info in sorted(infos.items())]


def _with_results(session: Session, info: SystemInfo, templates: dict[str, CampaignSpec]) -> System:
    results = {}
    for claim in info.claims:
        template = templates.get(claim.campaign or info.campaign)
        if template and (latest := _latest(session, template, claim.figure)):
            results[claim.figure] = latest
    return System(**dict(info), results=results)


def _latest(session: Session, template: CampaignSpec, figure: str) -> LatestResult | None:
    """A failed campaign counts, or a missed bound would hide behind an older pass."""
    namesakes = select(CampaignRow).where(
        CampaignRow.spec["name"].as_string() == template.name,
        CampaignRow.state.in_((CampaignState.PASSED, CampaignState.FAILED)),
    )
    for campaign in session.scalars(namesakes.order_by(CampaignRow.id.desc()).limit(_LOOKED_AT)):
        found = campaign.report.summary.figures.get(figure) if campaign.report else None
        if found and campaign.finished_at and _asks_the_same(campaign.spec, template):
            return LatestResult(
                quantity=found,
                campaign_id=campaign.id,
                state=campaign.state,
                finished_at=campaign.finished_at,
            )
    return None


def _asks_the_same(spec: CampaignSpec, template: CampaignSpec) -> bool:
    """It may be on another board. The console's form adds parameters, with their defaults."""
    keys = ("experiment", "matrix", "cases", "exclude")
    return all(getattr(spec, key) == getattr(template, key) for key in keys) and all(
        spec.params.get(name) == value for name, value in template.params.items()
    )
