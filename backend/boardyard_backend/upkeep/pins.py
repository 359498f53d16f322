# SPDX-License-Identifier: Apache-2.0
"""Any member may pin anything. Whoever did, or an admin, unpins it."""

from fastapi import APIRouter, HTTPException, Request
from sqlalchemy import select
from sqlalchemy.orm import Session, selectinload

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person, check_owner
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.recordings.lookup import recording_row
from boardyard_backend.store.tables import CampaignRow, ImageRow
from boardyard_backend.store.upkeep_tables import PinRow
from boardyard_backend.traces.lookup import trace_row
from boardyard_schemas.names import Id
from boardyard_schemas.storage import Pin, PinTarget

router = APIRouter(prefix="/pins", dependencies=PEOPLE_ONLY)


@router.get("")
def list_pins(session: Reading) -> list[Pin]:
    """Newest first."""
    pins = select(PinRow).options(selectinload(PinRow.campaign), selectinload(PinRow.artifact))
    return [_view(session, pin) for pin in session.scalars(pins.order_by(PinRow.id.desc()))]


@router.post("", status_code=201)
def pin(target: PinTarget, caller: Person, backend: TheBackend) -> Pin:
    """Pinning what is pinned changes nothing."""
    with backend.database.writing() as session:
        _name_of(session, target)
        held = {
            "campaign_id": target.campaign_id,
            "artifact_id": target.trace_id or target.recording_id,
            "image_id": target.image_id,
        }
        row = session.scalar(select(PinRow).filter_by(**held))
        if row is None:
            session.add(row := PinRow(**held, user_id=caller.user_id))
            session.flush()
        return _view(session, row)


@router.delete("/{pin_id}", status_code=204)
def unpin(pin_id: Id, caller: Person, request: Request, backend: TheBackend) -> None:
    with backend.database.writing() as session:
        row = require(session, PinRow, pin_id)
        note_detail(request, _name_of(session, _target(row)))
        check_owner(caller, row.user_id)
        session.delete(row)


def _name_of(session: Session, target: PinTarget) -> str:
    if target.campaign_id:
        return require(session, CampaignRow, target.campaign_id).spec.name
    if target.trace_id:
        return trace_row(session, target.trace_id).name
    if target.recording_id:
        return recording_row(session, target.recording_id).name
    named = select(ImageRow.name).filter_by(digest=target.image_id).order_by(ImageRow.id)
    if (name := session.scalar(named.limit(1))) is None:
        raise HTTPException(404, f"There is no image {target.image_id}.")
    return name


def _target(row: PinRow) -> PinTarget:
    if row.artifact and row.artifact.kind == "recording":
        return PinTarget(recording_id=row.artifact_id)
    return PinTarget(campaign_id=row.campaign_id, trace_id=row.artifact_id, image_id=row.image_id)


def _view(session: Session, row: PinRow) -> Pin:
    target = _target(row)
    return Pin(
        **dict(target),
        id=row.id,
        name=_name_of(session, target),
        pinned_by=row.user.name,
        pinned_at=row.created_at,
    )
