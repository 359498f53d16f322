# SPDX-License-Identifier: Apache-2.0
"""Restores a backup. It is unpacked and checked first, and takes the lab's place in a last step."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from alembic import command
from sqlalchemy import URL, Connection
from sqlalchemy.orm import Session

from boardyard_backend.backups.archive import SIGNING_KEY, Manifest, unpack
from boardyard_backend.backups.resuming import Restored, prepare_to_resume
from boardyard_backend.backups.rows import drop_tables, load_rows, revision_of, tables_of
from boardyard_backend.backups.series import BACKLOG, note_undone
from boardyard_backend.settings import Settings
from boardyard_backend.store.blobs import NEVER_ASKED_FOR, BlobStore, file_sha256
from boardyard_backend.store.columns import now
from boardyard_backend.store.database import Database, alembic_config
from boardyard_backend.store.locks import having_alone
from boardyard_backend.store.room import Room, StoreFullError, flush_journal
from boardyard_schemas.drafts import sync_folder
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.units import bytes_text


def restore(settings: Settings, source: IO[bytes], *, replace: bool) -> tuple[Manifest, Restored]:
    settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with ExitStack() as stack:
        try:
            stack.enter_context(having_alone(settings.home))
        except BlockingIOError:
            message = "The API, a backup or another restore is using this data folder."
            raise BadInputError.at((), message, "Stop it first.", str(settings.home)) from None
        if (occupied := _holds_a_lab(settings)) and not replace:
            fix = "Give --replace to discard it, or restore into another BOARDYARD_HOME."
            raise BadInputError.at((), "There is a lab here already.", fix, str(settings.home))
        blobs = BlobStore(settings.blob_dir, Room(settings.home, settings.reserve_bytes))
        blobs.clear_incoming()
        staging = Path(stack.enter_context(blobs.workspace()))
        for folder in ("blobs", "streams", "series", "set-aside"):
            (staging / folder).mkdir()
        manifest = unpack(source, partial(_place, blobs, staging))
        if occupied:
            note_undone(staging / "series", manifest.made_at, now())
        return manifest, _install(settings, blobs, staging, manifest)


def _holds_a_lab(settings: Settings) -> bool:
    if settings.sqlite_file:  # it may be too damaged to be asked
        return settings.sqlite_file.exists()
    with _opened(settings.database) as database, database.engine.connect() as connection:
        return revision_of(connection) is not None


def _place(blobs: BlobStore, staging: Path, name: str, size: int) -> Path | None:
    path = staging / name
    if path.parent.name == "blobs" and _is_stored_whole(blobs, path.name):
        return None
    try:
        blobs.room.require(size)
    except StoreFullError:
        raise StoreFullError(
            f"The disk of {blobs.folder.parent} has no room for this backup and a reserve of "
            f"{bytes_text(blobs.room.reserve_bytes)}."
        ) from None
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _is_stored_whole(blobs: BlobStore, sha256: str) -> bool:
    return blobs.path(sha256).is_file() and file_sha256(blobs.path(sha256)) == sha256


def _install(settings: Settings, blobs: BlobStore, staging: Path, manifest: Manifest) -> Restored:
    has_series = (marker := staging / "series/whole").exists()
    marker.unlink(missing_ok=True)
    with ExitStack() as undo, _new_database(settings, undo) as session:
        _fill(session.connection(), staging / "tables", manifest)
        restored = prepare_to_resume(session, partial(_seal, staging), has_series=has_series)
        session.flush()
        for blob in list((staging / "blobs").iterdir()):
            path = blobs.path(blob.name)
            if not path.exists():
                undo.callback(path.unlink, missing_ok=True)
            path.parent.mkdir(exist_ok=True)
            os.utime(blob, NEVER_ASKED_FOR)
            blob.replace(path)
        # The old lab's streams bear ids that the restored one will give out again.
        for old in (settings.stream_dir, settings.home / BACKLOG):
            _move(old, staging / "set-aside" / old.name, undo)
        _move(staging / "series", settings.home / BACKLOG, undo)
        if (key := staging / SIGNING_KEY).exists():  # if not, one that is here is not thrown away
            key.chmod(0o600)
            _move(settings.signing_key_file, staging / "set-aside" / SIGNING_KEY, undo)
            _move(key, settings.signing_key_file, undo)
        os.sync()
    return restored


def _fill(connection: Connection, dumped: Path, manifest: Manifest) -> None:
    """The rows go in as they were, and then through the migrations, as a lab's would."""
    foreign = {table.name for table in tables_of(connection)}
    command.upgrade(alembic_config(connection), manifest.revision)
    ours = [table for table in tables_of(connection) if table.name not in foreign]
    load_rows(connection, ours, dumped, manifest.last_ids)
    command.upgrade(alembic_config(connection), "head")


@contextmanager
def _new_database(settings: Settings, undo: ExitStack) -> Iterator[Session]:
    """An empty one, which replaces the lab's if the block succeeds. Nothing is then undone."""
    if (file := settings.sqlite_file) is None:
        with _opened(settings.database) as database, database.writing() as session:
            drop_tables(session.connection())
            yield session
        undo.pop_all()
        return
    with tempfile.TemporaryDirectory(dir=file.parent, prefix=".") as folder:
        draft = Path(folder, "draft.sqlite")
        with _opened(URL.create("sqlite", database=str(draft))) as database:
            with database.writing() as session:
                yield session
            flush_journal(database.engine)  # closing would hide a failure to
        for companion in ("-wal", "-shm"):
            file.with_name(file.name + companion).unlink(missing_ok=True)
        draft.replace(file)
        undo.pop_all()
    sync_folder(file.parent)


@contextmanager
def _opened(url: str | URL) -> Iterator[Database]:
    database = Database(url, on_commit=lambda changes: None)
    try:
        yield database
    finally:
        database.engine.dispose()


def _seal(staging: Path, artifact_id: int) -> str:
    stream = staging / "streams" / str(artifact_id)
    stream.touch()
    return stream.replace(staging / "blobs" / file_sha256(stream)).name


def _move(source: Path, target: Path, undo: ExitStack) -> None:
    if source.exists():
        source.rename(target)
        undo.callback(target.rename, source)
