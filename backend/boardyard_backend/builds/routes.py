# SPDX-License-Identifier: Apache-2.0
"""Recipes and builds: list, start and cancel."""

from anyio import to_thread
from fastapi import APIRouter
from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.accounts.access import PEOPLE_ONLY, WORKERS_ONLY, Person, check_owner
from boardyard_backend.builds import jobs
from boardyard_backend.builds.inputs import check_stored, choose_recordings
from boardyard_backend.builds.views import build_view, recipe_view
from boardyard_backend.builds.waits import hear_answer
from boardyard_backend.catalog.images import check_may_build
from boardyard_backend.catalog.recipes import builders
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.farm.hosts import ensure_host
from boardyard_backend.paging import Limit, Offset, page_of
from boardyard_backend.store.account_tables import TokenRow
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import HostRow
from boardyard_schemas.builds import Build, FirmwareSurvey, NewBuild, Recipe
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id, Name
from boardyard_schemas.problems import BadInputError, suggest

router = APIRouter(tags=["builds"])


@router.get("/recipes", dependencies=PEOPLE_ONLY)
def list_recipes(session: Reading) -> list[Recipe]:
    """The images that lab hosts can build."""
    hosts = builders(session)
    return [recipe_view(session, name, hosts[name]) for name in sorted(hosts)]


@router.get("/builds", dependencies=PEOPLE_ONLY)
def list_builds(session: Reading, offset: Offset = 0, limit: Limit = 50) -> Page[Build]:
    """Newest first."""
    builds, total = page_of(session, select(BuildRow).order_by(BuildRow.id.desc()), offset, limit)
    return Page(items=tuple(build_view(session, build) for build in builds), total=total)


@router.post("/builds", status_code=201)
async def start_build(new: NewBuild, caller: Person, backend: TheBackend) -> Build:
    """Of the sources that its host has when its turn comes. A waiting build is shared."""
    limiter = backend.recordings.whole_reads if new.has_recordings else None
    return await to_thread.run_sync(_start, backend, new, caller, limiter=limiter)


def _start(backend: Backend, new: NewBuild, caller: TokenRow) -> Build:
    with backend.database.reading() as session:
        _builder(session, new)  # before the recordings are read, which may take long
    recordings = choose_recordings(backend, new)
    with backend.database.writing() as session:
        host, cause = _builder(session, new), f"{caller.user.name} asked for it."
        check_may_build(session, new.image, caller)
        check_stored(backend, recordings)
        build = jobs.queue_build(
            session,
            new.image,
            host,
            caller.user_id,
            cause,
            by_hand=True,
            recordings=recordings or None,
        )
        return build_view(session, build)


def _builder(session: Session, new: NewBuild) -> HostRow:
    hosts = builders(session)
    if new.image not in hosts:
        fix = suggest(new.image, hosts) if hosts else "Start a worker that has its sources."
        raise BadInputError.at(("image",), f"No lab host can build '{new.image}'.", fix)
    takers = [n for n, h in hosts.items() if h.firmware and n in h.firmware.taking_recordings]
    if new.has_recordings and new.image not in takers:
        fix = suggest(new.image, takers) if takers else "Add RECORDINGS to its needs."
        raise BadInputError.at(("image",), f"'{new.image}' takes no recordings.", fix)
    return hosts[new.image]


@router.get("/builds/{build_id}", dependencies=PEOPLE_ONLY)
def get_build(build_id: Id, session: Reading) -> Build:
    return build_view(session, require(session, BuildRow, build_id))


@router.post("/builds/{build_id}/cancel", status_code=204)
def cancel_build(build_id: Id, caller: Person, backend: TheBackend) -> None:
    """The campaigns that wait for it end too."""
    with backend.database.writing() as session:
        build = require(session, BuildRow, build_id)
        check_owner(caller, build.owner_id)
        jobs.cancel_build(session, build)


@router.put("/hosts/{host}/firmware", status_code=204, dependencies=WORKERS_ONLY)
def report_firmware(host: Name, survey: FirmwareSurvey, backend: TheBackend) -> None:
    """When it changes, and when a campaign asks."""
    with backend.database.writing() as session:
        row = ensure_host(session, host)
        if row.firmware != survey.firmware:
            row.firmware = survey.firmware
            announce(session, "builds")
        if survey.answers:
            session.flush()
            hear_answer(session, backend.blobs, row, survey.answers)
