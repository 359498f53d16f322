# SPDX-License-Identifier: Apache-2.0
"""A sparse file that a board has as a disk, as it is seen from outside the board."""

import errno
import os
from collections.abc import Iterator
from pathlib import Path

from boardyard_lab.errors import BadRequestError


class Drive:
    def __init__(self, path: Path, size: int) -> None:
        self.path = path
        self.size = size
        with path.open("ab") as file:
            file.truncate(size)

    def read(self, offset: int, size: int) -> bytes:
        self._check(offset, size)
        with self.path.open("rb") as file:
            file.seek(offset)
            return file.read(size)

    def write(self, offset: int, data: bytes) -> None:
        self._check(offset, len(data))
        with self.path.open("r+b") as file:
            file.seek(offset)
            file.write(data)

    def erase(self) -> None:
        # In place, since QEMU may have it open.
        os.truncate(self.path, 0)
        os.truncate(self.path, self.size)

    def extents(self) -> Iterator[tuple[int, int]]:
        return extents_of(self.path)

    def _check(self, offset: int, size: int) -> None:
        if min(offset, size) < 0 or offset + size > self.size:
            raise BadRequestError(
                f"{size:,} bytes at {offset:,} do not lie within the disk, which has {self.size:,}."
            )


def extents_of(path: Path) -> Iterator[tuple[int, int]]:
    """The offset and size of each stretch that is not a hole."""
    with path.open("rb", buffering=0) as file:
        end = 0
        try:
            while True:
                start = file.seek(end, os.SEEK_DATA)
                end = file.seek(start, os.SEEK_HOLE)
                yield start, end - start
        except OSError as error:
            if error.errno != errno.ENXIO:
                raise
