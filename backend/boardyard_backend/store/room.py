# SPDX-License-Identifier: Apache-2.0
"""Keeps room on the disk for the database.

Our own files leave a reserve free. Other programs do not, so a ballast file is given up, a step at
a time, when they fill the disk.
"""

import errno
import os
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import Engine

from boardyard_schemas.units import bytes_text

BALLAST_STEP_BYTES = 2 << 20
BALLAST_BYTES = 3 * BALLAST_STEP_BYTES

MAKE_ROOM = "An admin can make room on the Storage page, or with 'boardyard cleanup'."

_POSTGRES_DISK_FULL = "53100"


class StoreFullError(OSError):
    """A write was refused, as it would have eaten into the reserve."""

    def __init__(self, message: str) -> None:
        super().__init__(errno.ENOSPC, message)

    def __str__(self) -> str:
        return str(self.strerror)


def is_disk_full(error: BaseException | None) -> bool:
    """Whether this error, or its cause, is a file system's or a database's lack of room."""
    return error is not None and (
        (isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT))
        or getattr(error, "sqlite_errorcode", None)
        in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_SHMSIZE)
        or getattr(error, "sqlstate", None) == _POSTGRES_DISK_FULL
        or is_disk_full(error.__cause__)
    )


def flush_journal(engine: Engine) -> None:
    """Lets SQLite use its write-ahead log again, which would otherwise first grow to 4 MB."""
    if engine.dialect.name == "sqlite":
        with closing(engine.raw_connection()) as connection:
            connection.cursor().execute("PRAGMA wal_checkpoint").fetchall()


class Room:
    def __init__(self, folder: Path, reserve_bytes: int) -> None:
        self.reserve_bytes = reserve_bytes
        self._folder = folder
        self._ballast = folder / "ballast"

    def free_bytes(self) -> int:
        return shutil.disk_usage(self._folder).free

    def require(self, size: int = 1) -> None:
        """Raises StoreFullError unless this many bytes can be written, and the reserve be left."""
        if size and (free := self.free_bytes()) - size < self.reserve_bytes:
            raise StoreFullError(
                f"The lab's disk is too full to store this: {bytes_text(free)} is free, and "
                f"{bytes_text(self.reserve_bytes)} is kept for the database. {MAKE_ROOM}"
            )

    def why_too_full(self) -> str | None:
        """Why no work should start. What is under way has as much as the reserve to end in."""
        needed = 2 * self.reserve_bytes
        if self.free_bytes() >= needed:
            return None
        return f"The lab's disk has less than {bytes_text(needed)} free. {MAKE_ROOM}"

    def tend_ballast(self) -> None:
        """Its last step is kept for `shed_ballast`."""
        if self.free_bytes() < self.reserve_bytes + 2 * BALLAST_BYTES:
            if self._ballast_bytes() > BALLAST_STEP_BYTES:
                self.shed_ballast()
        elif self._ballast_bytes() < BALLAST_BYTES:
            with suppress(OSError), self._ballast.open("ab") as file:
                os.posix_fallocate(file.fileno(), 0, BALLAST_BYTES)

    def shed_ballast(self) -> None:
        """If the disk is full, makes room for a clean-up or a backup to work in."""
        if self.free_bytes() < BALLAST_STEP_BYTES // 2 and (size := self._ballast_bytes()):
            os.truncate(self._ballast, max(size - BALLAST_STEP_BYTES, 0))

    def _ballast_bytes(self) -> int:
        try:
            return self._ballast.stat().st_size
        except FileNotFoundError:
            return 0
