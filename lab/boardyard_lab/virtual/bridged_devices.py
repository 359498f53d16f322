# SPDX-License-Identifier: Apache-2.0
"""A board's device models and the RAM that they share with QEMU, for one spell of power."""

import asyncio
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from boardyard_lab.errors import BadRequestError, LabError
from boardyard_lab.inventory import VirtualHardware
from boardyard_lab.virtual.bridge import Device, Ram, layout
from boardyard_lab.virtual.bridge.process import ModelProcess, model_process
from boardyard_lab.virtual.bridge.protocol import Operation, Surroundings

MODEL_FAILED_STATUS = 70
"""With which bridge.c ends QEMU when a model dies or hangs."""

_START_LIMIT_S = 10
_ORDER_LIMIT_S = 5


@dataclass(frozen=True)
class Attachment:
    """What QEMU must be started with."""

    options: list[str]
    fds: list[int]


@dataclass(frozen=True)
class BridgedDevices:
    devices: tuple[type[Device], ...]
    board: str
    hardware: VirtualHardware
    folder: Path
    daemon_address: tuple[str, int]
    normal_ram: list[Ram] = field(default_factory=list)
    """The one, while the power is on."""
    _taking_orders: dict[str, ModelProcess] = field(default_factory=dict)

    @asynccontextmanager
    async def powered(self, *, activity_fd: int, trustzone: bool) -> AsyncIterator[Attachment]:
        """Within the block, every model runs and has answered once."""
        async with AsyncExitStack() as stack:

            def create_ram(base: int, size: int) -> Ram:
                ram = Ram.create(base, size)
                stack.callback(os.close, ram.fd)
                return ram

            ram = create_ram(layout.RAM_BASE, self.hardware.memory_mib << 20)
            self.normal_ram.append(ram)
            stack.callback(self.normal_ram.clear)
            secure_ram = None
            if trustzone:
                secure_ram = create_ram(layout.SECURE_RAM_BASE, layout.SECURE_RAM_BYTES)
            surroundings = Surroundings(
                ram, secure_ram, activity_fd, self.hardware.cores, self.board, self.daemon_address
            )
            models = [
                await stack.enter_async_context(model_process(each, surroundings, self._log(each)))
                for each in self.devices
            ]
            await self._await_answers(models)
            self._taking_orders.update({m.device.name: m for m in models if m.device.takes_orders})
            stack.callback(self._taking_orders.clear)
            yield self._attachment(surroundings, models)

    async def order(self, name: str, line: bytes) -> dict[str, Any]:
        """Passes a line to a model, and returns its answer. An empty line only asks."""
        if not (model := self._taking_orders.get(name)):
            raise BadRequestError(
                f"{self.board} has no device {name!r} that takes orders. "
                "It has bridged devices only while it is on, with an image's own boot firmware."
            )
        try:
            async with asyncio.timeout(_ORDER_LIMIT_S):
                answer = await model.order(line)
        except OSError as error:
            raise LabError(f"The model of {name} did not answer.") from error
        if "error" in answer:
            raise BadRequestError(answer["error"])
        return answer

    def last_words(self) -> str:
        """The last line that each model printed, which for one that crashed says why."""
        lines = ((each.name, last_line(self._log(each))) for each in self.devices)
        return "".join(f" {name} said: {line}" for name, line in lines if line)

    def _log(self, device: type[Device]) -> Path:
        return self.folder / f"model-{device.name}.log"

    async def _await_answers(self, models: list[ModelProcess]) -> None:
        limit = asyncio.get_running_loop().time() + _START_LIMIT_S
        for model in models:
            try:
                async with asyncio.timeout_at(limit):
                    await model.ask(Operation.PING)
            except OSError as error:
                late = f" within {_START_LIMIT_S} s" if isinstance(error, TimeoutError) else ""
                raise LabError(
                    f"The model of {model.device.name} did not start{late}.{self.last_words()}"
                ) from error

    def _attachment(self, surroundings: Surroundings, models: list[ModelProcess]) -> Attachment:
        options = layout.memory_options(surroundings.ram, surroundings.secure_ram)
        if surroundings.secure_ram:
            options += ["-serial", f"file:{self.folder / 'secure.log'}"]
        fds = surroundings.fds
        for slot, model in enumerate(models):
            requests, interrupt = model.requests.fileno(), model.interrupt.fileno()
            options += layout.bridge_options(
                model.device, slot, requests_fd=requests, interrupt_fd=interrupt
            )
            fds += [requests, interrupt]
        return Attachment(options, fds)


def last_line(log: Path) -> str:
    try:
        with log.open("rb") as file:
            file.seek(max(0, file.seek(0, os.SEEK_END) - 300))
            return file.read().decode(errors="replace").strip().rpartition("\n")[2]
    except OSError:
        return ""
