# SPDX-License-Identifier: Apache-2.0
"""The work of a lease for a build."""

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.builds.jobs import announce_build, campaigns_waiting_for, end_build, log_of
from boardyard_backend.catalog.images import store_image
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.build_tables import BuildRow
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import announce_progress
from boardyard_backend.store.tables import LeaseRow
from boardyard_schemas.builds import BuildReport
from boardyard_schemas.dispatch import BuildTask, Claim, Heartbeat, HeartbeatReply
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.runs import RunState


class BuildWork:
    keeps_lease = True

    def __init__(self, session: Session, lease: LeaseRow) -> None:
        self._session = session
        self._build = session.scalars(select(BuildRow).filter_by(lease=lease)).one()

    def begin(self, claim: Claim) -> BuildTask:
        build = self._build
        if build.state is RunState.QUEUED:
            build.state, build.started_at = RunState.RUNNING, now()
            build.fingerprint = build.host.firmware.fingerprint if build.host.firmware else None
            announce_build(self._session, build)
        log = log_of(self._session, build)
        assert log
        return BuildTask(image=build.image_name, recordings=build.recordings or (), log_stream=log)

    def hear(self, heartbeat: Heartbeat) -> HeartbeatReply:
        if heartbeat.steps:
            announce_progress(self._session, "builds", self._build.id)
            for campaign_id in campaigns_waiting_for(self._session, self._build):
                announce_progress(self._session, "campaigns", campaign_id)
        return HeartbeatReply(cancel=self._build.cancelled)

    def conclude(self, report: BuildReport, blobs: BlobStore) -> None:
        build = self._build
        if build.state.ended:
            return
        if report.state is RunState.PASSED:
            if report.built is None or report.built.image.name != build.image_name:
                message = f"This build is of {build.image_name}."
                raise BadInputError.at(("built",), message, "Give that image.")
            built = report.built
            image = store_image(self._session, blobs, built.image, build.owner_id, build.recordings)
            image.fingerprint, image.signing_key = built.fingerprint, built.signing_key
            build.image_digest = image.digest
        end_build(self._session, build, report.state, report.message)

    def abandon(self, cause: str) -> None:
        if not self._build.state.ended:
            end_build(self._session, self._build, RunState.ERROR, cause)
