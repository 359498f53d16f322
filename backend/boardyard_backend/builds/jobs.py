# SPDX-License-Identifier: Apache-2.0
"""A build's life: queued, given a lease with no board, and ended."""

from collections.abc import Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.leases.life import end_lease, send_news
from boardyard_backend.store.build_tables import BuildRow, ImageWaitRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, HostRow, LeaseRow, StageRow
from boardyard_schemas.images import IncludedRecording
from boardyard_schemas.runs import RunState

CANCELLED = "The build was cancelled."


def queue_build(
    session: Session,
    image: str,
    host: HostRow,
    owner_id: int,
    cause: str,
    *,
    by_hand: bool,
    recordings: tuple[IncludedRecording, ...] | None = None,
) -> BuildRow:
    """Or joins one that is sure to be of the same sources and recordings.

    Only for a campaign has the host just read them, so a person never joins one that has started.
    """
    assert host.firmware
    same = select(BuildRow).filter_by(image_name=image, host=host, cancelled=False)
    usable = BuildRow.state == RunState.QUEUED
    if not by_hand:
        running = BuildRow.state == RunState.RUNNING
        usable |= running & (BuildRow.fingerprint == host.firmware.fingerprint)
    waiting = session.scalars(same.where(usable).order_by(BuildRow.id)).all()
    build = next((each for each in waiting if each.recordings == recordings), None)
    if build is None:
        build = BuildRow(image_name=image, host=host, owner_id=owner_id, cause=cause, by_hand=False)
        build.recordings = recordings
        session.add(build)
        session.flush()
    build.by_hand |= by_hand
    announce_build(session, build)
    return build


def unleased_builds(session: Session) -> Sequence[BuildRow]:
    waiting = select(BuildRow).filter_by(state=RunState.QUEUED, lease_id=None)
    return session.scalars(waiting.order_by(BuildRow.id)).all()


def give_lease(session: Session, build: BuildRow, lease: LeaseRow) -> None:
    build.lease = lease
    session.add(ArtifactRow(kind="log", name="log.jsonl", lease=lease))
    announce_build(session, build)


def log_of(session: Session, build: BuildRow) -> int | None:
    """None before it has a lease, and once clean-up has removed the log."""
    if build.lease_id is None:
        return None
    return session.scalar(select(ArtifactRow.id).filter_by(lease_id=build.lease_id))


def cancel_build(session: Session, build: BuildRow) -> None:
    if build.state.ended or build.cancelled:
        return
    build.cancelled = True
    if build.state is RunState.RUNNING and build.lease:
        send_news(session, build.lease)
        return
    end_build(session, build, RunState.CANCELLED, CANCELLED)
    if build.lease:
        end_lease(session, build.lease)


def end_build(session: Session, build: BuildRow, state: RunState, message: str | None) -> None:
    if build.cancelled and state is not RunState.PASSED:
        state, message = RunState.CANCELLED, CANCELLED
    build.state, build.message, build.finished_at = state, message, now()
    announce_build(session, build)


def campaigns_waiting_for(session: Session, build: BuildRow) -> Sequence[int]:
    waits = select(StageRow.campaign_id).join(ImageWaitRow)
    return session.scalars(waits.where(ImageWaitRow.build_id == build.id, ~ImageWaitRow.over)).all()


def announce_build(session: Session, build: BuildRow) -> None:
    announce(session, "builds", build.id)
    for campaign_id in campaigns_waiting_for(session, build):
        announce(session, "campaigns", campaign_id)
