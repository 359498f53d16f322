# SPDX-License-Identifier: Apache-2.0
"""What such boards share: a system disk, a network, and an SD card and a USB stick to pull."""

import asyncio
from abc import abstractmethod
from collections.abc import Mapping
from contextlib import AsyncExitStack
from pathlib import Path
from typing import ClassVar

from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.media import MEDIA, MEDIUM_BYTES, NOTHING_TO_BOOT, SYSTEM_DISK
from boardyard_lab.virtual.bridged_devices import Attachment
from boardyard_lab.virtual.direct.drive import Drive
from boardyard_lab.virtual.direct.monitor import Monitor, open_monitor
from boardyard_lab.virtual.emulator import qemu_option
from boardyard_lab.virtual.machine import Machine
from boardyard_lab.virtual.qemu_build import built_qemu
from boardyard_lab.virtual.rings import Activity
from boardyard_lab.virtual.wiring import Wiring


class DirectMachine(Machine):
    loader: ClassVar[str]
    """What starts the cores on real hardware."""
    media_objects: ClassVar[Mapping[str, str]]
    """Each medium's path in QEMU."""

    def __init__(self, wiring: Wiring, state_dir: Path, runner_address: tuple[str, int]) -> None:
        super().__init__(wiring, state_dir)
        self.drives = {
            SYSTEM_DISK: Drive(self._disk, wiring.hardware.disk_mib << 20),
            **{name: Drive(self._folder / f"{name}.img", MEDIUM_BYTES) for name in MEDIA},
        }
        host, port = runner_address
        self._network = f"restrict=on,hostfwd=tcp:{host}:{port}-:{wiring.runner_port}"
        self._monitor: Monitor | None = None

    async def is_present(self, medium: str) -> bool:
        """Every power-on finds both in place."""
        return not self.is_on or bool(
            await self._powered.get(self.media_objects[medium], "present")
        )

    async def pull(self, medium: str, after_bytes: int) -> None:
        await self._powered.set(self.media_objects[medium], "pull-after", after_bytes)

    async def insert(self, medium: str) -> None:
        if self.is_on:
            await self._powered.set(self.media_objects[medium], "present", value=True)

    @abstractmethod
    def _boot_options(self, firmware: Path | None) -> list[str]:
        """Raises ImageError if the disk has nothing that this board can start."""

    @abstractmethod
    def _own_hardware(self) -> list[str]:
        """QEMU's options for the machine and its SD card."""

    @property
    def _powered(self) -> Monitor:
        if not (self.is_on and self._monitor):
            raise LabError(f"{self.name} is off.")
        return self._monitor

    def _drive_options(self, name: str, place: str = "none") -> tuple[str, str]:
        file = qemu_option(self.drives[name].path)
        return "-drive", f"if={place},id={name},format=raw,cache=unsafe,file={file}"

    async def _put_together(self, power: AsyncExitStack, rings_fd: int) -> Attachment:
        if not (qemu := built_qemu()):
            raise LabError(
                f"The QEMU for {self.name} has not been built. Flash an image, which builds it."
            )
        firmware = self.chip.path if self.chip.is_written else None
        try:
            boot = await asyncio.to_thread(self._boot_options, firmware)
        except ImageError as error:
            # As on real hardware, the power stays on and the cores never start.
            boot, news = ["-S"], f"{self.loader} {NOTHING_TO_BOOT}: {error}"
        else:
            news = f"{self.loader} starts the {'firmware' if firmware else 'kernel'}"
        self.serial_port.broadcast(f"\r\n{news}.\r\n".encode())
        self._monitor, self._monitors_end = await power.enter_async_context(open_monitor())
        monitor_fd = self._monitors_end.fileno()
        return Attachment([str(qemu), *self._hardware_options(monitor_fd), *boot], [monitor_fd])

    async def _await_start(self, activity: Activity) -> None:
        self._monitors_end.close()  # or QEMU's death would go unnoticed
        await self._powered.greet()

    def _hardware_options(self, monitor_fd: int) -> list[str]:
        return [
            *("-nodefaults", "-no-user-config", "-display", "none", "-accel", "tcg,thread=multi"),
            *self._own_hardware(),
            *("-chardev", "stdio,id=uart,signal=off", "-serial", "chardev:uart"),
            *("-chardev", f"socket,id=qmp,fd={monitor_fd}", "-mon", "chardev=qmp,mode=control"),
            *self._drive_options(SYSTEM_DISK),
            *("-device", f"virtio-blk-device,bus=virtio-mmio-bus.0,drive={SYSTEM_DISK}"),
            *("-netdev", f"user,id=net,{self._network}"),
            *("-device", "virtio-net-device,bus=virtio-mmio-bus.1,netdev=net"),
            *self._drive_options("usb"),
            # Without a port, QEMU would put a hub before it.
            *("-device", "usb-storage,id=usb-stick,port=1,write-cache=off,drive=usb"),
        ]
