# SPDX-License-Identifier: Apache-2.0
"""The `flashing` of a board in the inventory."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StrictInt

from boardyard_lab.validation import parse_variant
from boardyard_schemas.base import Model
from boardyard_schemas.names import Name

UBootCommand = Annotated[str, Field(pattern="^[ -~]+$", max_length=200)]


def _check_absolute(path: Path) -> Path:
    if not path.is_absolute():
        raise ValueError("This path is relative. Write it from the root, as in /srv/tftp.")
    return path


class UBootTftpFlashing(Model):
    """U-Boot fetches the image into RAM by TFTP, a chunk at a time, and writes it to the disk."""

    method: Literal["uboot-tftp"] = "uboot-tftp"
    # These defaults are the `virt` board's. A physical board must give its own.
    interface: Literal["mmc", "nvme", "sata", "scsi", "usb", "virtio"] = "virtio"
    load_address: Annotated[StrictInt, Field(ge=0, lt=1 << 64)] = 0x4100_0000
    """The start of free RAM for two chunks."""
    server: Annotated[str, Field(pattern=r"^\d{1,3}(\.\d{1,3}){3}$")] = "10.0.2.2"
    device: Annotated[StrictInt, Field(ge=0, le=255)] = 0
    chunk_mib: int = Field(default=8, ge=1, le=64)
    setup: list[UBootCommand] = Field(default=[])
    tftp_dir: Annotated[Path, AfterValidator(_check_absolute)] | None = None
    """The TFTP server's root on the lab host. Without it, labgrid's TFTPProvider is used."""


class SdMuxFlashing(Model):
    """A multiplexer hands the board's card to a host, which writes it."""

    method: Literal["sd-mux"]


class VirtualMuxFlashing(Model):
    """The virtual-board daemon writes a virtual Pi's disk."""

    method: Literal["virtual-mux"]


class FastbootFlashing(Model):
    method: Literal["fastboot"]
    partition: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w.:-]*$", max_length=64)]
    """The board's name for its whole disk."""
    command: UBootCommand | None = None
    """What makes U-Boot serve fastboot. Without it, the board must do so when switched on."""


class StrategyFlashing(Model):
    """The strategy in the board's environment file writes the image on its way to a state."""

    method: Literal["strategy"]
    state: Name
    image: Name
    """The key under `images` at which the strategy looks for the file."""


FlashingSettings = (
    UBootTftpFlashing | SdMuxFlashing | FastbootFlashing | StrategyFlashing | VirtualMuxFlashing
)

_BY_METHOD: dict[str, type[FlashingSettings]] = {
    "uboot-tftp": UBootTftpFlashing,
    "sd-mux": SdMuxFlashing,
    "fastboot": FastbootFlashing,
    "strategy": StrategyFlashing,
    "virtual-mux": VirtualMuxFlashing,
}


def parse_flashing(given: object) -> FlashingSettings:
    if isinstance(given, FlashingSettings):
        return given
    if not isinstance(given, dict):
        raise ValueError("This should be a mapping. Write one such as {method: sd-mux}.")
    return parse_variant({"method": "uboot-tftp", **given}, "method", _BY_METHOD, "method")
