# SPDX-License-Identifier: Apache-2.0
"""Runs and attempts as the API shows them."""

from sqlalchemy import Select, select
from sqlalchemy.orm import contains_eager, selectinload

from boardyard_backend.farm.views import AWAITING_WORKER
from boardyard_backend.store.files import ArtifactFiles
from boardyard_backend.store.tables import AttemptRow, ExclusionRow, RunRow, StageRow
from boardyard_schemas.analysis.datasets import Exclusion
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import Artifact, Attempt, Run, RunDetail, RunState, Step


def runs_of(campaign_id: int) -> Select[RunRow]:
    """A campaign's runs in order, loaded with all that `run_view` reads."""
    return (
        select(RunRow)
        .join(StageRow)
        .where(StageRow.campaign_id == campaign_id)
        .order_by(RunRow.id)
        .options(
            contains_eager(RunRow.stage),
            selectinload(RunRow.attempts).selectinload(AttemptRow.metrics),
            selectinload(RunRow.exclusion),
        )
    )


def _current_step(state: RunState, steps: tuple[Step, ...]) -> str | None:
    if state is RunState.QUEUED:
        return AWAITING_WORKER
    if state is RunState.RUNNING and steps:
        return steps[-1].name
    return None


def run_view(run: RunRow, waiting: str | None = None) -> Run:
    latest = run.attempts[-1] if run.attempts else None
    placements = latest.placements if latest else ()
    return Run(
        id=run.id,
        campaign_id=run.stage.campaign_id,
        state=run.state,
        message=latest.message if latest else None,
        step=_current_step(latest.state, latest.steps) if latest else None,
        waiting=waiting,
        board=",".join(placement.board for placement in placements) or None,
        placements=placements,
        boot=latest.boot if latest and run.state is latest.state else None,
        cell=run.cell,
        repeat=run.repeat,
        params=run.params,
        commit=run.commit,
        exclusion=exclusion_view(run.exclusion) if run.exclusion else None,
        metrics=_metrics(latest) if latest and run.state is latest.state else {},
        started_at=latest.started_at if latest else None,
        finished_at=latest.finished_at if latest and run.state.ended else None,
    )


def exclusion_view(row: ExclusionRow) -> Exclusion:
    return Exclusion(run=row.run_id, reason=row.reason, by=row.user.name, at=row.created_at)


def run_detail(run: RunRow, files: ArtifactFiles, waiting: str | None) -> RunDetail:
    return RunDetail(
        **dict(run_view(run, waiting)),
        campaign_name=run.stage.campaign.spec.name,
        owner=run.stage.campaign.owner.name,
        experiment=run.stage.experiment,
        attempts=tuple(_attempt_view(attempt, files) for attempt in run.attempts),
    )


def _attempt_view(attempt: AttemptRow, files: ArtifactFiles) -> Attempt:
    artifacts = (
        Artifact(
            id=a.id,
            name=a.name,
            kind=a.kind,
            size=files.size(a),
            sha256=a.sha256,
            board=a.board_name,
        )
        for a in attempt.artifacts
    )
    return Attempt(
        id=attempt.id,
        number=attempt.number,
        state=attempt.state,
        message=attempt.message,
        lease_id=attempt.lease_id,
        host=attempt.lease.host_name,
        placements=attempt.placements,
        boot=attempt.boot,
        software=attempt.software,
        steps=attempt.steps,
        metrics=_metrics(attempt),
        # A log or trace that never got a byte is not worth showing.
        artifacts=tuple(a for a in artifacts if a.size or a.kind in ("file", "recording")),
        started_at=attempt.started_at,
        finished_at=attempt.finished_at,
    )


def _metrics(attempt: AttemptRow) -> dict[str, Quantity]:
    return {m.name: Quantity(value=m.value, unit=m.unit, origin=m.origin) for m in attempt.metrics}
