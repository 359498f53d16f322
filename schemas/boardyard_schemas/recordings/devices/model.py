# SPDX-License-Identifier: Apache-2.0
"""A device as data: its registers, their bit fields, and how its jobs and interrupts show."""

from functools import cached_property
from typing import Annotated, Literal

from pydantic import Field

from boardyard_schemas.base import Model
from boardyard_schemas.recordings.models import Variation

Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9_][A-Za-z0-9_.-]*$", max_length=120)]
Unsigned = Annotated[int, Field(ge=0, lt=2**64)]


class BitField(Model):
    name: Name
    low: Annotated[int, Field(ge=0, le=63)]
    width: Annotated[int, Field(ge=1, le=64)] = 1
    values: dict[Unsigned, str] = {}
    varies: Variation | None = None

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low


class Register(Model):
    name: Name
    offset: Unsigned
    group: str | None = None
    """Tells apart registers that repeat, such as JOB_SLOT1."""
    instance: int = 0
    """Its place among those repeats."""
    width: Literal[1, 2, 4, 8] = 4
    access: Literal["ro", "wo", "rw"] = "rw"
    description: str | None = None
    varies: Variation | None = None
    """Of all its bits. Reads of a `data` register are never taken for a polling loop."""
    fields: list[BitField] = []

    @property
    def full_name(self) -> str:
        return f"{self.group}.{self.name}" if self.group else self.name


class Block(Model):
    """Registers that a driver maps as one window."""

    name: Name
    size: Annotated[int, Field(ge=1, lt=2**64)]
    base: Unsigned | None = None
    """Its physical address, if that is fixed."""
    registers: list[Register]

    @cached_property
    def by_offset(self) -> dict[int, Register]:
        return {register.offset: register for register in reversed(self.registers)}


class Trigger(Model):
    """An access that means something: `value` under `mask`, or with no `value`, any bit of it."""

    on: Literal["read", "write"]
    name: Name
    """A register. Of those that repeat, the one in the same instance is meant."""
    mask: Unsigned = 2**64 - 1
    value: Unsigned | None = None
    shift_by_instance: bool = False
    """The mask is for instance 0, as where one register has a bit for each slot."""


class Activity(Model):
    """How a job or a request starts and ends. Its registers are all in one block."""

    kind: Literal["job", "request"]
    name: str
    start: Trigger
    end: Trigger
    settings: list[Name] = []
    """The registers whose last written values describe it."""
    descriptor_at: list[Name] = []
    """The registers that hold its first descriptor's address, the low word first."""


class InterruptLine(Model):
    """For logs that do not say which accesses a handler made."""

    name: str
    raised: Trigger
    cleared: Trigger


class DescriptorLayout(Model):
    size: int
    alignment: int
    words: list[Register]
    next: Name
    """The word that points to the next descriptor, or is 0."""
    checked: list[Name] = []
    """Fields that must hold one of their named values, or else this is no descriptor."""


class Device(Model):
    name: Name
    title: str
    drivers: list[str] = []
    """How the names of its drivers' functions begin, by which a log's device is guessed."""
    blocks: list[Block]
    activities: list[Activity] = []
    interrupts: list[InterruptLine] = []
    descriptor: DescriptorLayout | None = None

    def block(self, name: str) -> Block | None:
        return next((block for block in self.blocks if block.name == name), None)
