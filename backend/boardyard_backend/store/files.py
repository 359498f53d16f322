# SPDX-License-Identifier: Apache-2.0
"""An artifact's bytes: first a stream that grows by offset, then a blob."""

import threading
from contextlib import suppress
from pathlib import Path

from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.tables import ArtifactRow

_REMEMBERED_SEALS = 10_000


class ArtifactFiles:
    def __init__(self, folder: Path, blobs: BlobStore) -> None:
        self._folder = folder
        self._blobs = blobs
        self._lock = threading.Lock()
        self._just_sealed: dict[int, str] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, artifact: ArtifactRow) -> Path:
        if sha256 := self._sealed_as(artifact):
            return self._blobs.path(sha256)
        return self._stream_path(artifact.id)

    def size(self, artifact: ArtifactRow) -> int:
        try:
            return self.path(artifact).stat().st_size
        except FileNotFoundError:
            return 0

    def append(self, artifact: ArtifactRow, offset: int, data: bytes) -> int:
        """Stores what is new in `data` and returns the stream's size.

        Sending a piece twice is harmless, and one that would leave a hole is dropped.
        """
        with self._lock:
            path, size = self.path(artifact), self.size(artifact)
            # A second link means that the stream is being sealed, and is already a blob.
            if self._sealed_as(artifact) or offset > size or (size and path.stat().st_nlink > 1):
                return size
            new = data[size - offset :]
            self._blobs.room.require(len(new))
            with path.open("ab") as file:
                return size + file.write(new)

    def open_bytes(self) -> int:
        """What the streams that are not yet blobs take."""
        total = 0
        for path in self._folder.iterdir():
            with suppress(FileNotFoundError):
                status = path.stat()
                total += status.st_size if status.st_nlink == 1 else 0
        return total

    def seal(self, artifact: ArtifactRow) -> str:
        """Stores the stream as a blob. Call `drop_stream` once the returned hash is saved."""
        path = self._stream_path(artifact.id)
        with self._lock:
            if sha256 := self._sealed_as(artifact):
                return sha256
            path.touch()
            sha256 = self._just_sealed[artifact.id] = self._blobs.adopt(path).sha256
            if len(self._just_sealed) > _REMEMBERED_SEALS:
                del self._just_sealed[next(iter(self._just_sealed))]
            return sha256

    def drop_stream(self, artifact_id: int) -> None:
        self._stream_path(artifact_id).unlink(missing_ok=True)

    def _sealed_as(self, artifact: ArtifactRow) -> str | None:
        """A request may hold a row that it read just before the stream was sealed and dropped."""
        return artifact.sha256 or self._just_sealed.get(artifact.id)

    def _stream_path(self, artifact_id: int) -> Path:
        return self._folder / str(artifact_id)
