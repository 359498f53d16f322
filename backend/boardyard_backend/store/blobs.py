# SPDX-License-Identifier: Apache-2.0
"""Files named by their SHA-256. A blob is either whole or absent."""

import hashlib
import os
import shutil
import tempfile
from pathlib import Path
from types import TracebackType
from typing import Self

from boardyard_schemas.images import Blob


class BlobStore:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._incoming = folder / "incoming"
        shutil.rmtree(self._incoming, ignore_errors=True)  # uploads that a crash cut short
        self._incoming.mkdir(parents=True)

    def path(self, sha256: str) -> Path:
        return self._folder / sha256[:2] / sha256

    def find(self, sha256: str) -> Blob | None:
        path = self.path(sha256)
        return Blob(sha256=sha256, size=path.stat().st_size) if path.is_file() else None

    def receive(self) -> "IncomingBlob":
        return IncomingBlob(self, self._incoming)

    def workspace(self) -> tempfile.TemporaryDirectory[str]:
        """A folder from which files can be adopted, and which does not outlast a crash."""
        return tempfile.TemporaryDirectory(dir=self._incoming)

    def adopt(self, source: Path, sha256: str | None = None) -> Blob:
        """Stores a finished file of the same file system, which the caller may then unlink."""
        with source.open("rb") as file:
            sha256 = sha256 or hashlib.file_digest(file, "sha256").hexdigest()
            os.fsync(file.fileno())
        path = self.path(sha256)
        path.parent.mkdir(exist_ok=True)
        try:
            path.hardlink_to(source)
        except FileExistsError:
            pass
        else:
            _sync_folder(path.parent)
        return Blob(sha256=sha256, size=path.stat().st_size)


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
        self._hash.update(data)
        self._file.write(data)

    def commit(self) -> Blob:
        self._file.flush()
        return self._store.adopt(Path(self._file.name), self._hash.hexdigest())


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
