# SPDX-License-Identifier: Apache-2.0
"""A device as data: its registers, their bit fields, and how its jobs and interrupts show."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from boardyard_schemas.base import Model
from boardyard_schemas.problems import suggest
from boardyard_schemas.recordings.models import Variation

MAX_REGISTERS = 50_000
MAX_TEXT = 300
_MAX_SUGGESTED = 20
_NAME = re.compile(r"[A-Za-z0-9_][A-Za-z0-9_.-]*")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def _check_name(name: str) -> str:
    if not _NAME.fullmatch(name):
        raise ValueError("This is not a usable name. Use letters, digits, '_', '.' or '-'.")
    return name


def _check_text(text: str) -> str:
    if _CONTROL.search(text):
        raise ValueError("This holds a line break or control character. Keep it to one line.")
    return text


Name = Annotated[
    str,
    Field(max_length=120, json_schema_extra={"pattern": f"^{_NAME.pattern}$"}),
    AfterValidator(_check_name),
]
Unsigned = Annotated[int, Field(ge=0, lt=2**64)]
Size = Annotated[int, Field(ge=1, lt=2**64)]
Text = Annotated[str, Field(max_length=MAX_TEXT), AfterValidator(_check_text)]
Width = Literal[1, 2, 4, 8]
Access = Literal["ro", "wo", "rw"]


def _require_unique(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"{count} {what} are named {name}. Give each a name of its own.")


def _require_known(name: str, names: set[str], what: str) -> None:
    if name not in names:
        fix = suggest(name, names)
        if not fix.startswith("Did") and len(names) > _MAX_SUGGESTED:
            fix = "Check its spelling."
        raise ValueError(f"There is no {what} {name}. {fix}")


class BitField(Model):
    name: Name
    low: Annotated[int, Field(ge=0, le=63)]
    width: Annotated[int, Field(ge=1, le=64)] = 1
    values: dict[Unsigned, Text] = {}
    varies: Variation | None = None

    @property
    def mask(self) -> int:
        return ((1 << self.width) - 1) << self.low

    @model_validator(mode="after")
    def _values_fit(self) -> Self:
        if self.values and (largest := max(self.values)) >> self.width:
            raise ValueError(
                f"The value {largest:#x} does not fit the {self.width}-bit field {self.name}. "
                "Count values from the field's lowest bit."
            )
        return self


class Register(Model):
    name: Name
    offset: Unsigned
    group: Name | None = None
    """Tells apart registers that repeat, such as JOB_SLOT1."""
    instance: Annotated[int, Field(ge=0, lt=MAX_REGISTERS)] = 0
    """Its place among those repeats."""
    width: Width = 4
    access: Access = "rw"
    description: Text | None = None
    varies: Variation | None = None
    """Of all its bits. Reads of a `data` register are never taken for a polling loop."""
    fields: list[BitField] = []

    @property
    def full_name(self) -> str:
        return f"{self.group}.{self.name}" if self.group else self.name

    def changed(self, **changes: object) -> Self:
        """A copy that is checked, unlike one from `model_copy`."""
        return self.model_validate({**dict(self), **changes})

    @model_validator(mode="after")
    def _fields_fit(self) -> Self:
        for field in self.fields:
            if field.low + field.width > 8 * self.width:
                raise ValueError(
                    f"{field.name} does not fit the {8 * self.width} bits of {self.name}. "
                    "Correct its bits, or the register's width."
                )
        _require_unique((field.name for field in self.fields), f"fields of {self.name}")
        return self


def _require_within(registers: list[Register], size: int) -> None:
    for register in registers:
        if register.offset + register.width > size:
            raise ValueError(
                f"{register.full_name}, at {register.offset:#x}, does not fit in {size:#x} bytes. "
                "Correct its offset, or the size."
            )
    _require_unique((register.full_name for register in registers), "registers")


class Block(Model):
    """Registers that a driver maps as one window."""

    name: Name
    size: Size
    base: Unsigned | None = None
    """Its physical address, if that is fixed."""
    registers: list[Register]

    @cached_property
    def by_offset(self) -> dict[int, Register]:
        return {register.offset: register for register in reversed(self.registers)}

    @model_validator(mode="after")
    def _registers_fit(self) -> Self:
        _require_within(self.registers, self.size)
        if (self.base or 0) + self.size > 2**64:
            raise ValueError(f"{self.name} ends past 64 bits. Correct its base, or its size.")
        return self


class Trigger(Model):
    """An access that means something: `value` under `mask`, or with no `value`, any bit of it."""

    on: Literal["read", "write"]
    name: Name
    """A register. Of those that repeat, the one in the same instance is meant."""
    mask: Unsigned = 2**64 - 1
    value: Unsigned | None = None
    shift_by_instance: bool = False
    """The mask is for instance 0, as where one register has a bit for each slot."""

    @model_validator(mode="after")
    def _can_happen(self) -> Self:
        if (self.value or 0) & ~self.mask or (self.value is None and not self.mask):
            raise ValueError("No access can match this. Keep the value within the mask.")
        return self


class Activity(Model):
    """How a job or a request starts and ends. Its registers are all in one block."""

    kind: Literal["job", "request"]
    name: Text
    start: Trigger
    end: Trigger
    settings: list[Name] = []
    """The registers whose last written values describe it."""
    descriptor_at: Annotated[list[Name], Field(max_length=2)] = []
    """The registers that hold its first descriptor's address, the low word first."""


class InterruptLine(Model):
    """For logs that do not say which accesses a handler made."""

    name: Text
    raised: Trigger
    cleared: Trigger


class DescriptorLayout(Model):
    size: Annotated[int, Field(ge=1, le=4096)]
    alignment: Size
    words: list[Register]
    next: Name
    """The word that points to the next descriptor, or is 0."""
    checked: list[Name] = []
    """Fields that must hold one of their named values, or else this is no descriptor."""

    @model_validator(mode="after")
    def _names_its_own(self) -> Self:
        _require_within(self.words, self.size)
        _require_known(self.next, {word.name for word in self.words}, "word")
        named = {field.name for word in self.words for field in word.fields if field.values}
        for name in self.checked:
            _require_known(name, named, "field with named values called")
        return self


def _require_in_one_block(wanted: list[str], info: ValidationInfo) -> None:
    # Blocks that were refused are missing here, and have their own error.
    blocks = [{each.name for each in block.registers} for block in info.data.get("blocks", [])]
    if blocks and not any(names.issuperset(wanted) for names in blocks):
        for name in wanted:
            _require_known(name, set().union(*blocks), "register")
        raise ValueError("Its registers are in different blocks. Name those of one block.")


def _check_activity(activity: Activity, info: ValidationInfo) -> Activity:
    triggers = [activity.start.name, activity.end.name]
    _require_in_one_block([*triggers, *activity.settings, *activity.descriptor_at], info)
    return activity


def _check_line(line: InterruptLine, info: ValidationInfo) -> InterruptLine:
    _require_in_one_block([line.raised.name, line.cleared.name], info)
    return line


class Device(Model):
    name: Name
    title: Text
    drivers: list[Name] = []
    """How the names of its drivers' functions begin, by which a log's device is guessed."""
    blocks: Annotated[list[Block], Field(min_length=1)]
    activities: Annotated[
        list[Annotated[Activity, AfterValidator(_check_activity)]], Field(max_length=64)
    ] = []
    interrupts: Annotated[
        list[Annotated[InterruptLine, AfterValidator(_check_line)]], Field(max_length=64)
    ] = []
    descriptor: DescriptorLayout | None = None

    def block(self, name: str) -> Block | None:
        return next((block for block in self.blocks if block.name == name), None)

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        _require_unique((block.name for block in self.blocks), "blocks")
        if self.descriptor is None and any(each.descriptor_at for each in self.activities):
            raise ValueError("An activity has descriptor_at. Add the descriptor's layout.")
        return self
