# SPDX-License-Identifier: Apache-2.0
"""Holding a campaign back until its images are of the sources that their host has.

What the backend knows of those may be seconds old, and a script edits and launches at once. So
each launch has the host read them again.
"""

from collections.abc import Mapping, Sequence

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from boardyard_backend.builds.jobs import campaigns_waiting_for, cancel_build, queue_build
from boardyard_backend.campaigns.progress import note_progress
from boardyard_backend.catalog.images import content_of, is_stored, newest_image
from boardyard_backend.catalog.recipes import builders, standing
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.build_tables import ImageWaitRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import HostRow, ImageRow, RolePlan, RunRow, StageRow
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState

OPEN_WAITS = select(ImageWaitRow).filter_by(over=False).order_by(ImageWaitRow.id)


def recipe_to_follow(session: Session, name: str) -> str | None:
    """`name`, unless no host can build it, or it stands for an image that must do as it is."""
    if (host := builders(session).get(name)) is None:
        return None
    newest = newest_image(session, name)
    return name if newest is None or (newest.fingerprint and host.online) else None


def built_first(session: Session, roles: Mapping[str, RolePlan]) -> tuple[str, ...]:
    """The images that a launch would build, going by what their hosts last said."""
    hosts = builders(session)
    names = sorted({plan.recipe for plan in roles.values() if plan.recipe})
    return tuple(n for n in names if standing(newest_image(session, n), hosts[n]) != "current")


def await_images(session: Session, stage: StageRow) -> None:
    """Call it whenever runs are queued. Images that the stage has pinned stay as they are."""
    missing = {plan.recipe for plan in stage.roles.values() if plan.recipe and not plan.image}
    awaited = {wait.image_name for wait in session.scalars(OPEN_WAITS.filter_by(stage=stage))}
    for name in sorted(missing - awaited):
        if (host := builders(session).get(name)) is None:
            message = f"The image {name} was never built, and no lab host has its sources now."
            raise BadInputError.at((), message, "Launch a new campaign.")
        session.add(ImageWaitRow(stage=stage, image_name=name, host=host))


def hear_answer(session: Session, blobs: BlobStore, host: HostRow, question: int) -> None:
    """`host.firmware` was read after the waits up to `question` began."""
    asking = OPEN_WAITS.filter_by(host=host, build_id=None).where(ImageWaitRow.id <= question)
    for wait in session.scalars(asking).all():
        newest = newest_image(session, wait.image_name)
        if newest and standing(newest, host) == "current" and is_stored(blobs, content_of(newest)):
            _pin(session, wait, newest)
        elif not wait.stage.campaign.state.ended:
            why = "was built from other sources" if newest else "had not been built"
            _queue(session, wait, f"Campaign {wait.stage.campaign_id} needs it, and it {why}.")


def follow_builds(session: Session) -> None:
    """Passes on to the waiting stages what has become of their builds, and the other way round."""
    waits: Sequence[ImageWaitRow] = session.scalars(OPEN_WAITS).all()
    for wait in waits:
        build, campaign = wait.build, wait.stage.campaign
        if campaign.state.ended:
            wait.over = True
            if build and not build.by_hand and not campaigns_waiting_for(session, build):
                cancel_build(session, build)
        elif build is None or not build.state.ended:
            continue
        elif image := session.scalar(
            select(ImageRow).filter_by(name=build.image_name, digest=build.image_digest or "")
        ):
            _pin(session, wait, image)
        elif build.state is RunState.ERROR and wait.tries <= campaign.spec.retries:
            cause = f"Campaign {campaign.id} needs it, and build {build.id} broke off."
            _queue(session, wait, cause)
        else:
            cancelled = build.state is RunState.CANCELLED
            _give_up(session, wait, RunState.CANCELLED if cancelled else RunState.ERROR)


def _queue(session: Session, wait: ImageWaitRow, cause: str) -> None:
    campaign = wait.stage.campaign
    wait.tries += 1
    wait.build = queue_build(
        session, wait.image_name, wait.host, campaign.owner_id, cause, by_hand=False
    )
    announce(session, "campaigns", campaign.id)


def _pin(session: Session, wait: ImageWaitRow, image: ImageRow) -> None:
    stage, pinned = wait.stage, {"image": content_of(image)}
    stage.roles = {
        role: plan.model_copy(update=pinned) if plan.recipe == image.name else plan
        for role, plan in stage.roles.items()
    }
    wait.over = True
    announce(session, "campaigns", stage.campaign_id)


def _give_up(session: Session, wait: ImageWaitRow, state: RunState) -> None:
    wait.over = True
    queued = update(RunRow).filter_by(stage_id=wait.stage_id, state=RunState.QUEUED)
    session.execute(queued.values(state=state))
    note_progress(session, wait.stage.campaign)
    announce(session, "runs")
