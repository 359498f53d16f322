# SPDX-License-Identifier: Apache-2.0
"""A board's lanes of intervals. They are few enough to be sent whole, and drawn from memory."""

import gzip
from typing import Annotated

from fastapi import APIRouter, Header, HTTPException, Response
from pydantic import ValidationError

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.names import Id
from boardyard_schemas.traces.lanes import Lanes

router = APIRouter(prefix="/lanes", tags=["traces"], dependencies=PEOPLE_ONLY)


def _read(backend: Backend, artifact: ArtifactRow) -> Lanes:
    try:
        return Lanes.model_validate_json(backend.files.path(artifact).read_bytes())
    except ValidationError as error:
        reason = error.errors()[0]["msg"]
        raise HTTPException(409, f"{artifact.name} cannot be read as lanes. {reason}") from error


def lanes_under(backend: Backend, trace: ArtifactRow) -> Lanes | None:
    """Only a board's own trace has any: an observed series may have had time cut out of it."""
    if trace.kind == "trace" and trace.attempt:
        for artifact in trace.attempt.artifacts:
            if (artifact.kind, artifact.board_name) == ("lanes", trace.board_name):
                return _read(backend, artifact)
    return None


@router.get("/{artifact_id}", response_model=Lanes)
def get_lanes(
    artifact_id: Id,
    session: Reading,
    backend: TheBackend,
    accept_encoding: Annotated[str, Header(include_in_schema=False)] = "",
) -> Response:
    artifact = require(session, ArtifactRow, artifact_id)
    if artifact.kind != "lanes":
        raise HTTPException(404, f"Artifact {artifact_id} holds no lanes.")
    body, headers = _read(backend, artifact).model_dump_json().encode(), {"Vary": "Accept-Encoding"}
    if "gzip" in accept_encoding:
        body, headers["Content-Encoding"] = gzip.compress(body, compresslevel=1), "gzip"
    return Response(body, media_type="application/json", headers=headers)
