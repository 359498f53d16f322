# SPDX-License-Identifier: Apache-2.0
"""What traces and recordings share: people import them, list them and delete their imports."""

from collections.abc import Sequence
from pathlib import Path

from fastapi import HTTPException, Request
from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session, joinedload

from boardyard_backend.accounts.access import check_owner
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, RunRow, StageRow
from boardyard_backend.store.upkeep_tables import PinRow
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.catalog import TraceRun


def uploaded(backend: Backend, field: str, sha256: str) -> Path:
    if backend.blobs.find(sha256) is None:
        raise BadInputError.at((field,), "This blob is not here.", "Upload it first.")
    return backend.blobs.path(sha256)


def newest_first(
    session: Session, which: ColumnElement[bool], imported: bool | None, offset: int, limit: int
) -> tuple[Sequence[ArtifactRow], int]:
    """A page of artifacts with their runs, and how many there are in all."""
    wanted = [which]
    if imported is not None:
        wanted.append(ArtifactRow.importer_id.is_not(None) == imported)
    newest = ArtifactRow.id.desc()
    ids = select(ArtifactRow.id).where(*wanted).order_by(newest).offset(offset).limit(limit)
    page = select(ArtifactRow).where(ArtifactRow.id.in_(ids)).order_by(newest)
    attempts = joinedload(ArtifactRow.attempt).load_only(AttemptRow.run_id, AttemptRow.number)
    campaigns = (
        attempts.joinedload(AttemptRow.run).selectinload(RunRow.stage).joinedload(StageRow.campaign)
    )
    total = session.execute(select(func.count(ArtifactRow.id)).where(*wanted)).scalar_one()
    return session.scalars(page.options(campaigns)).all(), total


def run_of(artifact: ArtifactRow) -> TraceRun | None:
    if (attempt := artifact.attempt) is None:
        return None
    campaign = attempt.run.stage.campaign
    return TraceRun(
        run_id=attempt.run_id,
        attempt=attempt.number,
        campaign_id=campaign.id,
        campaign_name=campaign.spec.name,
        board=artifact.board_name,
        cell=attempt.run.cell,
        repeat=attempt.run.repeat,
    )


def delete_import(
    session: Session, artifact: ArtifactRow, noun: str, caller: TokenRow, request: Request
) -> None:
    if artifact.attempt is not None:
        raise HTTPException(409, f"This {noun} belongs to run {artifact.attempt.run_id}.")
    note_detail(request, artifact.name)
    check_owner(caller, artifact.importer_id)
    if artifact.sha256 is None:
        raise HTTPException(409, f"This {noun} is still being written.")
    if pin := session.scalar(select(PinRow).filter_by(artifact_id=artifact.id)):
        raise HTTPException(409, f"{pin.user.name} has pinned this {noun}. Unpin it first.")
    session.delete(artifact)
