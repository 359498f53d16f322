# SPDX-License-Identifier: Apache-2.0
"""What a campaign's owner, or an admin, may do to it once it is launched."""

from typing import Annotated

from fastapi import APIRouter, Depends
from sqlalchemy import select

from boardyard_backend.accounts.access import Person, check_owner
from boardyard_backend.campaigns import steering
from boardyard_backend.campaigns.launch import vet_cells
from boardyard_backend.campaigns.views import campaign_detail
from boardyard_backend.catalog.images import check_stored
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.runs import cancelling
from boardyard_backend.store.tables import CampaignRow, StageRow
from boardyard_schemas.campaigns.spec import Extension
from boardyard_schemas.campaigns.status import CampaignDetail, Rerun
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError, Problem


def _own(campaign_id: Id, caller: Person, session: Reading) -> CampaignRow:
    campaign = require(session, CampaignRow, campaign_id)
    check_owner(caller, campaign.owner_id)
    return campaign


Own = Annotated[CampaignRow, Depends(_own)]

router = APIRouter(prefix="/{campaign_id}")


@router.post("/cancel", status_code=204)
def cancel_campaign(own: Own, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        cancelling.cancel_campaign(session, session.get_one(CampaignRow, own.id))


@router.post("/pause", status_code=204)
def pause_campaign(own: Own, backend: TheBackend) -> None:
    """Runs that have their boards go on to their end."""
    with backend.database.writing() as session:
        steering.set_paused(session, session.get_one(CampaignRow, own.id), paused=True)


@router.post("/resume", status_code=204)
def resume_campaign(own: Own, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        steering.set_paused(session, session.get_one(CampaignRow, own.id), paused=False)


@router.post("/rerun")
def rerun_campaign(own: Own, rerun: Rerun, backend: TheBackend) -> CampaignDetail:
    """Queues the runs that are in these states again."""
    with backend.database.writing() as session:
        campaign = session.get_one(CampaignRow, own.id)
        steering.rerun(session, campaign, rerun.states)
        return campaign_detail(session, campaign)


@router.post("/extend")
def extend_campaign(own: Own, extension: Extension, backend: TheBackend) -> CampaignDetail:
    """Takes the whole of a larger sweep, or one more cell, and runs what is new."""
    spec = steering.extended(own.spec, extension)
    with backend.database.reading() as session:
        try:
            vet_cells(session, backend.blobs, spec)
        except BadInputError as error:
            if not extension.cell:
                raise
            raise BadInputError(list(map(_in_the_cell, error.problems))) from error
        for roles in session.scalars(select(StageRow.roles).filter_by(campaign_id=own.id)):
            for plan in roles.values():
                if plan.image:
                    check_stored(backend.blobs, plan.image, ())
    with backend.database.writing() as session:
        campaign = session.get_one(CampaignRow, own.id)
        steering.extend(session, campaign, spec, extension.commit)
        return campaign_detail(session, campaign)


def _in_the_cell(problem: Problem) -> Problem:
    """Whoever gave a cell has not seen the case that it became."""
    is_in_a_case = problem.path[:1] == ("cases",)
    return (
        problem.model_copy(update={"path": ("cell", *problem.path[2:3])})
        if is_in_a_case
        else problem
    )
