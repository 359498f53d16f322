# SPDX-License-Identifier: Apache-2.0
"""Test requests and their data, as firmware/driverlet/include/driverlet/payload.h makes it."""

from typing import NamedTuple

import numpy as np

BLOCK_BYTES = 512
_MULTIPLIER = 0x9E3779B1
_INVERSE = pow(_MULTIPLIER, -1, 2**32)


class Request(NamedTuple):
    write: bool
    sector: int
    blocks: int
    tag: int
    """Chooses the data that it writes, or should read."""

    @property
    def line(self) -> str:
        """As the recorder and the `driverlet` program take it."""
        return f"{'write' if self.write else 'read'} {self.sector} {self.blocks} {self.tag}\n"

    @property
    def sectors(self) -> range:
        return range(self.sector, self.sector + self.blocks)

    @property
    def offset(self) -> int:
        return self.sector * BLOCK_BYTES

    @property
    def size(self) -> int:
        return self.blocks * BLOCK_BYTES

    def data(self) -> bytes:
        indexes = np.arange(self.size // 4, dtype="<u4") + np.uint32(self.tag)
        return (indexes * np.uint32(_MULTIPLIER)).tobytes()

    def offset_of(self, word: int) -> int | None:
        """Where the data has this word, if it does."""
        offset = (word * _INVERSE - self.tag) % 2**32 * 4
        return offset if offset < self.size else None
