# SPDX-License-Identifier: Apache-2.0
"""What a board has printed, over one lease after another."""

from contextlib import suppress

from sqlalchemy import select

from boardyard_backend.context import Backend
from boardyard_backend.store.tables import ArtifactRow

HISTORY_BYTES = 256 << 10
_HISTORY_LEASES = 5
# A soft reset first, so that one lease's colours and modes do not spoil the next one's.
_DIVIDER = "\x1b[?1049l\x1b[!p\r\n\x1b[2m──── {:%Y-%m-%d %H:%M:%S} UTC ────\x1b[0m\r\n"


class Transcript:
    def __init__(self, backend: Backend, board: str) -> None:
        self.stream = 0
        """The artifact that is being followed."""
        self._backend = backend
        self._board = board
        self._offset = 0

    def read(self) -> bytes:
        """What is new since the last call. A reader that is far behind gets only the end."""
        consoles = select(ArtifactRow).filter_by(board_name=self._board, kind="console")
        newest = consoles.where(ArtifactRow.id >= self.stream).order_by(ArtifactRow.id.desc())
        with self._backend.database.reading() as session:
            streams = session.scalars(newest.limit(_HISTORY_LEASES)).all()
            return b"".join(map(self._read_on, reversed(streams)))[-HISTORY_BYTES:]

    def _read_on(self, stream: ArtifactRow) -> bytes:
        if stream.id != self.stream:
            self.stream, self._offset = stream.id, 0
        divider = b"" if self._offset else _DIVIDER.format(stream.created_at).encode()
        start = max(self._offset, self._backend.files.size(stream) - HISTORY_BYTES)
        with suppress(FileNotFoundError), self._backend.files.path(stream).open("rb") as file:
            file.seek(start)
            if data := file.read(HISTORY_BYTES):
                self._offset = start + len(data)
                return divider + data
        return b""
