# SPDX-License-Identifier: Apache-2.0
"""Uploads and downloads."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query, Request
from fastapi.responses import FileResponse
from pydantic import TypeAdapter, ValidationError

from boardyard_backend.accounts.access import ANYONE_SIGNED_IN, PEOPLE_ONLY, Worker
from boardyard_backend.artifacts.logs import read_log
from boardyard_backend.artifacts.streams import append_piece
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.agent_link import StreamPiece
from boardyard_schemas.dispatch import StreamPosition
from boardyard_schemas.images import Blob
from boardyard_schemas.names import Id, Sha256
from boardyard_schemas.problems import explain
from boardyard_schemas.results import MAX_VIEW_BYTES, VIEW_SUFFIX, RunView
from boardyard_schemas.runs import LogPage

router = APIRouter(tags=["artifacts"])

_BYTES = "application/octet-stream"
_BINARY = {"content": {_BYTES: {"schema": {"type": "string", "format": "binary"}}}}
_DOWNLOAD: dict[str, Any] = {"response_class": FileResponse, "responses": {200: _BINARY}}
_VIEW: TypeAdapter[RunView] = TypeAdapter(RunView)

ByteOffset = Annotated[int, Query(ge=0, lt=2**53)]


@router.post(
    "/blobs", status_code=201, dependencies=ANYONE_SIGNED_IN, openapi_extra={"requestBody": _BINARY}
)
async def upload_blob(request: Request, backend: TheBackend) -> Blob:
    """Stores the request's body under its hash."""
    with backend.blobs.receive() as incoming:
        async for chunk in request.stream():
            await asyncio.to_thread(incoming.write, chunk)
        return await asyncio.to_thread(incoming.commit)


@router.get("/blobs/{sha256}", dependencies=ANYONE_SIGNED_IN, **_DOWNLOAD)
def download_blob(sha256: Sha256, backend: TheBackend) -> FileResponse:
    if backend.blobs.find(sha256) is None:
        raise HTTPException(404, f"There is no blob {sha256}.")
    return FileResponse(backend.blobs.path(sha256), media_type=_BYTES)


@router.get("/artifacts/{artifact_id}", dependencies=ANYONE_SIGNED_IN, **_DOWNLOAD)
def download_artifact(artifact_id: Id, session: Reading, backend: TheBackend) -> FileResponse:
    artifact = require(session, ArtifactRow, artifact_id)
    if artifact.sha256 is None:
        raise HTTPException(409, f"{artifact.name} is still being written. Wait for the run's end.")
    name = artifact.name
    if artifact.kind == "recording":  # an import bears the name of what it was read from
        name = f"{name.removesuffix('.rec')}.rec"
    return FileResponse(backend.files.path(artifact), media_type=_BYTES, filename=name)


@router.get("/logs/{artifact_id}", dependencies=PEOPLE_ONLY)
def get_log(
    artifact_id: Id, session: Reading, backend: TheBackend, offset: ByteOffset = 0
) -> LogPage:
    artifact = require(session, ArtifactRow, artifact_id)
    if artifact.kind != "log":
        raise HTTPException(404, f"Artifact {artifact_id} is not a log.")
    return read_log(backend.files.path(artifact), offset)


@router.get("/views/{artifact_id}", dependencies=PEOPLE_ONLY)
def get_view(artifact_id: Id, session: Reading, backend: TheBackend) -> RunView:
    """The typed view that a run kept as a file."""
    artifact = require(session, ArtifactRow, artifact_id)
    if artifact.kind != "file" or not artifact.name.endswith(VIEW_SUFFIX):
        raise HTTPException(404, f"Artifact {artifact_id} is not a view.")
    path = backend.files.path(artifact)
    if path.stat().st_size > MAX_VIEW_BYTES:
        limit = f"{MAX_VIEW_BYTES >> 20} MiB"
        raise HTTPException(409, f"{artifact.name} is over {limit}. Keep a smaller view.")
    try:
        return _VIEW.validate_json(path.read_bytes())
    except ValidationError as error:
        raise HTTPException(409, explain(error.errors()[0]).describe(artifact.name)) from error


@router.patch("/streams/{artifact_id}")
def append_to_stream(
    artifact_id: Id,
    offset: ByteOffset,
    caller: Worker,
    backend: TheBackend,
    data: Annotated[bytes, Body(media_type=_BYTES)] = b"",
) -> StreamPosition:
    """For what the agent has not yet carried when an attempt ends."""
    piece = StreamPiece(stream=artifact_id, offset=offset, data=data)
    return StreamPosition(size=append_piece(backend, caller, piece))
