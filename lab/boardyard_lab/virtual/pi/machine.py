# SPDX-License-Identifier: Apache-2.0
"""QEMU's raspi3b, with registers that can be tampered with."""

from collections.abc import Mapping
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path
from typing import ClassVar

from boardyard_lab.errors import BadRequestError
from boardyard_lab.virtual.bridged_devices import Attachment
from boardyard_lab.virtual.direct.machine import DirectMachine
from boardyard_lab.virtual.pi.boot import boot_options
from boardyard_lab.virtual.wiring import Wiring

_TAMPERS = tuple(f"tamper-{number}" for number in range(8))


class PiMachine(DirectMachine):
    loader = "The GPU"
    media_objects: ClassVar[Mapping[str, str]] = {
        "sd": "/machine/sd-card",
        "usb": "/machine/peripheral/usb-stick",
    }

    def __init__(self, wiring: Wiring, state_dir: Path, runner_address: tuple[str, int]) -> None:
        super().__init__(wiring, state_dir, runner_address)
        self._tampering: dict[int, str] = {}
        self._tamper_numbers = count(1)

    async def start_tampering(self, address: int, flip: int, skip: int) -> int:
        """Returns the number by which to stop it."""
        monitor = self._powered
        free = [device for device in _TAMPERS if device not in self._tampering.values()]
        if not free:
            raise BadRequestError(
                f"At most {len(_TAMPERS)} registers can be tampered with at once."
            )
        number = next(self._tamper_numbers)
        self._tampering[number] = free[0]
        for name, value in {"address": address, "skip": skip, "fired": 0, "flip": flip}.items():
            await monitor.set(f"/machine/peripheral/{free[0]}", name, value)
        return number

    async def stop_tampering(self, number: int) -> bool:
        """Returns whether it changed a read."""
        monitor = self._powered
        if number not in self._tampering:
            raise BadRequestError(f"{self.name} has no tampering {number} since its last power-on.")
        path = f"/machine/peripheral/{self._tampering[number]}"
        try:
            await monitor.set(path, "flip", 0)
            return bool(await monitor.get(path, "fired"))
        finally:
            self._tampering.pop(number, None)

    async def _put_together(self, power: AsyncExitStack, rings_fd: int) -> Attachment:
        self._tampering.clear()
        return await super()._put_together(power, rings_fd)

    def _boot_options(self, firmware: Path | None) -> list[str]:
        return boot_options(self._disk, firmware, self._folder / "boot")

    def _own_hardware(self) -> list[str]:
        return [
            *("-machine", "raspi3b", "-global", "cortex-a53-arm-cpu.cntfrq=19200000"),
            *self._drive_options("sd", "sd"),
            *(word for name in _TAMPERS for word in ("-device", f"tamper,id={name}")),
        ]
