# SPDX-License-Identifier: Apache-2.0
"""What the routes for recordings take from a request."""

from collections.abc import Awaitable
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from fastapi import Depends, HTTPException, Query
from pydantic import Field
from sqlalchemy.orm import Session

from boardyard_backend.context import Backend, TheBackend, require
from boardyard_backend.recordings.cache import result_of
from boardyard_backend.recordings.open_recordings import Compared, Stored
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.names import Id
from boardyard_schemas.recordings.comparing.models import DiffOptions
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.models import EventFilter, EventIndex, KindName

if TYPE_CHECKING:
    from boardyard_schemas.recordings.inspecting.inspector import Inspector
else:
    Inspector = Any  # FastAPI evaluates annotations

_T = TypeVar("_T")

Words = Annotated[str, Query(max_length=200)]


def recording_row(session: Session, artifact_id: int) -> ArtifactRow:
    artifact = require(session, ArtifactRow, artifact_id, "recording")
    if artifact.kind != "recording":
        raise HTTPException(404, f"Artifact {artifact_id} is not a recording.")
    return artifact


def stored_file(backend: Backend, artifact: ArtifactRow) -> Stored:
    assert artifact.contents
    if artifact.contents.summary is None:
        raise HTTPException(409, artifact.contents.damage)
    return Stored(backend.files.path(artifact), artifact.name, artifact.contents.summary.events)


def _stored(recording_id: Id, backend: TheBackend) -> Stored:
    # A session of its own, which is closed before the request waits for an index.
    with backend.database.reading() as session:
        return stored_file(backend, recording_row(session, recording_id))


def _other(other_id: Id, backend: TheBackend) -> Stored:
    return _stored(other_id, backend)


_TheStored = Annotated[Stored, Depends(_stored)]


async def _undamaged(opening: Awaitable[_T]) -> _T:
    """The file was whole when it was stored, so this is no fault of the request's."""
    try:
        return await opening
    except DamageError as error:
        raise HTTPException(409, str(error)) from error
    except FileNotFoundError as error:
        raise HTTPException(409, "The recording's file is missing from the lab.") from error


async def _inspector(stored: _TheStored, backend: TheBackend) -> Inspector:
    return await _undamaged(result_of(backend.recordings.index(stored)))


TheInspector = Annotated[Inspector, Depends(_inspector)]


async def _compared(
    a: _TheStored,
    b: Annotated[Stored, Depends(_other)],
    backend: TheBackend,
    ignore: Annotated[
        tuple[Annotated[str, Field(max_length=200)], ...],
        Query(max_length=64, description=DiffOptions.model_fields["ignore"].description),
    ] = (),
    exact: Annotated[
        bool, Query(description=DiffOptions.model_fields["exact"].description)
    ] = False,
) -> Compared:
    options = DiffOptions(ignore=sorted(set(ignore)), exact=exact)
    return await _undamaged(backend.recordings.compare(a, b, options))


TheComparison = Annotated[Compared, Depends(_compared)]


async def _filter(
    q: Annotated[Words, Query(description=EventFilter.model_fields["q"].description)] = "",
    kinds: Annotated[tuple[KindName, ...], Query(max_length=32)] = (),
    first: EventIndex = 0,
    last: EventIndex | None = None,
    unfold: bool = False,
) -> EventFilter:
    return EventFilter(q=q, kinds=list(kinds), first=first, last=last, unfold=unfold)


TheFilter = Annotated[EventFilter, Depends(_filter)]
