# SPDX-License-Identifier: Apache-2.0
import asyncio
import random
from functools import partial

from boardyard_lab.virtual.relay import relay

CONTENT = random.Random(1).randbytes(1 << 20)


async def listen(serve):
    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    return server, server.sockets[0].getsockname()


async def reverse(reader, writer):
    writer.write((await reader.readexactly(len(CONTENT)))[::-1])
    writer.close()


async def call(address, content):
    reader, writer = await asyncio.open_connection(*address)
    writer.write(content)
    answer = await reader.read()
    writer.close()
    return answer


def test_bytes_and_hang_ups_pass_and_a_board_that_is_off_hangs_up():
    async def scenario():
        board, target = await listen(reverse)
        front, address = await listen(partial(relay, target))
        async with front:
            assert await call(address, CONTENT) == CONTENT[::-1]
            board.close()
            assert await call(address, b"") == b""

    asyncio.run(scenario())
