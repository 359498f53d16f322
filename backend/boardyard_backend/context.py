# SPDX-License-Identifier: Apache-2.0
"""The backend's long-lived parts, and how a route asks for them."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import Annotated, TypeVar

from fastapi import Depends, HTTPException
from sqlalchemy.orm import Session
from starlette.requests import HTTPConnection

from boardyard_backend.changes import ChangeFeed
from boardyard_backend.recordings.open_recordings import OpenRecordings
from boardyard_backend.recordings.signing_key import LabKey
from boardyard_backend.results.records import RunRecords
from boardyard_backend.series.influx import Influx
from boardyard_backend.settings import Settings
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.database import Database
from boardyard_backend.store.files import ArtifactFiles
from boardyard_backend.store.room import Room
from boardyard_backend.store.rows import Row
from boardyard_backend.store.tables import ArtifactRow
from boardyard_backend.store.upkeep_tables import RemovedArtifactRow
from boardyard_backend.traces.open_traces import OpenTraces

_R = TypeVar("_R", bound=Row)
_READERS = 16


class Backend:
    def __init__(self, settings: Settings) -> None:
        settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.settings = settings
        self.changes = ChangeFeed()
        self.room = Room(settings.home, settings.reserve_bytes)
        self.database = Database(settings.database, self.changes.publish)
        self.readers = asyncio.Semaphore(_READERS)
        self.blobs = BlobStore(settings.blob_dir, self.room)
        self.files = ArtifactFiles(settings.stream_dir, self.blobs)
        self.traces = OpenTraces()
        self.recordings = OpenRecordings(self.database)
        self.signing_key = LabKey(settings.signing_key_file)
        self.records = RunRecords()
        self.influx = Influx(settings.influx_url) if settings.influx_url else None


async def _backend(connection: HTTPConnection) -> Backend:
    backend: Backend = connection.state.backend
    return backend


TheBackend = Annotated[Backend, Depends(_backend)]


async def _readers_turn(backend: TheBackend) -> AsyncIterator[None]:
    """A request keeps its connection while it waits for a thread, and PostgreSQL has only 100."""
    async with backend.readers:
        yield


def _reading(
    backend: TheBackend, _turn: Annotated[None, Depends(_readers_turn, scope="function")]
) -> Iterator[Session]:
    with backend.database.reading() as session:
        yield session


Reading = Annotated[Session, Depends(_reading, scope="function")]
"""Routes that write open `backend.database.writing()` themselves, and so hold the lock briefly."""


def require(session: Session, table: type[_R], key: int, noun: str | None = None) -> _R:
    row = session.get(table, key)
    if row is None:
        if table is ArtifactRow and (removed := session.get(RemovedArtifactRow, key)):
            day = f"{removed.removed_at:%Y-%m-%d}"
            raise HTTPException(404, f"Clean-up removed {removed.name} on {day}.")
        noun = noun or table.__name__.removesuffix("Row").lower()
        raise HTTPException(404, f"There is no {noun} {key}.")
    return row
