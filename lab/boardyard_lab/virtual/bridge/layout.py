# SPDX-License-Identifier: Apache-2.0
"""Where memory and bridged devices lie on a board, and the options that tell QEMU so."""

import re

from boardyard_lab.errors import LabError
from boardyard_lab.virtual.bridge.device import Device
from boardyard_lab.virtual.bridge.memory import Ram

RAM_BASE = 0x4000_0000
SECURE_RAM_BASE = 0x0E00_0000
SECURE_RAM_BYTES = 0x3000_0000 - SECURE_RAM_BASE

# All within what TF-A maps for devices.
SLOTS = 8
WINDOWS_BASE = 0x0910_0000
WINDOW_BYTES = 1 << 20
CLAIM_REGISTERS_BASE = 0x090C_0000
CLAIM_REGISTER_STRIDE = 0x1000
FIRST_SPI = 176


def memory_options(ram: Ram, secure_ram: Ram | None) -> list[str]:
    def backend(name: str, ram: Ram) -> list[str]:
        shared = f"size={ram.size},mem-path=/proc/self/fd/{ram.fd},share=on"
        return ["-object", f"memory-backend-file,id={name},{shared}"]

    options = [*backend("ram", ram), "-machine", "memory-backend=ram"]
    if secure_ram:
        # Debian's OP-TEE is built for a GICv3.
        options += [*backend("secure-ram", secure_ram), "-machine", "secure=on,gic-version=3"]
    return options


def bridge_options(
    device: type[Device], slot: int, *, requests_fd: int, interrupt_fd: int
) -> list[str]:
    regions = (f"{name}:{part.start}:{len(part)}" for name, part in device.regions.items())
    properties = {
        "name": device.name,
        "compatible": device.compatible.replace(",", ",,"),
        "regions": " ".join(regions),
        "address": WINDOWS_BASE + slot * WINDOW_BYTES,
        "size": device.size,
        "spi": FIRST_SPI + slot,
        "claim-address": CLAIM_REGISTERS_BASE + slot * CLAIM_REGISTER_STRIDE,
        "requests-fd": requests_fd,
        "interrupt-fd": interrupt_fd,
    }
    return ["-device", ",".join(["bridge", *(f"{k}={v}" for k, v in properties.items())])]


def check_devices(devices: tuple[type[Device], ...]) -> None:
    names = [device.name for device in devices]
    if len(set(names)) != len(names) or len(names) > SLOTS:
        raise LabError(f"A board takes up to {SLOTS} devices, each of its own name, not {names}.")
    for device in devices:
        for name in (device.name, *device.regions):
            if not re.fullmatch("[a-z][a-z0-9_-]{0,30}", name):
                raise LabError(f"{name!r} is no name for a device tree. Use a-z, 0-9, _ and -.")
        parts = device.regions.values()
        if not 0 < device.size <= WINDOW_BYTES or any(part.stop > device.size for part in parts):
            raise LabError(f"The window of {device.name} must hold its regions, in up to 1 MiB.")
