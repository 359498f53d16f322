# SPDX-License-Identifier: Apache-2.0
"""Carries a plan out, less whatever has come to be needed since it was made.

Rows go before their blobs, so a crash leaves only unused blobs, which the next clean-up takes.
"""

import sqlite3
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import replace
from datetime import datetime

from sqlalchemy import delete, insert, select

from boardyard_backend.context import Backend
from boardyard_backend.store.account_tables import AuditRow
from boardyard_backend.store.database import announce
from boardyard_backend.store.locks import having_alone
from boardyard_backend.store.room import flush_journal
from boardyard_backend.store.tables import ArtifactRow, CampaignRow, ImageRow
from boardyard_backend.store.upkeep_tables import RemovedArtifactRow
from boardyard_backend.upkeep.holdings import ARTIFACT_KEPT, select_artifacts, survey
from boardyard_backend.upkeep.planning import Doomed, Plan, awaited_since
from boardyard_schemas.storage import Cleanup

_BATCH_ROWS = 200
"""Few enough that other writers hardly wait, and that the ballast's last step holds them."""


class StoreBusyError(Exception):
    pass


def carry_out(backend: Backend, plan: Plan) -> Cleanup:
    with ExitStack() as stack:
        try:
            stack.enter_context(having_alone(backend.blobs.folder))
        except BlockingIOError:
            raise StoreBusyError("A backup or a clean-up is under way. Try again after.") from None
        unused = _discard(backend, plan.unused)  # first, as this writes nothing
        backend.room.shed_ballast()
        doomed = _remove_rows(backend, plan.doomed)
        gone = _discard(backend, {h: size for d in doomed for h, size in d.blobs.items()})
        doomed = [replace(d, blobs={h: gone[h] for h in d.blobs if h in gone}) for d in doomed]
        entries = _remove_audit_entries(backend, plan.audit_before)
    return replace(plan, doomed=doomed, unused=unused, audit_entries=entries).summary()


def _remove_rows(backend: Backend, doomed: Sequence[Doomed]) -> list[Doomed]:
    """Returns those that lost rows, with only the rows that they lost."""
    ids = [row for d in doomed if d.holding.kind != "image" for row in d.holding.rows]
    artifacts: set[int] = set()
    for start in range(0, len(ids), _BATCH_ROWS):
        artifacts |= _remove_artifacts(backend, ids[start : start + _BATCH_ROWS])
    images = _remove_images(backend, [d for d in doomed if d.holding.kind == "image"])
    done = []
    for d in doomed:
        removed = images if d.holding.kind == "image" else artifacts
        if rows := [row for row in d.holding.rows if row in removed]:
            done.append(replace(d, holding=replace(d.holding, rows=rows)))
    return done


def _remove_artifacts(backend: Backend, ids: Collection[int]) -> set[int]:
    free = select_artifacts(ArtifactRow, CampaignRow.id)
    free = free.where(ArtifactRow.id.in_(ids), ARTIFACT_KEPT.is_(None))
    with backend.database.writing() as session:
        found = session.execute(free).all()
        removed = {artifact.id for artifact, _ in found}
        session.execute(delete(ArtifactRow).where(ArtifactRow.id.in_(removed)))
        records = [
            {
                name: getattr(artifact, name)
                for name in ("id", "attempt_id", "kind", "name", "sha256")
            }
            | {"campaign_id": campaign_id, "size": size}
            for artifact, campaign_id in found
            # No page ever showed a stream that stayed empty.
            if (size := backend.files.size(artifact)) or artifact.kind in ("file", "recording")
        ]
        if records:
            session.execute(insert(RemovedArtifactRow), records)
        for topic in ("campaigns", "runs", "traces", "recordings"):
            announce(session, topic)
    for artifact_id in removed:
        backend.files.drop_stream(artifact_id)  # if its lease has yet to settle
    with suppress(sqlite3.OperationalError):  # what was removed is in the journal all the same
        flush_journal(backend.database.engine)
    return removed


def _remove_images(backend: Backend, doomed: Sequence[Doomed]) -> set[int]:
    if not doomed:
        return set()
    # One that has been used since is younger than it was.
    planned = {(d.holding.id, d.holding.name): d.holding.used_at for d in doomed}
    with backend.database.writing() as session:
        removed = {
            image.rows[0]
            for image in survey(session)
            if image.kind == "image" and not image.kept and (image.id, image.name) in planned
            if image.used_at <= planned[image.id, image.name]
        }
        session.execute(delete(ImageRow).where(ImageRow.id.in_(removed)))
        announce(session, "images")
    return removed


def _discard(backend: Backend, sizes: Mapping[str, int]) -> dict[str, int]:
    if not sizes:
        return {}
    with backend.database.reading() as session:
        # In this order, so that the files of an attempt that ends meanwhile are seen by one.
        since = awaited_since(backend, session)
        held = {sha256 for holding in survey(session) for sha256 in holding.hashes}
    gone = {
        h: size for h, size in sizes.items() if h not in held and backend.blobs.discard(h, since)
    }
    backend.traces.forget()  # a file that is still open keeps its room
    for sha256 in gone:
        backend.recordings.forget(backend.blobs.path(sha256))
    return gone


def _remove_audit_entries(backend: Backend, before: datetime) -> int:
    old = select(AuditRow.id).where(AuditRow.at < before).order_by(AuditRow.id).limit(_BATCH_ROWS)
    count = 0
    while True:
        with backend.database.writing() as session:
            if not (ids := session.scalars(old).all()):
                return count
            session.execute(delete(AuditRow).where(AuditRow.id.in_(ids)))
        count += len(ids)
