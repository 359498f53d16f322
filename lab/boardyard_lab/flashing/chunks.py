# SPDX-License-Identifier: Apache-2.0
"""An image in pieces. Each is made ready while the board is busy with the one before."""

import os
import zlib
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.flashing.lz4_frame import lz4_frame

SECTOR_BYTES = 512
_START_BYTES = 1 << 16


@dataclass(frozen=True)
class Span:
    offset: int
    size: int
    crc32: int


@dataclass(frozen=True)
class Chunk(Span):
    """Whole sectors."""

    content: bytes
    packed: bytes
    start: Span


def chunks_of(image: Path, chunk_bytes: int) -> Iterator[Chunk]:
    with image.open("rb") as file, ThreadPoolExecutor(1) as ahead:

        def prepare(offset: int) -> Chunk | None:
            if not (content := os.pread(file.fileno(), chunk_bytes, offset)):
                return None
            content += bytes(-len(content) % SECTOR_BYTES)
            head = content[:_START_BYTES]
            start = Span(offset, len(head), zlib.crc32(head))
            return Chunk(
                offset, len(content), zlib.crc32(content), content, lz4_frame(content), start
            )

        coming = ahead.submit(prepare, 0)
        while chunk := coming.result():
            coming = ahead.submit(prepare, chunk.offset + chunk_bytes)
            yield chunk
