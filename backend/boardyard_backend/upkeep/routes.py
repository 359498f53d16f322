# SPDX-License-Identifier: Apache-2.0
"""The lab's storage, and cleaning it up."""

import shutil
from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Request
from sqlalchemy import delete, func, select

from boardyard_backend.accounts.access import ADMINS_ONLY, PEOPLE_ONLY
from boardyard_backend.accounts.auditing import note_detail
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.store.tables import AttemptRow
from boardyard_backend.store.upkeep_tables import PolicyRow, RemovedArtifactRow
from boardyard_backend.upkeep import pins
from boardyard_backend.upkeep.planning import plan_cleanup, stored_by_kind
from boardyard_backend.upkeep.previews import Previews
from boardyard_backend.upkeep.removing import StoreBusyError, carry_out
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.storage import (
    Cleanup,
    CleanupOrder,
    CleanupPreview,
    CleanupRules,
    Policy,
    RemovedArtifact,
    Storage,
)

router = APIRouter(tags=["storage"])
router.include_router(pins.router)


async def _previews(request: Request) -> Previews:
    previews: Previews = request.app.state.previews
    return previews


ThePreviews = Annotated[Previews, Depends(_previews)]


@router.get("/storage", dependencies=ADMINS_ONLY)
def get_storage(session: Reading, backend: TheBackend) -> Storage:
    disk, policy = shutil.disk_usage(backend.settings.home), session.scalar(select(PolicyRow))
    return Storage(
        disk_bytes=disk.total,
        free_bytes=disk.free,
        reserve_bytes=backend.room.reserve_bytes,
        too_full=backend.room.why_too_full(),
        stored_bytes=stored_by_kind(backend, session),
        policy=Policy.model_validate(policy, from_attributes=True) if policy else None,
    )


@router.post("/cleanup/preview", dependencies=ADMINS_ONLY)
def preview_cleanup(
    rules: CleanupRules, backend: TheBackend, previews: ThePreviews
) -> CleanupPreview:
    """Changes nothing."""
    plan = plan_cleanup(backend, rules)
    return CleanupPreview(
        **dict(plan.summary()),
        id=previews.add(plan),
        rules=rules,
        stored_bytes=plan.stored_bytes,
        later_bytes=plan.later_bytes,
        kept_bytes=plan.kept_bytes,
    )


@router.post("/cleanup", dependencies=ADMINS_ONLY)
def clean_up(
    order: CleanupOrder, request: Request, backend: TheBackend, previews: ThePreviews
) -> Cleanup:
    """Removes what the preview showed, less what has been pinned or has come into use since."""
    if (plan := previews.find(order.preview_id)) is None:
        raise HTTPException(404, "That preview has lapsed or has been applied. Preview again.")
    try:
        done = carry_out(backend, plan)
    except StoreBusyError as error:
        raise HTTPException(409, str(error)) from error
    previews.forget(order.preview_id)
    note_detail(request, done.in_words())
    return done


@router.put("/cleanup/policy", status_code=204, dependencies=ADMINS_ONLY)
def set_cleanup_policy(rules: CleanupRules, request: Request, backend: TheBackend) -> None:
    """The lab applies these rules every few minutes, but to nothing under a day old."""
    note_detail(request, rules.in_words())
    with backend.database.writing() as session:
        policy = session.scalar(select(PolicyRow)) or PolicyRow()
        policy.rules = rules
        session.add(policy)


@router.delete("/cleanup/policy", status_code=204, dependencies=ADMINS_ONLY)
def end_cleanup_policy(backend: TheBackend) -> None:
    with backend.database.writing() as session:
        session.execute(delete(PolicyRow))


@router.get("/removed-artifacts", dependencies=PEOPLE_ONLY)
def list_removed_artifacts(
    session: Reading,
    campaign_id: Id | None = None,
    attempt_id: Id | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[RemovedArtifact]:
    """What clean-up has taken, newest first."""
    removed = RemovedArtifactRow
    given = ((removed.campaign_id, campaign_id), (removed.attempt_id, attempt_id))
    wanted = [column == value for column, value in given if value]
    shown = [getattr(removed, name, AttemptRow.run_id) for name in RemovedArtifact.model_fields]
    page = select(*shown).outerjoin_from(removed, AttemptRow).where(*wanted)
    rows = session.execute(page.order_by(removed.id.desc()).offset(offset).limit(limit))
    total = session.execute(select(func.count(removed.id)).where(*wanted)).scalar_one()
    return Page(items=tuple(RemovedArtifact(**row) for row in rows.mappings()), total=total)
