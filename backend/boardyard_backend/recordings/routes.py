# SPDX-License-Identifier: Apache-2.0
"""The lab's recordings: those that runs kept, and those that people import."""

from pathlib import Path

from anyio import to_thread
from fastapi import APIRouter, Request

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person
from boardyard_backend.artifacts.shelves import delete_import, newest_first, uploaded
from boardyard_backend.context import Backend, Reading, TheBackend
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.recordings.lookup import recording_row, stored_file
from boardyard_backend.recordings.views import read_contents, recording_listing
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.recordings.listings import NewRecording, RecordingListing

router = APIRouter(prefix="/recordings", tags=["recordings"], dependencies=PEOPLE_ONLY)


@router.get("")
def list_recordings(
    session: Reading,
    backend: TheBackend,
    imported: bool | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[RecordingListing]:
    """Newest first."""
    rows, total = newest_first(session, ArtifactRow.kind == "recording", imported, offset, limit)
    return Page(items=tuple(recording_listing(backend, row) for row in rows), total=total)


@router.post("", status_code=201)
async def import_recording(
    new: NewRecording, caller: Person, backend: TheBackend
) -> RecordingListing:
    """The .rec file that this makes is at /artifacts/{id}."""
    limiter = backend.recordings.whole_reads
    return await to_thread.run_sync(_import, backend, new, caller.user_id, limiter=limiter)


def _import(backend: Backend, new: NewRecording, importer_id: int) -> RecordingListing:
    from boardyard_schemas.recordings.importing import importer

    source = uploaded(backend, "blob", new.blob)
    backend.room.require(source.stat().st_size)
    with backend.blobs.workspace() as folder:
        target = Path(folder, "imported.rec")
        importer.import_recording(
            source,
            target,
            backend.recordings.catalog(),
            new.options,
            name=new.name,
            max_unpacked_bytes=backend.settings.max_unpacked_bytes,
        )
        backend.room.require()
        artifact = ArtifactRow(kind="recording", name=new.name, importer_id=importer_id)
        artifact.contents = read_contents(backend, target, new.name)
        artifact.sha256, artifact.source_sha256 = backend.blobs.adopt(target).sha256, new.blob
        stored = stored_file(backend, artifact)
        with backend.database.writing() as session:
            uploaded(backend, "blob", new.blob)  # a long import outlasts an upload's grace
            session.add(artifact)
            session.flush()
            announce(session, "recordings", artifact.id)
            listing = recording_listing(backend, artifact)
    backend.recordings.index(stored)
    return listing


@router.get("/{recording_id}")
def get_recording(recording_id: Id, session: Reading, backend: TheBackend) -> RecordingListing:
    return recording_listing(backend, recording_row(session, recording_id))


@router.delete("/{recording_id}", status_code=204)
def delete_recording(
    recording_id: Id, caller: Person, request: Request, backend: TheBackend
) -> None:
    """Only an import: a run's recording is the evidence for its figures."""
    with backend.database.writing() as session:
        artifact = recording_row(session, recording_id)
        delete_import(session, artifact, "recording", caller, request)
        announce(session, "recordings")
    backend.recordings.forget(backend.files.path(artifact))
