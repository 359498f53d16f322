# SPDX-License-Identifier: Apache-2.0
"""The hetero board, and the faults that the lab can give its M3."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar

from boardyard_lab.errors import BadRequestError, ImageError
from boardyard_lab.hetero_faults import DEVICE_LINES, DEVICE_NAME
from boardyard_lab.virtual.direct.boot_files import read_boot_files
from boardyard_lab.virtual.direct.machine import DirectMachine

_BUS, _CONTROL = "/machine/bus", "/machine/control"
_COUNTS = {
    "hand_overs": (_CONTROL, "hand-overs"),
    "sleeps": (_CONTROL, "sleeps"),
    "most_instructions_while_stopped": (_CONTROL, "most-while-stopped"),
    "device_accesses": (_BUS, "accesses"),
    "accesses_until_error": (_BUS, "until-error"),
    "silence_to_come_ms": (_CONTROL, "silence-ms"),
}
_ORDER = re.compile(
    rf"|disarm|bus-error (?P<accesses>\d{{1,9}})"
    rf"|silence (?P<device>{'|'.join(DEVICE_LINES)}) (?P<ms>\d{{1,9}})"
)


class HeteroMachine(DirectMachine):
    loader = "The boot ROM"
    media_objects: ClassVar[Mapping[str, str]] = {
        "sd": "/machine/peripheral/sd-card",
        "usb": "/machine/peripheral/usb-stick",
    }

    async def order_device(self, name: str, line: bytes) -> dict[str, Any]:
        if name != DEVICE_NAME or not self.is_on:
            raise BadRequestError(f"{self.name} takes orders only for '{DEVICE_NAME}', while on.")
        if not (order := _ORDER.fullmatch(line.decode())):
            raise BadRequestError(
                "Order 'disarm', 'bus-error ACCESSES' or 'silence DEVICE MS', "
                f"where a device is one of {', '.join(DEVICE_LINES)}."
            )
        monitor = self._powered
        if order["device"]:
            await monitor.set(_CONTROL, "silence-line", DEVICE_LINES[order["device"]])
        if line:
            await monitor.set(_BUS, "until-error", int(order["accesses"] or 0))
            await monitor.set(_CONTROL, "silence-ms", int(order["ms"] or 0))
        return {count: await monitor.get(*place) for count, place in _COUNTS.items()}

    def _boot_options(self, firmware: Path | None) -> list[str]:
        if firmware:
            raise ImageError("this board has no chip for boot firmware")
        return read_boot_files(self._disk, self._folder / "boot").options

    def _own_hardware(self) -> list[str]:
        return [
            *("-machine", "hetero", "-m", str(self._hardware.memory_mib)),
            *self._drive_options("sd"),
            *("-device", "sd-card,id=sd-card,drive=sd"),
        ]
