# SPDX-License-Identifier: Apache-2.0
"""Builds and recipes as the API shows them."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.builds.jobs import log_of
from boardyard_backend.builds.waits import OPEN_WAITS
from boardyard_backend.catalog.images import newest_image
from boardyard_backend.catalog.recipes import standing
from boardyard_backend.farm.boards import why_stilled
from boardyard_backend.farm.views import AWAITING_WORKER
from boardyard_backend.store.build_tables import BuildRow, ImageWaitRow
from boardyard_backend.store.tables import HostRow, StageRow
from boardyard_schemas.builds import Build, Recipe
from boardyard_schemas.runs import RunState


def build_view(session: Session, build: BuildRow) -> Build:
    return Build(
        id=build.id,
        image=build.image_name,
        host=build.host_name,
        owner=build.owner.name,
        cause=build.cause,
        recordings=build.recordings or (),
        state=build.state,
        step=_step(session, build),
        message=build.message,
        image_id=build.image_digest,
        log_id=log_of(session, build),
        created_at=build.created_at,
        started_at=build.started_at,
        finished_at=build.finished_at,
    )


def recipe_view(session: Session, name: str, host: HostRow) -> Recipe:
    assert host.firmware
    newest = newest_image(session, name)
    builds = select(BuildRow).filter_by(image_name=name, recordings=None)
    latest = session.scalar(builds.order_by(BuildRow.id.desc()).limit(1))
    return Recipe(
        name=name,
        summary=host.firmware.images[name],
        takes_recordings=name in host.firmware.taking_recordings,
        host=host.name,
        online=host.online,
        standing=standing(newest, host),
        image_id=newest.digest if newest else None,
        build=build_view(session, latest) if latest else None,
    )


def builds_for(session: Session, campaign_id: int) -> tuple[Build, ...]:
    """For each image, the build that the campaign's last wait for it came to, if any."""
    waits = select(ImageWaitRow).join(StageRow).where(StageRow.campaign_id == campaign_id)
    last = {w.image_name: w.build for w in session.scalars(waits.order_by(ImageWaitRow.id))}
    return tuple(build_view(session, build) for build in last.values() if build)


def why_waiting(session: Session, stage: StageRow) -> str | None:
    wait = session.scalar(OPEN_WAITS.filter_by(stage=stage).limit(1))
    if wait is None:
        return None
    if not wait.host.online:
        return f"It needs the image {wait.image_name} from {wait.host_name}, which is offline."
    if wait.build is None:
        return f"It checks that the image {wait.image_name} is up to date."
    return f"It builds the image {wait.image_name} first."


def _step(session: Session, build: BuildRow) -> str | None:
    if build.state.ended:
        return None
    if build.lease is None:
        if not build.host.online:
            return f"Waiting for {build.host_name}, which is offline"
        turn = f"Waiting for its turn on {build.host_name}"
        return f"{turn}. {why}" if (why := why_stilled(session, build.host_name)) else turn
    return AWAITING_WORKER if build.state is RunState.QUEUED else build.lease.step
