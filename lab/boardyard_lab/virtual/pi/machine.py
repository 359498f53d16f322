# SPDX-License-Identifier: Apache-2.0
"""QEMU's raspi3b, with media that can be pulled and registers that can be tampered with."""

import asyncio
from contextlib import AsyncExitStack
from itertools import count
from pathlib import Path

from boardyard_lab.errors import BadRequestError, ImageError, LabError
from boardyard_lab.media import MEDIUM_BYTES, NOTHING_TO_BOOT, SYSTEM_DISK
from boardyard_lab.virtual.bridged_devices import Attachment
from boardyard_lab.virtual.emulator import qemu_option
from boardyard_lab.virtual.machine import Machine
from boardyard_lab.virtual.pi.boot import boot_options
from boardyard_lab.virtual.pi.drive import Drive
from boardyard_lab.virtual.pi.monitor import Monitor, open_monitor
from boardyard_lab.virtual.qemu_build import built_qemu
from boardyard_lab.virtual.rings import Activity
from boardyard_lab.virtual.wiring import Wiring

MEDIA = {"sd": "/machine/sd-card", "usb": "/machine/peripheral/usb-stick"}
"""Each one's object in QEMU."""

_TAMPERS = tuple(f"tamper-{number}" for number in range(8))


class PiMachine(Machine):
    def __init__(self, wiring: Wiring, state_dir: Path, runner_address: tuple[str, int]) -> None:
        super().__init__(wiring, state_dir)
        self.drives = {
            SYSTEM_DISK: Drive(self._disk, wiring.hardware.disk_mib << 20),
            **{name: Drive(self._folder / f"{name}.img", MEDIUM_BYTES) for name in MEDIA},
        }
        host, port = runner_address
        self._network = f"restrict=on,hostfwd=tcp:{host}:{port}-:{wiring.runner_port}"
        self._monitor: Monitor | None = None
        self._tampering: dict[int, str] = {}
        self._tamper_numbers = count(1)

    async def is_present(self, medium: str) -> bool:
        """Every power-on finds both in place."""
        return not self.is_on or bool(await self._powered.get(MEDIA[medium], "present"))

    async def pull(self, medium: str, after_bytes: int) -> None:
        await self._powered.set(MEDIA[medium], "pull-after", after_bytes)

    async def insert(self, medium: str) -> None:
        if self.is_on:
            await self._powered.set(MEDIA[medium], "present", value=True)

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

    @property
    def _powered(self) -> Monitor:
        if not (self.is_on and self._monitor):
            raise LabError(f"{self.name} is off.")
        return self._monitor

    async def _put_together(self, power: AsyncExitStack, rings_fd: int) -> Attachment:
        if not (qemu := built_qemu()):
            raise LabError(
                f"The QEMU for {self.name} has not been built. Flash an image, which builds it."
            )
        firmware = self.chip.path if self.chip.is_written else None
        try:
            boot = await asyncio.to_thread(
                boot_options, self._disk, firmware, self._folder / "boot"
            )
        except ImageError as error:
            # As on a real Pi, the power stays on and the cores never start.
            boot, news = ["-S"], f"{NOTHING_TO_BOOT}: {error}"
        else:
            news = f"The GPU starts the {'firmware' if firmware else 'kernel'}"
        self.serial_port.broadcast(f"\r\n{news}.\r\n".encode())
        self._monitor, self._monitors_end = await power.enter_async_context(open_monitor())
        self._tampering.clear()
        monitor_fd = self._monitors_end.fileno()
        return Attachment([str(qemu), *self._hardware_options(monitor_fd), *boot], [monitor_fd])

    async def _await_start(self, activity: Activity) -> None:
        self._monitors_end.close()  # or QEMU's death would go unnoticed
        await self._powered.greet()

    def _hardware_options(self, monitor_fd: int) -> list[str]:
        def drive(name: str, place: str) -> tuple[str, str]:
            file = qemu_option(self.drives[name].path)
            return "-drive", f"if={place},id={name},format=raw,cache=unsafe,file={file}"

        return [
            *("-nodefaults", "-no-user-config", "-display", "none"),
            *("-machine", "raspi3b", "-accel", "tcg,thread=multi"),
            *("-global", "cortex-a53-arm-cpu.cntfrq=19200000"),
            *("-chardev", "stdio,id=uart,signal=off", "-serial", "chardev:uart"),
            *("-chardev", f"socket,id=qmp,fd={monitor_fd}", "-mon", "chardev=qmp,mode=control"),
            *drive(SYSTEM_DISK, "none"),
            *("-device", f"virtio-blk-device,bus=virtio-mmio-bus.0,drive={SYSTEM_DISK}"),
            *("-netdev", f"user,id=net,{self._network}"),
            *("-device", "virtio-net-device,bus=virtio-mmio-bus.1,netdev=net"),
            *drive("sd", "sd"),
            *drive("usb", "none"),
            # Without a port, QEMU would put a hub before it.
            *("-device", "usb-storage,id=usb-stick,port=1,write-cache=off,drive=usb"),
            *(word for name in _TAMPERS for word in ("-device", f"tamper,id={name}")),
        ]
