# SPDX-License-Identifier: Apache-2.0
"""Previews and imports of uploaded files. PyArrow is slow to load, so the first one loads it."""

from pathlib import Path

from fastapi import APIRouter

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person
from boardyard_backend.artifacts.shelves import uploaded
from boardyard_backend.context import Backend, TheBackend
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow
from boardyard_backend.traces.views import trace_listing
from boardyard_schemas.traces.catalog import TraceListing
from boardyard_schemas.traces.importing.models import ImportLimits, ImportPreview, ImportRequest

router = APIRouter(prefix="/imports", tags=["traces"], dependencies=PEOPLE_ONLY)


@router.get("/limits")
def get_import_limits(backend: TheBackend) -> ImportLimits:
    settings = backend.settings
    return ImportLimits(
        upload_bytes=settings.max_upload_bytes, unpacked_bytes=settings.max_unpacked_bytes
    )


@router.post("/preview")
def preview_import(request: ImportRequest, backend: TheBackend) -> ImportPreview:
    """What is wrong with the file is in `problems`, and is no HTTP error."""
    from boardyard_schemas.traces.importing import importer

    return importer.preview_import(
        uploaded(backend, "blob", request.blob),
        request.options,
        name=request.name,
        marks=_marks(backend, request),
        max_unpacked_bytes=backend.settings.max_unpacked_bytes,
    )


@router.post("", status_code=201)
def create_import(request: ImportRequest, caller: Person, backend: TheBackend) -> TraceListing:
    """Reads the whole file, so it may meet a problem that the preview did not."""
    from boardyard_schemas.traces.importing import importer

    source, marks = uploaded(backend, "blob", request.blob), _marks(backend, request)
    backend.room.require()
    with backend.blobs.workspace() as folder:
        target = Path(folder, "imported.trace")
        importer.import_trace(
            source,
            target,
            request.options,
            name=request.name,
            marks=marks,
            check_room=backend.room.require,
            max_unpacked_bytes=backend.settings.max_unpacked_bytes,
        )
        backend.room.require()
        blob = backend.blobs.adopt(target)
        with backend.database.writing() as session:
            artifact = ArtifactRow(kind="trace", name=request.name, sha256=blob.sha256)
            artifact.source_sha256, artifact.importer_id = request.blob, caller.user_id
            uploaded(backend, "blob", request.blob)  # a long import outlasts an upload's grace
            session.add(artifact)
            session.flush()
            announce(session, "traces")
            return trace_listing(backend, artifact)


def _marks(backend: Backend, request: ImportRequest) -> Path | None:
    return uploaded(backend, "marks_blob", request.marks_blob) if request.marks_blob else None
