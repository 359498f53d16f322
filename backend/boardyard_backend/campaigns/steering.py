# SPDX-License-Identifier: Apache-2.0
"""Changes to a campaign after its launch: pausing it, running runs again, and adding cells."""

from collections.abc import Collection

from fastapi import HTTPException
from pydantic import ValidationError
from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session

from boardyard_backend.builds.waits import await_images
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import AttemptRow, CampaignRow, RunRow, StageRow
from boardyard_schemas.campaigns.matrix import cell_label, identity, plan_runs, with_cell
from boardyard_schemas.campaigns.spec import CampaignSpec, Extension, Sweep
from boardyard_schemas.campaigns.status import CampaignState
from boardyard_schemas.problems import BadInputError, problems_of
from boardyard_schemas.runs import RunState


def set_paused(session: Session, campaign: CampaignRow, *, paused: bool) -> None:
    if paused and campaign.state not in (CampaignState.QUEUED, CampaignState.RUNNING):
        raise HTTPException(409, f"Campaign {campaign.id} has no runs left to pause.")
    campaign.paused = paused
    _announce(session, campaign)


def rerun(session: Session, campaign: CampaignRow, states: Collection[RunState]) -> None:
    """Each run keeps its attempts, so that a pass at the third try is seen to be one."""
    stages = select(StageRow.id).filter_by(campaign_id=campaign.id)
    chosen = RunRow.stage_id.in_(stages), RunRow.state.in_(states)
    if session.scalar(select(RunRow.id).where(*chosen).limit(1)) is None:
        raise HTTPException(409, f"Campaign {campaign.id} has no {' or '.join(states)} run.")
    _reopen(session, campaign)
    attempts = select(func.count()).where(AttemptRow.run_id == RunRow.id).scalar_subquery()
    again = update(RunRow).where(*chosen).execution_options(synchronize_session=False)
    session.execute(again.values(state=RunState.QUEUED, cancelled=False, earlier_attempts=attempts))


def extended(spec: CampaignSpec, extension: Extension) -> CampaignSpec:
    sweep: Sweep = extension
    if extension.cell:
        try:
            sweep = with_cell(spec, extension.cell)
        except ValidationError as error:
            raise BadInputError(problems_of(error, Sweep)) from error
    return spec.model_copy(update={key: getattr(sweep, key) for key in Sweep.model_fields})


def extend(session: Session, campaign: CampaignRow, spec: CampaignSpec, commit: str | None) -> None:
    """Queues the runs that `spec` has and the campaign lacks, on the images that it pinned.

    Only they get `commit`: the campaign keeps the one that it was launched from.
    """
    stage_id = session.scalars(select(StageRow.id).filter_by(campaign_id=campaign.id)).one()
    planned = {(identity(run.cell), run.repeat): run for run in plan_runs(spec)}
    holds = {}
    existing = select(RunRow.cell, RunRow.repeat, RunRow.board_group, RunRow.held_to)
    for cell, repeat, group, held_to in session.execute(existing.filter_by(stage_id=stage_id)):
        holds[group] = held_to
        if planned.pop((identity(cell), repeat), None) is None:
            lost = f"repeat {repeat} of the cell {cell_label(cell) or 'with no swept parameter'}"
            fix = "Keep every cell and repeat, and add values, cases or repeats."
            raise BadInputError.at(("matrix",), f"This leaves out {lost}.", fix)
    if not planned:
        raise BadInputError.at(("matrix",), "This adds no run.", "Add values, cases or repeats.")
    _reopen(session, campaign)
    campaign.spec = spec
    rows = [
        {"stage_id": stage_id, "held_to": holds.get(run.board_group), "commit": commit, **vars(run)}
        for run in planned.values()
    ]
    session.execute(insert(RunRow), rows)


def _reopen(session: Session, campaign: CampaignRow) -> None:
    if campaign.state is CampaignState.SUMMARIZING:  # that summary would pass for the new one
        raise HTTPException(409, f"Campaign {campaign.id} is being summarized. Try again after.")
    if campaign.state.ended:
        campaign.state = CampaignState.QUEUED
    campaign.cancelled = False
    campaign.report = campaign.finished_at = campaign.summary_asked_at = None
    for stage in session.scalars(select(StageRow).filter_by(campaign_id=campaign.id)).all():
        await_images(session, stage)
    _announce(session, campaign)


def _announce(session: Session, campaign: CampaignRow) -> None:
    announce(session, "campaigns", campaign.id)
    announce(session, "runs")
