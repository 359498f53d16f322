# SPDX-License-Identifier: Apache-2.0
"""The research systems that lab hosts bring, with this lab's latest results."""

from collections.abc import Iterator

from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.catalog.experiments import catalogs, experiments_by_name, templates_by_name
from boardyard_backend.context import Reading
from boardyard_backend.store.columns import text_at
from boardyard_backend.store.tables import CampaignRow
from boardyard_schemas.campaigns.spec import CampaignSpec, Params
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.experiments import ExperimentInfo
from boardyard_schemas.systems import LatestResult, System, SystemInfo

router = APIRouter(tags=["catalog"], dependencies=PEOPLE_ONLY)

_LOOKED_AT = 50


@router.get("/systems")
def list_systems(session: Reading) -> list[System]:
    infos = {info.name: info for catalog in catalogs(session) for info in catalog.systems}
    templates, experiments = templates_by_name(session), experiments_by_name(session)

    def results(info: SystemInfo) -> Iterator[tuple[str, LatestResult]]:
        for claim in info.claims:
            template = templates.get(claim.campaign or info.campaign)
            experiment = experiments.get(template.experiment) if template else None
            if template and experiment:
                latest = _latest(session, template, _defaults(experiment), claim.figure)
                if latest:
                    yield claim.figure, latest

    return [System(**dict(it), results=dict(results(it))) for _, it in sorted(infos.items())]


def _latest(
    session: Session, template: CampaignSpec, defaults: Params, figure: str
) -> LatestResult | None:
    """A failed campaign counts, or a missed bound would hide behind an older pass."""
    namesakes = select(CampaignRow).where(
        text_at(CampaignRow.spec, "name") == template.name,
        CampaignRow.state.in_((CampaignState.PASSED, CampaignState.FAILED)),
    )
    for campaign in session.scalars(namesakes.order_by(CampaignRow.id.desc()).limit(_LOOKED_AT)):
        found = campaign.report.summary.figures.get(figure) if campaign.report else None
        if found and campaign.finished_at and _asks_the_same(campaign.spec, template, defaults):
            return LatestResult(
                quantity=found,
                campaign_id=campaign.id,
                state=campaign.state,
                finished_at=campaign.finished_at,
            )
    return None


def _asks_the_same(spec: CampaignSpec, template: CampaignSpec, defaults: Params) -> bool:
    """It may be on another board. The console's form writes the defaults out."""
    keys = ("experiment", "matrix", "cases", "exclude")
    return (
        all(getattr(spec, key) == getattr(template, key) for key in keys)
        and defaults | spec.params == defaults | template.params
        and spec.repeats >= template.repeats
    )


def _defaults(experiment: ExperimentInfo) -> Params:
    fields = experiment.params_schema.get("properties")
    return {
        name: field["default"]
        for name, field in (fields.items() if isinstance(fields, dict) else ())
        if isinstance(field, dict) and "default" in field
    }
