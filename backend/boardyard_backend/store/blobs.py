# SPDX-License-Identifier: Apache-2.0
"""Files named by their SHA-256. A blob is either whole or absent.

A blob is stored or looked up before a row refers to it, and must not be collected in between. So
its modification time says when it was last asked for, and `discard` spares a recent one. A file of
our own making is spared instead for as long as it has its first name too.
"""

import hashlib
import os
import shutil
import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from boardyard_backend.store.room import Room
from boardyard_schemas.drafts import sync_folder
from boardyard_schemas.images import Blob

NEVER_ASKED_FOR = (0, 0)


def file_sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_awaited(status: os.stat_result, since: float) -> bool:
    """Whether a row may be about to refer to the blob."""
    return status.st_mtime >= since or status.st_nlink > 1


class BlobStore:
    def __init__(self, folder: Path, room: Room | None = None) -> None:
        self.folder = folder
        self.room = room or Room(folder, reserve_bytes=0)
        self._incoming = folder / "incoming"
        self._lock = threading.Lock()
        self._incoming.mkdir(parents=True, exist_ok=True)

    def clear_incoming(self) -> None:
        """Removes what a crash cut short."""
        for path in self._incoming.iterdir():
            shutil.rmtree(path) if path.is_dir() else path.unlink()

    def path(self, sha256: str) -> Path:
        return self.folder / sha256[:2] / sha256

    def find(self, sha256: str) -> Blob | None:
        path = self.path(sha256)
        with self._lock, suppress(FileNotFoundError):
            os.utime(path)
            return Blob(sha256=sha256, size=path.stat().st_size)
        return None

    def scan(self) -> Iterator[tuple[str, os.stat_result]]:
        for folder in sorted(self.folder.glob("[0-9a-f][0-9a-f]/")):
            for entry in os.scandir(folder):
                if len(entry.name) == 64 and entry.name.startswith(folder.name):
                    with suppress(FileNotFoundError):
                        yield entry.name, entry.stat()

    def receive(self) -> "IncomingBlob":
        return IncomingBlob(self, self._incoming)

    def workspace(self) -> tempfile.TemporaryDirectory[str]:
        """A folder from which files can be adopted, and which does not outlast a crash."""
        return tempfile.TemporaryDirectory(dir=self._incoming)

    def adopt(self, source: Path, sha256: str | None = None) -> Blob:
        """Stores a finished file of the same file system. Unlink that once a row has the hash."""
        sha256 = sha256 or file_sha256(source)
        with source.open("rb") as file:
            os.fsync(file.fileno())
        path = self.path(sha256)
        with self._lock:
            path.parent.mkdir(exist_ok=True)
            try:
                path.hardlink_to(source)
            except FileExistsError:
                os.utime(path)
            else:
                os.utime(path, NEVER_ASKED_FOR)
        sync_folder(path.parent)
        return Blob(sha256=sha256, size=source.stat().st_size)

    def discard(self, sha256: str, unless_since: float) -> bool:
        """For a blob that no row refers to. Says whether it went."""
        path = self.path(sha256)
        with self._lock, suppress(FileNotFoundError):
            if not is_awaited(path.stat(), unless_since):
                path.unlink()
                return True
        return False


class IncomingBlob:
    """An upload in progress. Nothing is left of it unless it is committed."""

    def __init__(self, store: BlobStore, folder: Path) -> None:
        self._store = store
        self._file = tempfile.NamedTemporaryFile(dir=folder)  # noqa: SIM115 (closed by __exit__)
        self._hash = hashlib.sha256()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self,
        kind: type[BaseException] | None,
        error: BaseException | None,
        traceback: TracebackType | None,
    ) -> None:
        self._file.close()

    def write(self, data: bytes) -> None:
        self._store.room.require(len(data))
        self._hash.update(data)
        self._file.write(data)

    def commit(self) -> Blob:
        self._file.flush()
        blob = self._store.adopt(Path(self._file.name), self._hash.hexdigest())
        self._store.find(blob.sha256)
        return blob
