# SPDX-License-Identifier: Apache-2.0
"""The inventory: a YAML file that describes the boards of one lab host."""

import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PlainValidator, field_validator, model_validator

from boardyard_lab.meters.settings import MeterSettings, SigrokSettings, is_simulated, parse_meter
from boardyard_lab.shipped import shipped_dir
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.names import Name, Title
from boardyard_schemas.yaml_files import load_model

_Seconds = Annotated[float, Field(gt=0, le=86_400)]


def _check_tag_key(key: str) -> str:
    if key == "kind":
        raise ValueError("The tag 'kind' is taken from the board's own 'kind'. Remove it.")
    if not re.fullmatch("[a-z][a-z0-9_]+", key):
        raise ValueError(
            "labgrid does not accept this tag. "
            "Use two or more lower-case letters, digits or '_', starting with a letter."
        )
    return key


class VirtualHardware(Model):
    """What QEMU emulates."""

    cores: int = Field(default=2, ge=1, le=8)
    memory_mib: int = Field(default=1024, ge=256, le=65_536)
    disk_mib: int = Field(default=2048, ge=1, le=1_048_576)


class UBootTftpFlashing(Model):
    """U-Boot fetches the image into RAM by TFTP, a chunk at a time, and writes it to the disk."""

    method: Literal["uboot-tftp"] = "uboot-tftp"
    chunk_mib: int = Field(default=8, ge=1, le=64)


class Login(Model):
    username: Title = "root"
    password: Annotated[str, Field(pattern="^[ -~]*$")] = ""


class Timeouts(Model):
    bootloader_s: _Seconds = 30
    """From power-on to the boot loader's prompt."""
    flash_s: _Seconds = 900
    boot_s: _Seconds = 120
    """From the boot loader to a connected runner."""


class BoardDescription(Model):
    name: Name
    """The name of its labgrid place."""
    kind: Name
    tags: dict[Annotated[str, AfterValidator(_check_tag_key)], Title] = Field(default_factory=dict)
    virtual: VirtualHardware | None = None
    flashing: UBootTftpFlashing = UBootTftpFlashing()
    meter: Annotated[MeterSettings | None, PlainValidator(parse_meter)] = None
    console: Annotated[str, Field(pattern=r"^[A-Za-z0-9,]+$")] = "ttyAMA0"
    """The kernel's console device."""
    login: Login = Login()
    timeouts: Timeouts = Timeouts()

    @property
    def origin(self) -> Origin:
        """The origin of what programs on the board report."""
        return Origin.EMULATED if self.virtual else Origin.MEASURED

    @property
    def power_origin(self) -> Origin | None:
        if self.meter is None:
            return None
        simulated = is_simulated(self.meter, on_virtual_board=self.virtual is not None)
        return Origin.MODELLED if simulated else Origin.MEASURED

    @model_validator(mode="after")
    def _check_hardware(self) -> Self:
        if self.virtual is None:
            raise ValueError("Only virtual boards are supported. Add 'virtual: {}'.")
        if self.kind != "virt":
            raise ValueError(f"No virtual board is of kind '{self.kind}'. Write 'kind: virt'.")
        return self


class Inventory(Model):
    boards: list[BoardDescription]

    @property
    def needs_sigrok(self) -> bool:
        return any(isinstance(board.meter, SigrokSettings) for board in self.boards)

    @field_validator("boards")
    @classmethod
    def _check_names(cls, boards: list[BoardDescription]) -> list[BoardDescription]:
        for name, count in Counter(board.name for board in boards).items():
            if count > 1:
                raise ValueError(f"{count} boards are named '{name}'. Give each its own name.")
        return boards


def load_inventory(path: Path) -> Inventory:
    """Raises BadInputError with the line, the field and the fix."""
    return load_model(path, Inventory)


def default_inventory() -> Path:
    return shipped_dir("inventory") / "virtual.yaml"
