# SPDX-License-Identifier: Apache-2.0
"""Register maps as people write them in YAML, and their expansion into a `Device`."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from pydantic import BeforeValidator, Field, ValidationError

from boardyard_schemas.base import Model
from boardyard_schemas.problems import FieldPath, Problem, explain
from boardyard_schemas.recordings.devices.budget import Budget, OverBudgetError
from boardyard_schemas.recordings.devices.model import (
    MAX_REGISTERS,
    Access,
    Activity,
    BitField,
    Block,
    DescriptorLayout,
    Device,
    InterruptLine,
    Name,
    Register,
    Size,
    Text,
    Unsigned,
    Width,
)
from boardyard_schemas.recordings.models import Variation
from boardyard_schemas.yaml_files import YamlDocument

_NUMBER = "{n}"
_BITS = re.compile(r"([0-9]{1,2})(?::([0-9]{1,2}))?")


def _short_for(key: str) -> BeforeValidator:
    return BeforeValidator(lambda given: {key: given} if isinstance(given, int | str) else given)


def _bit_range(given: object) -> tuple[int, int]:
    found = _BITS.fullmatch(str(given))
    if not found or not 63 >= int(found[1]) >= int(found[2] or 0):
        raise ValueError("These are not bits from 63 to 0. Write one as 4, or several as 7:4.")
    return int(found[1]), int(found[2] or found[1])


def _number(given: str) -> int:
    try:
        return int(given, 10 if given.isdigit() else 0)
    except ValueError:
        raise ValueError("This is not a number. Write it as 18 or 0x12.") from None


class _FieldSpec(Model):
    bits: Annotated[tuple[int, int], BeforeValidator(_bit_range)]
    values: dict[Annotated[Unsigned, BeforeValidator(_number)], Text] = {}
    varies: Variation | None = None


class _Repeat(Model):
    at: Unsigned
    count: Annotated[int, Field(ge=1, le=MAX_REGISTERS)] = 1


class _RegisterSpec(_Repeat):
    stride: Size | None = None
    pair: bool = False
    width: Width = 4
    access: Access = "rw"
    about: Text | None = None
    varies: Variation | None = None
    fields: dict[Name, Annotated[_FieldSpec, _short_for("bits")]] = {}


_Registers = dict[str, Annotated[_RegisterSpec, _short_for("at")]]


class _GroupSpec(_Repeat):
    stride: Size
    registers: _Registers


class _BlockSpec(Model):
    size: Size
    base: Unsigned | None = None
    registers: _Registers = {}
    groups: dict[str, _GroupSpec] = {}


class _DescriptorSpec(Model):
    size: int
    alignment: int
    words: _Registers
    next: Name
    checked: list[Name] = []


class _DeviceSpec(Model):
    name: Name
    title: Text | None = None
    drivers: list[Name] = []
    blocks: dict[Name, _BlockSpec]
    activities: list[Activity] = []
    interrupts: list[InterruptLine] = []
    descriptor: _DescriptorSpec | None = None


def expand(document: YamlDocument, name: str | None = None) -> Device:
    """The device that a document describes, under another name if one is given."""
    return _Expansion(document).device(document.validate(_DeviceSpec), name)


class _Expansion:
    def __init__(self, document: YamlDocument) -> None:
        self._document = document
        self._budget = Budget()

    def device(self, spec: _DeviceSpec, name: str | None) -> Device:
        blocks = [self._block(*each) for each in spec.blocks.items()]
        descriptor = self._descriptor(spec.descriptor) if spec.descriptor else None
        with self._at(()):
            return Device(
                name=name or spec.name,
                title=spec.title or spec.name,
                drivers=spec.drivers,
                blocks=blocks,
                activities=spec.activities,
                interrupts=spec.interrupts,
                descriptor=descriptor,
            )

    def _block(self, name: str, spec: _BlockSpec) -> Block:
        path = ("blocks", name)
        registers = self._registers(spec.registers, (*path, "registers"))
        for pattern, group in spec.groups.items():
            registers += self._group(pattern, group, (*path, "groups", pattern))
        registers.sort(key=lambda register: register.offset)
        with self._at(path):
            return Block(name=name, size=spec.size, base=spec.base, registers=registers)

    def _group(self, pattern: str, spec: _GroupSpec, path: FieldPath) -> list[Register]:
        members = self._registers(spec.registers, (*path, "registers"))
        with self._at(path):
            for member in members:
                self._budget.spend(spec.count - 1, member.fields)
            names = self._numbered(pattern, spec.count, path) if members else []
            return [
                each.changed(group=name, instance=n, offset=spec.at + n * spec.stride + each.offset)
                for n, name in enumerate(names)
                for each in members
            ]

    def _descriptor(self, spec: _DescriptorSpec) -> DescriptorLayout:
        words = self._registers(spec.words, ("descriptor", "words"))
        with self._at(("descriptor",)):
            return DescriptorLayout.model_validate({**dict(spec), "words": words})

    def _registers(self, specs: _Registers, path: FieldPath) -> list[Register]:
        registers = []
        for pattern, spec in specs.items():
            with self._at((*path, pattern)):
                registers += self._repeats(pattern, spec, (*path, pattern))
        return registers

    def _repeats(self, pattern: str, spec: _RegisterSpec, path: FieldPath) -> list[Register]:
        fields = [self._field(*each, path) for each in spec.fields.items()]
        parts = _halves(fields, 8 * spec.width) if spec.pair else {"": fields}
        for part in parts.values():
            self._budget.spend(spec.count, part)
        stride = spec.stride or spec.width * len(parts)
        return [
            Register(
                name=name + suffix,
                offset=spec.at + n * stride + half * spec.width,
                width=spec.width,
                access=spec.access,
                description=spec.about,
                varies=spec.varies,
                fields=part,
            )
            for n, name in enumerate(self._numbered(pattern, spec.count, path))
            for half, (suffix, part) in enumerate(parts.items())
        ]

    def _field(self, name: str, spec: _FieldSpec, path: FieldPath) -> BitField:
        high, low = spec.bits
        with self._at((*path, "fields", name)):
            return BitField(
                name=name, low=low, width=high - low + 1, values=spec.values, varies=spec.varies
            )

    def _numbered(self, pattern: str, count: int, path: FieldPath) -> list[str]:
        if count > 1 and _NUMBER not in pattern:
            message, fix = "Its repeats all have one name.", f"Put {_NUMBER} in the name."
            raise self._document.locate([Problem(path=path, message=message, fix=fix)])
        return [pattern.replace(_NUMBER, str(n)) for n in range(count)]

    @contextmanager
    def _at(self, path: FieldPath) -> Iterator[None]:
        """Places what a model refuses at the entry that it was made from."""
        try:
            yield
        except ValidationError as error:
            problem = explain(error.errors()[0])
            problem = problem.model_copy(update={"path": path + problem.path})
            raise self._document.locate([problem]) from error
        except OverBudgetError as error:
            problem = Problem(path=path, message=str(error), fix="Lower the count.")
            raise self._document.locate([problem]) from error


def _halves(fields: list[BitField], bits: int) -> dict[str, list[BitField]]:
    """The fields of a pair's two words. One that spans both is in each, without named values."""
    halves: dict[str, list[BitField]] = {"_LO": [], "_HI": []}
    for field in fields:
        end = field.low + field.width
        for suffix, low, width in (
            ("_LO", field.low, min(end, bits) - field.low),
            ("_HI", max(field.low - bits, 0), end - max(field.low, bits)),
        ):
            if width > 0:
                values = field.values if width == field.width else {}
                part = {"low": low, "width": width, "values": values}
                halves[suffix].append(field.model_copy(update=part))
    return halves
