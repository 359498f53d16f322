# SPDX-License-Identifier: Apache-2.0
"""A virtual board's serial port over RFC 2217. It outlives power cycles and has many readers."""

import asyncio
import re
import struct
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

import serial
from serial.rfc2217 import IAC, PortManager

from boardyard_lab.virtual.access_log import AccessLog

_MAX_UNREAD_BYTES = 1 << 20
# Any web page can make a browser post text to a local port, and this one leads to a root shell.
_FROM_A_BROWSER = re.compile(rb"[A-Z]+ /\S* HTTP/|(?:GET|POST|HEAD|OPTIONS) /|\x16\x03")


class SerialPort:
    def __init__(self, on_input: Callable[[bytes], None], access_log: AccessLog) -> None:
        self._on_input = on_input
        self._access_log = access_log
        self._clients: set[asyncio.StreamWriter] = set()

    def broadcast(self, output: bytes) -> None:
        """Send the board's output to every client. One that is far behind misses it."""
        escaped = output.replace(IAC, IAC + IAC)
        for client in self._clients:
            behind = client.transport.get_write_buffer_size() > _MAX_UNREAD_BYTES
            if not behind and not client.is_closing():
                client.write(escaped)

    async def serve_client(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        self._clients.add(writer)
        try:
            async with self._access_log.visit(writer.transport) as note:
                note("connect")
                try:
                    async for typed in _typed(reader, writer):
                        note("type")
                        self._on_input(typed)
                finally:
                    note("disconnect")
        finally:
            self._clients.remove(writer)
            writer.close()

    async def disconnect_all(self) -> None:
        while self._clients:
            for client in self._clients:
                client.transport.abort()
            await asyncio.sleep(0)


async def _typed(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter
) -> AsyncIterator[bytes]:
    """What a client sends to the board. Its Telnet options are answered on the way."""
    # A virtual UART has no line settings; a loopback port accepts and remembers them all.
    settings: Any = serial.serial_for_url("loop://")
    connection: Any = writer
    telnet = PortManager(settings, connection)
    # pyserial meets a malformed Telnet option with any of the last three.
    with suppress(OSError, struct.error, TypeError, KeyError):
        data = await reader.read(4096)
        if _FROM_A_BROWSER.match(data):
            return
        while data:
            if typed := b"".join(telnet.filter(data)):
                yield typed
            data = await reader.read(4096)
