# SPDX-License-Identifier: Apache-2.0
"""Follows GPU memory through the log, word by word, to tell what the CPU and the GPU wrote."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.recordings.layout import MAX_DUMP_BYTES, PAGE_BYTES

Words = NDArray[np.uint32]
Indexes = NDArray[np.intp]

PAGE_WORDS = PAGE_BYTES // 4


class Change(NamedTuple):
    """Words of one buffer object, by ascending index."""

    indexes: Indexes
    values: Words


class BufferObject:
    def __init__(self, address: int, size: int) -> None:
        self.address, self.size = address, size
        self.words: Words = np.zeros(size // 4, np.uint32)
        self._from_gpu = np.zeros(size // 4, bool)

    def update(self, pages: Mapping[int, bytes], *, by_gpu: bool) -> Change:
        """Takes those of the pages that are its own."""
        changed = [np.zeros(0, np.intp)]
        for address in sorted(at for at in pages if 0 <= at - self.address < self.size):
            start = (address - self.address) // 4
            page, new = slice(start, start + PAGE_WORDS), np.frombuffer(pages[address], "<u4")
            changed.append(start + np.flatnonzero(self.words[page] != new))
            self.words[page] = new
        indexes = np.concatenate(changed)
        self._from_gpu[indexes] = by_gpu
        return Change(indexes, self.words[indexes])

    def set_up(self) -> Change:
        """What it holds, less zeros and what the jobs of earlier inferences left."""
        indexes = np.flatnonzero((self.words != 0) & ~self._from_gpu)
        return Change(indexes, self.words[indexes])


@dataclass
class Upload:
    """What a replay must write to a buffer object before a job."""

    address: int
    """Of the buffer object."""
    change: Change
    is_first: bool
    """All else in it is still zero, so whole pages may be written."""

    def leave_out(self, address: int, size: int) -> None:
        indexes, values = self.change
        start = (address - self.address) // 4
        kept = (indexes < start) | (indexes >= start + size // 4)
        self.change = Change(indexes[kept], values[kept])

    def dumps(self) -> Iterator[tuple[int, bytes]]:
        """Each one's GPU address and bytes."""
        indexes, values = self.change
        unit = PAGE_WORDS if self.is_first else 1
        is_apart = np.diff(indexes // unit) > 1
        is_full = np.diff(indexes // (MAX_DUMP_BYTES // 4)) > 0
        cuts = np.flatnonzero(is_apart | is_full) + 1
        for some, their in zip(np.split(indexes, cuts), np.split(values, cuts), strict=True):
            if len(some):
                start = int(some[0]) // unit * unit
                dump = np.zeros(int(some[-1]) + 1 - start, "<u4")
                dump[some - start] = their
                yield self.address + 4 * start, dump.tobytes()
