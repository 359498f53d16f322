# SPDX-License-Identifier: Apache-2.0
"""Keeps the register maps loaded, and recently viewed recordings indexed and compared."""

from __future__ import annotations

import threading
from concurrent.futures import Future
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from anyio import CapacityLimiter
from sqlalchemy import select

from boardyard_backend.recordings.cache import BuildCache, result_of
from boardyard_backend.store.database import Database
from boardyard_backend.store.device_tables import DeviceRow
from boardyard_schemas.recordings.comparing.models import Diff, DiffOptions

if TYPE_CHECKING:
    from boardyard_schemas.recordings.comparing.comparison import Comparison
    from boardyard_schemas.recordings.devices.catalog import Catalog
    from boardyard_schemas.recordings.inspecting.inspector import Inspector

MAX_OPEN_EVENTS = 20_000_000
"""For indexes, and as many again for comparisons."""
_READS_AT_ONCE = 2


class Stored(NamedTuple):
    """A recording's file, which is a blob and so never changes."""

    path: Path
    name: str
    events: int


class Compared(NamedTuple):
    comparison: Comparison
    diff: Diff


class _Pair(NamedTuple):
    paths: tuple[Path, Path]
    options: str
    catalog_version: int


class OpenRecordings:
    def __init__(self, database: Database) -> None:
        self.whole_reads = CapacityLimiter(_READS_AT_ONCE)
        """Imports and signatures queue here, and not for the threads that serve other requests."""
        self._database = database
        self._catalog: Catalog | None = None
        self._catalog_version = 0
        self._catalog_lock = threading.Lock()
        self._inspectors: BuildCache[Path, Inspector] = BuildCache(16, MAX_OPEN_EVENTS)
        self._comparisons: BuildCache[_Pair, Compared] = BuildCache(8, MAX_OPEN_EVENTS)

    def catalog(self) -> Catalog:
        from boardyard_schemas.recordings.devices.catalog import Catalog

        with self._catalog_lock:
            if self._catalog is None:
                with self._database.reading() as session:
                    self._catalog = Catalog(session.scalars(select(DeviceRow.device)).all())
            return self._catalog

    def index(self, stored: Stored) -> Future[Inspector]:
        def build() -> Inspector:
            from boardyard_schemas.recordings.inspecting.inspector import Inspector
            from boardyard_schemas.recordings.reader import Recording

            return Inspector(Recording.open(stored.path, stored.name), self.catalog())

        return self._inspectors.start(stored.path, stored.events, build)

    async def compare(self, a: Stored, b: Stored, options: DiffOptions) -> Compared:
        # With the version, what is built from indexes that went stale meanwhile is never found.
        key = _Pair((a.path, b.path), options.model_dump_json(), self._catalog_version)
        if future := self._comparisons.find(key):
            return await result_of(future)
        first, second = [await result_of(each) for each in (self.index(a), self.index(b))]

        def build() -> Compared:
            from boardyard_schemas.recordings.comparing.comparison import Comparison

            comparison = Comparison(first, second, options)
            return Compared(comparison, comparison.diff())

        return await result_of(self._comparisons.start(key, a.events + b.events, build))

    def forget(self, path: Path) -> None:
        self._inspectors.forget(lambda key: key == path)
        self._comparisons.forget(lambda key: path in key.paths)

    def note_devices_changed(self) -> None:
        with self._catalog_lock:
            self._catalog = None
            self._inspectors.forget()
            self._catalog_version += 1
            self._comparisons.forget()
