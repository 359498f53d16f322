# SPDX-License-Identifier: Apache-2.0
"""Backs a lab up, whether or not it is running."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import IO

from sqlalchemy import Connection, text

from boardyard_backend.backups.archive import SIGNING_KEY, ArchiveWriter, Manifest
from boardyard_backend.backups.rows import dump_rows, last_ids, revision_of, tables_of
from boardyard_backend.backups.series import dump_series, unsent_series
from boardyard_backend.series.influx import InfluxError
from boardyard_backend.settings import Settings
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import Database
from boardyard_backend.store.locks import sharing
from boardyard_backend.store.room import Room
from boardyard_schemas.problems import BadInputError

_REBUILT = "A restore will rebuild power and metrics, but not the boards' and the queue's history."


@dataclass(frozen=True)
class Backup:
    size: int
    warnings: list[str]


def check_holds_a_lab(settings: Settings) -> None:
    if not settings.blob_dir.is_dir() or (
        settings.sqlite_file and not settings.sqlite_file.exists()
    ):
        raise _no_lab(settings)


def back_up(settings: Settings, target: IO[bytes]) -> Backup:
    check_holds_a_lab(settings)
    Room(settings.home, settings.reserve_bytes).shed_ballast()  # SQLite writes even to read
    # The first keeps a restore away, and the second a clean-up.
    with sharing(settings.home), sharing(settings.blob_dir):
        with _snapshot(settings) as (connection, streams):
            if (revision := revision_of(connection)) is None:
                raise _no_lab(settings)
            tables = tables_of(connection)
            manifest = Manifest(
                boardyard=version("boardyard"),
                revision=revision,
                made_at=now(),
                last_ids=last_ids(connection, tables),
            )
            archive = ArchiveWriter(target, manifest)
            for table in tables:
                archive.add_records(f"tables/{table.name}", dump_rows(connection, table))
            needed = set(connection.scalars(text("SELECT sha256 FROM artifacts"))) - {None}
            for name, stream in streams.items():
                archive.add(f"streams/{name}", stream, os.fstat(stream.fileno()).st_size)
        warnings = [*_add_blobs(archive, BlobStore(settings.blob_dir), needed)]
        if settings.signing_key_file.exists():  # by now, if it has signed any of those blobs
            archive.add_bytes(SIGNING_KEY, settings.signing_key_file.read_bytes())
        warnings += _add_series(archive, settings, manifest)
        archive.finish()
    return Backup(archive.size, warnings)


@contextmanager
def _snapshot(settings: Settings) -> Iterator[tuple[Connection, dict[str, IO[bytes]]]]:
    """The database at one moment, and the streams that were then open."""
    database = Database(settings.database, on_commit=lambda changes: None)
    with ExitStack() as stack:
        stack.callback(database.engine.dispose)
        connection = stack.enter_context(database.engine.connect())
        streams: dict[str, IO[bytes]] = {}
        # A stream's file goes only after a writer has recorded its blob.
        with database.writing():
            revision_of(connection)  # the first read fixes what the connection sees
            for path in _stream_files(settings.stream_dir):
                with suppress(FileNotFoundError):
                    streams[path.name] = stack.enter_context(path.open("rb"))
        yield connection, streams


def _stream_files(folder: Path) -> Iterator[Path]:
    return (path for path in folder.glob("*") if path.name.isdecimal())


def _add_blobs(archive: ArchiveWriter, blobs: BlobStore, needed: set[str]) -> Iterator[str]:
    """Yields warnings. A lab with some damage needs a backup all the more."""
    for sha256, status in blobs.scan():
        needed.discard(sha256)
        with blobs.path(sha256).open("rb") as file:
            if archive.add(f"blobs/{sha256}", file, status.st_size) != sha256:
                yield f"{file.name} does not match its hash, and was copied as it is."
    for sha256 in sorted(needed):
        yield f"{blobs.path(sha256)} is missing from the lab."


def _add_series(archive: ArchiveWriter, settings: Settings, manifest: Manifest) -> Iterator[str]:
    """Yields warnings."""
    unsent = unsent_series(settings.home)
    if settings.influx_url is None:
        archive.add_records("series", unsent)
        return
    try:
        archive.add_records(
            "series", chain(unsent, dump_series(settings.influx_url, manifest.made_at))
        )
        archive.add_bytes("series/whole", b"")
    except InfluxError as error:
        yield f"{error} {_REBUILT}"


def _no_lab(settings: Settings) -> BadInputError:
    fix = "Run this where the API runs, with its BOARDYARD_HOME and BOARDYARD_DATABASE_URL."
    return BadInputError.at((), "No lab keeps its data here.", fix, str(settings.home))
