# SPDX-License-Identifier: Apache-2.0
"""The inventory: a YAML file that describes the boards of one lab host."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from ipaddress import IPv4Interface
from pathlib import Path
from typing import Annotated, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    PlainValidator,
    field_validator,
    model_validator,
)

from boardyard_lab.flashing.settings import (
    FastbootFlashing,
    FlashingSettings,
    StrategyFlashing,
    UBootCommand,
    UBootTftpFlashing,
    VirtualMuxFlashing,
    parse_flashing,
)
from boardyard_lab.meters.settings import (
    MeterSettings,
    SigrokSettings,
    VirtualMeterSettings,
    is_simulated,
    parse_meter,
)
from boardyard_lab.shipped import shipped_dir
from boardyard_lab.validation import refusal
from boardyard_schemas.base import Model, Origin
from boardyard_schemas.experiments import HETERO_KIND, HOST_KIND, PI_KIND
from boardyard_schemas.names import Name, Title
from boardyard_schemas.problems import Problem
from boardyard_schemas.yaml_files import load_model

_Seconds = Annotated[float, Field(gt=0, le=86_400)]
_ConsoleText = Annotated[str, Field(pattern="^[ -~]+$", max_length=100)]
_LABGRID_KEYS = {
    *("place", "coordinator", "environment", "target", "states", "emulated"),
    *("address", "runner_port"),
}
_QEMU_GUEST = IPv4Interface("10.0.2.15/24")
_FIXED_HARDWARE = {
    PI_KIND: {"cores": 4, "memory_mib": 1024},
    HETERO_KIND: {"cores": 1, "memory_mib": 256},
}
_CALLED = {PI_KIND: "A virtual Pi", HETERO_KIND: "A hetero board"}


def _check_tag_key(key: str) -> str:
    if key == "kind":
        raise ValueError("The tag 'kind' is taken from the board's own 'kind'. Remove it.")
    if not re.fullmatch("[a-z][a-z0-9_]+", key):
        raise ValueError(
            "labgrid does not accept this tag. "
            "Use two or more lower-case letters, digits or '_', starting with a letter."
        )
    return key


def _check_address(given: object) -> IPv4Interface:
    try:
        if "/" in str(given):
            return IPv4Interface(str(given))
    except ValueError:
        pass
    raise ValueError("This is not an address with its network. Write one such as 192.0.2.7/24.")


def _check_coordinator(address: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][\w.-]*(:\d{1,5})?", address, re.ASCII):
        raise ValueError("This is not a coordinator's address. Write HOST or HOST:PORT.")
    return address


class VirtualHardware(Model):
    """What QEMU emulates."""

    cores: int = Field(default=2, ge=1, le=8)
    memory_mib: int = Field(default=1024, ge=256, le=65_536)
    disk_mib: int = Field(default=2048, ge=1, le=1_048_576)


class UBoot(Model):
    """All of it is plain text, not patterns."""

    prompt: _ConsoleText = "=> "
    autoboot: _ConsoleText = "stop autoboot"
    """What U-Boot prints while it can be stopped."""
    interrupt: Annotated[str, Field(pattern=r"^[\x01-\x7f]+$", max_length=100)] = "\n"
    boot_command: UBootCommand | None = None


class StrategyStates(Model):
    """What a user's own strategy calls its states."""

    off: Name = "off"
    bootloader: Name = "uboot"
    shell: Name = "shell"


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
    kind: Name
    tags: dict[Annotated[str, AfterValidator(_check_tag_key)], Title] = Field(default_factory=dict)
    virtual: VirtualHardware | None = None
    place: Title | None = None
    """An existing labgrid place."""
    coordinator: Annotated[str, AfterValidator(_check_coordinator)] | None = None
    """Where that place is, if not on the lab's own coordinator."""
    environment: Path | None = None
    """A labgrid environment file on the lab host."""
    target: Title = "main"
    states: StrategyStates = StrategyStates()
    emulated: bool = False
    """The place or the environment leads to an emulator."""
    address: Annotated[IPv4Interface, BeforeValidator(_check_address)] | None = None
    runner_port: int = Field(default=20_600, ge=1, le=65_535)
    bootloader: UBoot | None = UBoot()
    """Null for a board that boots its disk without being told to."""
    flashing: Annotated[FlashingSettings, PlainValidator(parse_flashing)] = UBootTftpFlashing()
    meter: Annotated[MeterSettings | None, PlainValidator(parse_meter)] = None
    console: Annotated[str, Field(pattern=r"^[A-Za-z0-9,]+$")] = "ttyAMA0"
    """The kernel's console device."""
    login: Login = Login()
    timeouts: Timeouts = Timeouts()

    @property
    def is_host(self) -> bool:
        """Whether it is the lab host's own CPU."""
        return self.kind == HOST_KIND

    @property
    def is_virtual_pi(self) -> bool:
        return self.virtual is not None and self.kind == PI_KIND

    @property
    def is_virtual_hetero(self) -> bool:
        return self.virtual is not None and self.kind == HETERO_KIND

    @property
    def boots_directly(self) -> bool:
        """Whether it is a virtual board with no boot loader, which only our QEMU can run."""
        return self.is_virtual_pi or self.is_virtual_hetero

    @property
    def is_physical(self) -> bool:
        return not (self.virtual or self.emulated)

    @property
    def own_address(self) -> IPv4Interface | None:
        """What the board calls itself, which behind QEMU's NAT is not where it is reached."""
        return self.address or (None if self.is_physical else _QEMU_GUEST)

    @property
    def origin(self) -> Origin:
        """The origin of what programs on the board report."""
        return Origin.MEASURED if self.is_physical else Origin.EMULATED

    @property
    def power_origin(self) -> Origin | None:
        if self.meter is None:
            return None
        simulated = is_simulated(self.meter, on_virtual_board=not self.is_physical)
        return Origin.MODELLED if simulated else Origin.MEASURED

    @model_validator(mode="before")
    @classmethod
    def _default_by_kind(cls, given: object) -> object:
        if not (isinstance(given, dict) and given.get("kind") in tuple(_FIXED_HARDWARE)):
            return given
        if not isinstance(hardware := given.get("virtual"), dict):
            return given
        usual = {"bootloader": None, "flashing": {"method": "virtual-mux"}}
        return {**usual, **given, "virtual": {**_FIXED_HARDWARE[given["kind"]], **hardware}}

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not (self.is_host or self.virtual or self.place or self.environment):
            raise ValueError(
                "This does not say where the board is. "
                "Add 'virtual: {}', a labgrid 'place' or an 'environment' file."
            )
        if problems := [
            Problem(path=tuple(key.split(".")), message=fault, fix="")
            for key, fault in self._faults()
        ]:
            raise refusal(problems)
        return self

    def _faults(self) -> Iterator[tuple[str, str]]:
        if self.is_host:
            for key in sorted(self.model_fields_set - {"name", "kind", "tags"}):
                yield key, "The lab host's own CPU does not take this. Remove it, or change 'kind'."
        else:
            yield from self._virtual_faults() if self.virtual else self._labgrid_faults()
            yield from self._flashing_faults()

    def _virtual_faults(self) -> Iterator[tuple[str, str]]:
        if self.kind not in ("virt", *_FIXED_HARDWARE):
            yield (
                "kind",
                f"No virtual board is of kind '{self.kind}'. "
                f"Write 'kind: virt', '{PI_KIND}' or '{HETERO_KIND}'.",
            )
        for key in sorted(self.model_fields_set & _LABGRID_KEYS):
            yield key, "A virtual board does not take this. Remove it, or remove 'virtual'."
        if self.boots_directly:
            yield from self._direct_faults()
        elif not isinstance(self.flashing, UBootTftpFlashing):
            yield "flashing.method", "A virtual board cannot be flashed so. Use uboot-tftp."

    def _direct_faults(self) -> Iterator[tuple[str, str]]:
        board = _CALLED[self.kind]
        for key, fixed in _FIXED_HARDWARE[self.kind].items():
            if getattr(self.virtual, key) != fixed:
                yield f"virtual.{key}", f"{board} always has {fixed}. Remove this."
        if not isinstance(self.flashing, VirtualMuxFlashing):
            yield "flashing.method", f"{board} cannot be flashed so. Use virtual-mux."
        if self.bootloader:
            yield "bootloader", f"{board} has no U-Boot. Remove this."
        if isinstance(self.meter, VirtualMeterSettings):
            yield "meter", "Only a virt board has a power model. Remove this."

    def _labgrid_faults(self) -> Iterator[tuple[str, str]]:
        if isinstance(self.flashing, VirtualMuxFlashing):
            yield "flashing.method", "This is only for virtual boards. For a real card, use sd-mux."
        if self.environment is None:
            for key in sorted(self.model_fields_set & {"target", "states"}):
                yield key, "This is about an environment file. Add 'environment', or remove it."
        if isinstance(self.meter, VirtualMeterSettings) and self.is_physical:
            yield "meter", "A physical board has no virtual meter. For QEMU, add 'emulated: true'."
        if "flashing" not in self.model_fields_set:
            yield "flashing", "This is required. Add it, as in 'flashing: {method: sd-mux}'."
        elif isinstance(self.flashing, UBootTftpFlashing) and self.is_physical:
            for key in sorted(
                {"interface", "load_address", "server"} - self.flashing.model_fields_set
            ):
                yield f"flashing.{key}", "A physical board needs this. Add it."

    def _flashing_faults(self) -> Iterator[tuple[str, str]]:
        flashing = self.flashing
        if isinstance(flashing, StrategyFlashing) and self.environment is None:
            yield "flashing.method", "A strategy comes from an environment file. Add 'environment'."
        commanded = isinstance(flashing, FastbootFlashing) and flashing.command
        if self.bootloader is None and (commanded or isinstance(flashing, UBootTftpFlashing)):
            yield "bootloader", "This way of flashing needs U-Boot. Remove 'bootloader: null'."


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
        for (_, place), count in Counter((b.coordinator, b.place) for b in boards).items():
            if place and count > 1:
                raise ValueError(f"{count} boards are at the place '{place}'. Keep one.")
        if (count := sum(board.is_host for board in boards)) > 1:
            raise ValueError(f"{count} boards are the lab host's own CPU. Keep one.")
        return boards


def load_inventory(path: Path) -> Inventory:
    """Raises BadInputError with the line, the field and the fix."""
    boards = load_model(path, Inventory).boards
    return Inventory(boards=[_anchored(board, path.absolute().parent) for board in boards])


def _anchored(board: BoardDescription, folder: Path) -> BoardDescription:
    if board.environment is None:
        return board
    return board.model_copy(update={"environment": folder / os.path.expanduser(board.environment)})  # noqa: PTH111


def default_inventory() -> Path:
    return shipped_dir("inventory") / "virtual.yaml"
