# SPDX-License-Identifier: Apache-2.0
"""A model's process, as the daemon or a test holds it."""

import asyncio
import json
import os
import socket
from asyncio.subprocess import DEVNULL, Process
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boardyard_lab.virtual.bridge.device import Device
from boardyard_lab.virtual.bridge.memory import BusError
from boardyard_lab.virtual.bridge.protocol import REPLY, REQUEST, Operation, Surroundings
from boardyard_lab.virtual.children import start_child

_LONGEST_ANSWER = 1 << 16


@dataclass(frozen=True)
class ModelProcess:
    device: type[Device]
    process: Process
    requests: socket.socket
    interrupt: socket.socket
    """These are QEMU's ends of the sockets."""
    control: socket.socket
    _one_order: asyncio.Lock = field(default_factory=asyncio.Lock)

    async def ask(
        self,
        operation: Operation,
        offset: int = 0,
        value: int = 0,
        *,
        size: int = 4,
        secure: bool = False,
    ) -> int:
        """Make a request in QEMU's place. Raises BusError, or ConnectionError if the model ends."""
        loop = asyncio.get_running_loop()
        await loop.sock_sendall(self.requests, REQUEST.pack(operation, size, secure, offset, value))
        if len(reply := await loop.sock_recv(self.requests, REPLY.size)) != REPLY.size:
            raise ConnectionError(f"The model of {self.device.name} hung up.")
        failed, answer = REPLY.unpack(reply)
        if failed:
            raise BusError(f"{self.device.name} refused the access at {offset:#x}.")
        return int(answer)

    async def order(self, line: bytes) -> dict[str, Any]:
        """Of a model that takes orders. Raises OSError if the model ends."""
        loop = asyncio.get_running_loop()
        async with self._one_order:
            with suppress(BlockingIOError):
                self.control.recv(_LONGEST_ANSWER)  # the answer to one that was given up on
            await loop.sock_sendall(self.control, line + b"\n")
            if not (answer := await loop.sock_recv(self.control, _LONGEST_ANSWER)):
                raise ConnectionError(f"The model of {self.device.name} hung up.")
        return dict(json.loads(answer))


@asynccontextmanager
async def model_process(
    device: type[Device], surroundings: Surroundings, log: Path
) -> AsyncIterator[ModelProcess]:
    """The model is killed when the block ends. What it prints goes to `log`."""
    with ExitStack() as ours:
        with ExitStack() as theirs:
            requests, requests_fd = _socket_pair(ours, theirs)
            interrupt, interrupt_fd = _socket_pair(ours, theirs)
            control, control_fd = _socket_pair(ours, theirs)
            output = theirs.enter_context(log.open("wb"))
            process = await start_child(
                device.command(),
                stdin=DEVNULL,
                stdout=output,
                stderr=output,
                pass_fds=[requests_fd, interrupt_fd, control_fd, *surroundings.fds],
                env={
                    **os.environ,
                    **surroundings.to_environment(),
                    "BRIDGE_REQUESTS_FD": str(requests_fd),
                    "BRIDGE_INTERRUPT_FD": str(interrupt_fd),
                    "BRIDGE_CONTROL_FD": str(control_fd),
                    "PYTHONUNBUFFERED": "1",
                    "OPENBLAS_NUM_THREADS": "1",  # NumPy would start a thread for each core
                },
            )
        try:
            yield ModelProcess(device, process, requests, interrupt, control)
        finally:
            with suppress(ProcessLookupError):
                process.kill()
            await process.wait()


def _socket_pair(ours: ExitStack, theirs: ExitStack) -> tuple[socket.socket, int]:
    near, far = socket.socketpair(socket.AF_UNIX, socket.SOCK_SEQPACKET)
    near.setblocking(False)
    return ours.enter_context(near), theirs.enter_context(far).fileno()
