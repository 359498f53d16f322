# SPDX-License-Identifier: Apache-2.0
"""What the trustlet's files should hold, worked out on the lab host."""

import zlib
from collections.abc import Iterable, Iterator
from itertools import count

import numpy as np

from boardyard_workers.experiments.enigma.script import BLOCK_BYTES, Stamped
from boardyard_workers.experiments.enigma.segments import (
    MOST_FILES,
    MOST_OPERATION_BYTES,
    NEWEST,
    Operation,
)

_LINE_BYTES = 64


class UnplayableError(Exception):
    pass


def blocks_for(size: int) -> int:
    return -(-size // BLOCK_BYTES)


def in_pieces(operation: Operation) -> Iterator[Operation]:
    """For a read or a write at a plain offset."""
    end = operation.offset + operation.size
    for offset in range(operation.offset, end, MOST_OPERATION_BYTES):
        yield operation._replace(offset=offset, size=min(MOST_OPERATION_BYTES, end - offset))


def writing(file: int, size: int) -> list[Operation]:
    writes = in_pieces(Operation("write", file, 0, size))
    return [Operation("create", file), *writes, Operation("sync", file)]


class Shadow:
    def __init__(self, marker: bytes) -> None:
        self.files: dict[int, bytearray] = {}
        self.most_blocks = 0
        self._marker = np.frombuffer(marker, "<u4")
        self._stamp = 0
        self._newest = 0

    def stamped(self, operations: Iterable[Operation]) -> list[Stamped]:
        self._stamp = (self._stamp + 1) % 2**16
        return [Stamped(each, self._stamp) for each in operations]

    def play(self, operations: Iterable[Stamped]) -> int:
        """Returns the Adler-32 of all that is read. Raises UnplayableError."""
        checksum = 1
        for operation, stamp in operations:
            number = self._number_of(operation)
            file = self.files[number]
            start = len(file) - operation.offset if operation.from_end else operation.offset
            if not 0 <= start <= len(file):
                raise UnplayableError(f"a {operation.kind} starts outside file {number}")
            if operation.kind == "read":
                checksum = zlib.adler32(file[start : start + operation.size], checksum)
            elif operation.kind == "write":
                file[start : start + operation.size] = self._contents(stamp, start, operation.size)
                blocks = sum(blocks_for(len(each)) for each in self.files.values())
                self.most_blocks = max(self.most_blocks, blocks)
            elif operation.kind == "remove":
                del self.files[number]
        return checksum

    def _number_of(self, operation: Operation) -> int:
        if operation.kind == "create" and operation.file == NEWEST:
            self._newest = next(number for number in count() if number not in self.files)
        number = self._newest if operation.file == NEWEST else operation.file
        if number >= MOST_FILES:
            raise UnplayableError(f"it needs more than {MOST_FILES} files")
        if operation.kind == "create":
            self.files[number] = bytearray()
        if number not in self.files:
            raise UnplayableError(f"a {operation.kind} names file {number}, which is not there")
        return number

    def _contents(self, stamp: int, offset: int, size: int) -> bytes:
        first, end = offset // _LINE_BYTES, -(-(offset + size) // _LINE_BYTES)
        places = np.arange(first * 16, end * 16, dtype=np.uint32).reshape(-1, 16)
        lines = (places + np.uint32(stamp * 0x9E3779B1 % 2**32)) * np.uint32(0x85EBCA6B)
        lines[:, : len(self._marker)] = self._marker
        return lines.tobytes()[offset % _LINE_BYTES :][:size]
