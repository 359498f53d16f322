# SPDX-License-Identifier: Apache-2.0
"""Named pipes, by which the agent reaches a lease's process. Neither ever waits for the other."""

import os
import select
from contextlib import suppress
from pathlib import Path

_READ_BYTES = 4096


class Pipe:
    """The reading end. It stays open for as long as the process lives."""

    def __init__(self, path: Path) -> None:
        with suppress(FileExistsError):
            os.mkfifo(path, 0o600)
        self._file = os.open(path, os.O_RDWR | os.O_NONBLOCK)

    def read(self, timeout_s: float) -> bytes:
        readable, _, _ = select.select([self._file], [], [], timeout_s)
        return os.read(self._file, _READ_BYTES) if readable else b""

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._file, data)


def write_if_read(path: Path, data: bytes) -> None:
    """The bytes are dropped if nobody reads the pipe, or it is full."""
    with suppress(OSError):
        file = os.open(path, os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(file, data)
        finally:
            os.close(file)
