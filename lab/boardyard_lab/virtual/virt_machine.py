# SPDX-License-Identifier: Apache-2.0
"""QEMU's virt, with its activity plugin and, under an image's own firmware, bridged devices."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from boardyard_lab.errors import BadRequestError, LabError
from boardyard_lab.virtual.bridge import Device
from boardyard_lab.virtual.bridged_devices import Attachment, BridgedDevices
from boardyard_lab.virtual.emulator import Emulator
from boardyard_lab.virtual.machine import Machine
from boardyard_lab.virtual.qemu_build import built_qemu
from boardyard_lab.virtual.rings import Activity
from boardyard_lab.virtual.wiring import Wiring, tftp_dir


class VirtMachine(Machine):
    def __init__(
        self,
        wiring: Wiring,
        emulator: Emulator,
        state_dir: Path,
        runner_address: tuple[str, int],
        *,
        devices: tuple[type[Device], ...],
        daemon_address: tuple[str, int],
    ) -> None:
        super().__init__(wiring, state_dir)
        tftp = tftp_dir(state_dir, self.name)
        tftp.mkdir(exist_ok=True)
        self._default_emulator = emulator
        self._devices = BridgedDevices(
            devices, self.name, wiring.hardware, self._folder, daemon_address
        )
        self._command = partial(
            Emulator.command,
            hardware=wiring.hardware,
            disk=self._disk,
            tftp=tftp,
            runner_address=runner_address,
            runner_port=wiring.runner_port,
        )

    async def order_device(self, name: str, line: bytes) -> dict[str, Any]:
        return await self._devices.order(name, line)

    def dumps(self) -> tuple[Path, Path]:
        """The files of its ordinary memory and its disk."""
        if not self._devices.normal_ram:
            raise BadRequestError(f"{self.name} shares its RAM only under an image's own firmware.")
        return Path(f"/proc/self/fd/{self._devices.normal_ram[0].fd}"), self._disk

    def take_instruction_count(self) -> list[int | None]:
        return self._history[-1].take_instruction_count()

    async def _put_together(self, power: AsyncExitStack, rings_fd: int) -> Attachment:
        emulator, bridged = self._default_emulator, Attachment([], [rings_fd])
        if self.chip.is_written:
            if not (qemu := built_qemu()):
                raise LabError(
                    f"{self.name} has an image's firmware, but this host has not built the QEMU "
                    "for it. Flash an image, which builds it if need be."
                )
            emulator = replace(emulator, qemu=qemu, firmware=self.chip.path)
            bridged = await power.enter_async_context(
                self._devices.powered(activity_fd=rings_fd, trustzone=self.chip.wants_trustzone)
            )
        command = self._command(emulator, rings_fd=rings_fd)
        return Attachment([*command, *bridged.options], bridged.fds)

    async def _await_start(self, activity: Activity) -> None:
        while not activity.cores[0].written:
            if not self.is_on:
                raise LabError("QEMU ended.")
            await asyncio.sleep(0.01)

    def _last_words(self) -> str:
        return self._devices.last_words()
