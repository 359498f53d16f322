# SPDX-License-Identifier: Apache-2.0
"""Recipes and builds: list, start and cancel."""

from fastapi import APIRouter
from sqlalchemy import func, select

from boardyard_backend.accounts.access import PEOPLE_ONLY, WORKERS_ONLY, Person, check_owner
from boardyard_backend.builds import jobs
from boardyard_backend.builds.views import build_view, recipe_view
from boardyard_backend.builds.waits import hear_answer
from boardyard_backend.catalog.images import check_may_build
from boardyard_backend.catalog.recipes import builders
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.farm.hosts import ensure_host
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.database import announce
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
    page = select(BuildRow).order_by(BuildRow.id.desc()).offset(offset).limit(limit)
    builds = tuple(build_view(session, build) for build in session.scalars(page).all())
    return Page(items=builds, total=session.execute(select(func.count(BuildRow.id))).scalar_one())


@router.post("/builds", status_code=201)
def start_build(new: NewBuild, caller: Person, backend: TheBackend) -> Build:
    """Of the sources that its host has when its turn comes. A waiting build is shared."""
    with backend.database.writing() as session:
        hosts = builders(session)
        if new.image not in hosts:
            fix = suggest(new.image, hosts) if hosts else "Start a worker that has its sources."
            raise BadInputError.at(("image",), f"No lab host can build '{new.image}'.", fix)
        check_may_build(session, new.image, caller)
        cause = f"{caller.user.name} asked for it."
        host = hosts[new.image]
        build = jobs.queue_build(session, new.image, host, caller.user_id, cause, by_hand=True)
        return build_view(session, build)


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
