# SPDX-License-Identifier: Apache-2.0
"""Lets other machines and containers reach a board's runner.

QEMU shows the board a caller's real address unless that is on loopback, and a board has no route
by which to answer one. So such callers come through here.
"""

import asyncio
from asyncio import StreamReader, StreamWriter
from contextlib import closing, suppress

_CHUNK_BYTES = 1 << 16


async def relay(target: tuple[str, int], reader: StreamReader, writer: StreamWriter) -> None:
    """Serves one connection, until either side hangs up."""
    with closing(writer), suppress(OSError):
        board_reader, board_writer = await asyncio.open_connection(*target)
        await asyncio.gather(_copy(reader, board_writer), _copy(board_reader, writer))


async def _copy(reader: StreamReader, writer: StreamWriter) -> None:
    with closing(writer), suppress(OSError):
        while data := await reader.read(_CHUNK_BYTES):
            writer.write(data)
            await writer.drain()
