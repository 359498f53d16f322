# SPDX-License-Identifier: Apache-2.0
"""QEMU's machine protocol, as far as reading and setting properties."""

import asyncio
import json
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from itertools import count

from boardyard_lab.errors import LabError

_ANSWER_LIMIT_S = 20


class Monitor:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer
        self._turn = asyncio.Lock()
        self._numbers = count()

    async def greet(self) -> None:
        """Returns once QEMU has put its machine together."""
        await self._execute("qmp_capabilities")

    async def get(self, path: str, name: str) -> object:
        return await self._execute("qom-get", path=path, property=name)

    async def set(self, path: str, name: str, value: int) -> None:
        await self._execute("qom-set", path=path, property=name, value=value)

    async def _execute(self, command: str, **arguments: object) -> object:
        request = {"execute": command, "arguments": arguments, "id": next(self._numbers)}
        try:
            async with self._turn, asyncio.timeout(_ANSWER_LIMIT_S):
                self._writer.write(json.dumps(request).encode() + b"\n")
                # Its greeting, its events and its answers to abandoned requests come in between.
                while line := await self._reader.readline():
                    if (answer := json.loads(line)).get("id") != request["id"]:
                        continue
                    if "error" in answer:
                        raise LabError(f"QEMU refused {command}: {answer['error']['desc']}.")
                    return answer["return"]
        except OSError as error:
            raise LabError(f"QEMU did not answer {command}.") from error
        raise LabError(f"QEMU ended before it answered {command}.")


@asynccontextmanager
async def open_monitor() -> AsyncIterator[tuple[Monitor, socket.socket]]:
    """With the socket to give to QEMU. No other process can reach it."""
    ours, theirs = socket.socketpair()
    with theirs:
        reader, writer = await asyncio.open_connection(sock=ours)
        with closing(writer):
            yield Monitor(reader, writer), theirs
