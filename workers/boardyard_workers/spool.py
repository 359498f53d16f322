# SPDX-License-Identifier: Apache-2.0
"""A lease's folder on the lab host: where its process and the agent meet."""

import fcntl
import os
import shutil
import signal
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from boardyard_schemas.agent_link import MAX_PIECE_BYTES, StreamPiece

_PROBE_S = 0.05


class Spool:
    def __init__(self, state_dir: Path, lease_id: int) -> None:
        self.lease_id = lease_id
        self.folder = state_dir / "spool" / str(lease_id)
        self.driving = self.folder / "driving"
        """Exists from before a board is touched until all are off and unlocked."""
        self.bell = self.folder / "bell"
        """A pipe. Any byte has the process send a heartbeat."""
        self.keys = self.folder / "keys"
        """A pipe for what a person types."""
        self._holder = self.folder / "holder"

    @classmethod
    def existing(cls, state_dir: Path) -> list["Spool"]:
        return [cls(state_dir, int(path.name)) for path in state_dir.glob("spool/[0-9]*")]

    def stream_path(self, stream: int) -> Path:
        return self.folder / f"{stream}.stream"

    def pieces(self, stream: int, offset: int) -> Iterator[StreamPiece]:
        """What the stream holds beyond `offset`."""
        with suppress(FileNotFoundError), self.stream_path(stream).open("rb") as file:
            file.seek(offset)
            while data := file.read(MAX_PIECE_BYTES):
                yield StreamPiece(stream=stream, offset=offset, data=data)
                offset += len(data)

    def hold(self) -> IO[str] | None:
        """Makes this process the holder until it dies or closes the file, unless there is one.

        The holder must lead its own process group.
        """
        self.folder.mkdir(parents=True, exist_ok=True)
        lock = self._holder.open("a")
        if not _try_lock(lock, fcntl.LOCK_EX):
            time.sleep(_PROBE_S)  # it may have met a probe of `is_held`
            if not _try_lock(lock, fcntl.LOCK_EX):
                lock.close()
                return None
        lock.truncate(0)
        print(os.getpid(), file=lock, flush=True)
        return lock

    def is_held(self) -> bool:
        try:
            with self._holder.open() as lock:
                return not _try_lock(lock, fcntl.LOCK_SH)
        except FileNotFoundError:
            return False

    def kill_holder(self) -> None:
        """The lock proves that the recorded id is still the holder's."""
        with suppress(ProcessLookupError, FileNotFoundError, ValueError):
            group = int(self._holder.read_text())
            if self.is_held():
                os.killpg(group, signal.SIGKILL)

    def age_s(self) -> float:
        return time.time() - self.folder.stat().st_mtime

    def remove(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


def _try_lock(file: IO[str], kind: int) -> bool:
    try:
        fcntl.flock(file, kind | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True
