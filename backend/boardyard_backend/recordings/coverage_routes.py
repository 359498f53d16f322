# SPDX-License-Identifier: Apache-2.0
"""Which requests the templates of a record campaign cover."""

from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from fastapi import APIRouter, HTTPException, Query
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.catalog.experiments import experiments_by_name
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.recordings.of_campaigns import replayable_recordings, system_of
from boardyard_backend.store.tables import CampaignRow, RunRow, StageRow
from boardyard_schemas.names import Id
from boardyard_schemas.recordings.coverage.models import (
    CellRun,
    Coverage,
    RequestCoverage,
    TemplateLink,
)
from boardyard_schemas.recordings.errors import DamageError

if TYPE_CHECKING:
    from boardyard_schemas.recordings.coverage.plan import Plan
    from boardyard_schemas.recordings.coverage.scope import Scope

router = APIRouter(
    prefix="/campaigns/{campaign_id}/coverage", tags=["recordings"], dependencies=PEOPLE_ONLY
)


@router.get("")
def get_coverage(campaign_id: Id, session: Reading, backend: TheBackend) -> Coverage:
    """Of the templates that would go into an image."""
    campaign = require(session, CampaignRow, campaign_id)
    if not (scopes := _scopes(session, backend, campaign)):
        return Coverage(groups=[])
    from boardyard_schemas.recordings.coverage.grid import coverage_of

    return coverage_of(scopes, _plan(session, campaign))


@router.get("/request")
def get_request_coverage(
    campaign_id: Id,
    text: Annotated[str, Query(max_length=500, description="Such as write=0 blocks=8 sector=64")],
    session: Reading,
    backend: TheBackend,
) -> RequestCoverage:
    from boardyard_schemas.recordings.coverage.asking import ask

    campaign = require(session, CampaignRow, campaign_id)
    return ask(text, _scopes(session, backend, campaign), _plan(session, campaign))


def _scopes(session: Session, backend: Backend, campaign: CampaignRow) -> list["Scope"]:
    rows = sorted(replayable_recordings(session, campaign.id), key=lambda row: row.name)
    templates = (row for row in rows if system_of(row) == "driverlet")
    return [_scope(backend.files.path(row), row.id, row.name) for row in templates]


@lru_cache(maxsize=4096)
def _scope(path: Path, artifact_id: int, name: str) -> "Scope":
    from boardyard_schemas.recordings.coverage.scope import Scope
    from boardyard_schemas.recordings.reader import Recording

    try:
        return Scope.of(Recording.open(path, name), TemplateLink(name=name, id=artifact_id))
    except DamageError as error:
        raise HTTPException(409, str(error)) from error
    except FileNotFoundError as error:
        raise HTTPException(409, f"The file of {name} is missing from the lab.") from error


def _plan(session: Session, campaign: CampaignRow) -> "Plan":
    from boardyard_schemas.recordings.coverage.plan import Plan

    spec = campaign.spec
    experiment = experiments_by_name(session).get(spec.experiment)
    schemas = experiment.params_schema.get("properties") if experiment else None
    runs = select(RunRow.id, RunRow.state, RunRow.params).join(StageRow)
    rows = session.execute(runs.where(StageRow.campaign_id == campaign.id).order_by(RunRow.id))
    return Plan(
        schemas=schemas if isinstance(schemas, dict) else {},
        given=spec.params,
        swept=spec.swept,
        runs=[(CellRun(id=run_id, state=state), params) for run_id, state, params in rows],
    )
