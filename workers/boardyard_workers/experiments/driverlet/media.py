# SPDX-License-Identifier: Apache-2.0
"""The two media of a Raspberry Pi 3, and who drives them."""

from dataclasses import dataclass
from typing import Literal

from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_workers.experiments import BootedBoard
from boardyard_workers.experiments.driverlet.deriving.runs import Window

MediumName = Literal["sd", "usb"]


@dataclass(frozen=True)
class Drive:
    name: MediumName
    disk: str
    """While Linux drives it."""
    devices: tuple[str, ...]
    """The register maps of what its driver uses. The first names the driverlet."""
    errors: dict[str, tuple[str, ...]]
    """Status registers, and the fields in which they report errors."""

    @property
    def windows(self) -> list[Window]:
        devices = map(Catalog().require, self.devices)
        return [Window(device, device.blocks[0], device.blocks[0].base or 0) for device in devices]

    def give_to(self, board: BootedBoard, owner: Literal["linux", "secure"]) -> None:
        board.execute(f"driverlet-owner {self.name} {owner}")


DRIVES: dict[MediumName, Drive] = {
    "sd": Drive(
        "sd",
        "/dev/mmcblk0",
        ("bcm2835-sdhost", "bcm2835-dma"),
        {
            "SDHSTS": ("FIFO_ERROR", "CRC7_ERROR", "CRC16_ERROR", "CMD_TIME_OUT", "REW_TIME_OUT"),
            "SDCMD": ("FAIL_FLAG",),
        },
    ),
    "usb": Drive(
        "usb",
        "/dev/sda",
        ("bcm2835-usb",),
        {"HCINT": ("AHBERR", "STALL", "XACTERR", "BBLERR", "DATATGLERR")},
    ),
}
