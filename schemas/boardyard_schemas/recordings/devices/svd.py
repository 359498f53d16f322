# SPDX-License-Identifier: Apache-2.0
"""Makes a device of a CMSIS-SVD file: a block of each peripheral."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from pydantic import ValidationError

from boardyard_schemas.problems import BadInputError, Problem, explain
from boardyard_schemas.recordings.devices import svd_values as values
from boardyard_schemas.recordings.devices.budget import Budget, OverBudgetError
from boardyard_schemas.recordings.devices.model import (
    Access,
    BitField,
    Block,
    Device,
    Register,
    Width,
)
from boardyard_schemas.recordings.devices.svd_tree import Derivations, Element, SvdError, parse

MAX_CLUSTER_DEPTH = 8

_WIDTHS: tuple[Width, ...] = (1, 2, 4, 8)
_ACCESS: dict[str, Access] = {"read-only": "ro", "write-only": "wo", "writeonce": "wo"}
_ALTERNATES = {"alternateRegister", "alternateGroup", "alternateCluster"}
_RESERVED = re.compile(r"reserved[0-9_]*", re.IGNORECASE)


def parse_svd(text: str, source: str, name: str | None = None) -> Device:
    try:
        return _Conversion().device(parse(text), name)
    except SvdError as error:
        problem = Problem(line=error.line, message=error.message, fix=error.fix)
        raise BadInputError([problem], source) from error


class _Defaults(NamedTuple):
    """What registers take from the elements around them."""

    bits: int = 32
    access: Access = "rw"
    alternate: bool = False

    def within(self, element: Element) -> "_Defaults":
        access = element.text("access").lower()
        return _Defaults(
            values.number(element, "size", self.bits),
            _ACCESS.get(access, "rw") if access else self.access,
            self.alternate or not _ALTERNATES.isdisjoint(element.properties),
        )


class _Placed(NamedTuple):
    """A register in its peripheral, before its name is final."""

    offset: int
    alternate: bool
    clusters: tuple[str, ...]
    instance: int
    name: str
    register: Register


@contextmanager
def _at(element: Element) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = explain(error.errors()[0])
        message = f"{problem.field}: {problem.message}" if problem.path else problem.message
        raise SvdError(element.line, message, problem.fix) from error
    except OverBudgetError as error:
        fix = "Keep only the peripherals that you need."
        raise SvdError(element.line, str(error), fix) from error


class _Conversion:
    def __init__(self) -> None:
        self._complete = Derivations().complete
        self._budget = Budget()

    def device(self, root: Element, name: str | None) -> Device:
        if values.number(root, "addressUnitBits", 8) != 8:
            raise values.refusal(root, "addressUnitBits", "a device whose addresses count bytes")
        namer, defaults = values.Namer(), _Defaults().within(root)
        blocks = [
            block
            for peripheral in root.members
            for block in self._blocks(self._complete(peripheral), defaults, namer)
        ]
        if not any(block.registers for block in blocks):
            raise SvdError(root.line, "It describes no registers.", "Give the chip's .svd file.")
        first_sentence = values.prose(root.text("description")).partition(". ")[0].removesuffix(".")
        title = first_sentence or values.prose(root.text("name")) or name
        name = name or values.identifier(values.required(root, "name")).lower()
        with _at(root):
            return Device(name=name, title=title or name, blocks=blocks)

    def _blocks(self, peripheral: Element, defaults: _Defaults, namer: values.Namer) -> list[Block]:
        with _at(peripheral):
            placed = self._contents(peripheral, defaults.within(peripheral), 0)
            self._repeat(peripheral, placed)
            ends = [each.offset + each.register.width for each in placed]
            for window in peripheral.members:
                if window.tag == "addressBlock":
                    self._budget.spend_on("registers", 1)
                    ends.append(values.number(window, "offset", 0) + values.number(window, "size"))
            base = values.number(peripheral, "baseAddress")
            names = [(namer.unique(name), step) for name, step in values.repeats(peripheral)]
            return [
                Block(name=name, base=base + step, size=max(ends), registers=_named(placed, name))
                for name, step in names
                if any(ends)
            ]

    def _repeat(self, element: Element, contents: list[_Placed]) -> None:
        """Pays for an array's further copies. Each counts as a register, lest it be empty."""
        copies = values.count(element)
        self._budget.spend_on("registers", copies)
        for each in contents if copies > 1 else []:
            self._budget.spend(copies - 1, each.register.fields)

    def _contents(self, parent: Element, defaults: _Defaults, depth: int) -> list[_Placed]:
        placed = []
        for member in map(self._complete, parent.members):
            with _at(member):
                if member.tag == "register":
                    placed += self._registers(member, defaults.within(member))
                elif member.tag == "cluster":
                    placed += self._clusters(member, defaults.within(member), depth + 1)
        return placed

    def _clusters(self, cluster: Element, defaults: _Defaults, depth: int) -> list[_Placed]:
        if depth > MAX_CLUSTER_DEPTH:
            message = f"Clusters are nested more than {MAX_CLUSTER_DEPTH} deep."
            raise SvdError(cluster.line, message, "Check that none is derived from its parent.")
        contents = self._contents(cluster, defaults, depth)
        self._repeat(cluster, contents)
        offset, copies = values.number(cluster, "addressOffset"), values.repeats(cluster)
        return [
            each._replace(
                offset=offset + step + each.offset,
                clusters=(name, *each.clusters),
                instance=n if len(copies) > 1 else each.instance,
            )
            for n, (name, step) in enumerate(copies)
            for each in contents
        ]

    def _registers(self, element: Element, defaults: _Defaults) -> list[_Placed]:
        fields = self._fields(element)
        self._budget.spend_on("registers", 1)
        self._budget.spend(values.count(element) - 1, fields)
        # Some vendors' fields outgrow the size that their register inherits.
        bits = max([defaults.bits, *(field.low + field.width for field in fields)])
        width = next((width for width in _WIDTHS if 8 * width >= bits), None)
        if width is None:
            message = f"This register has {bits} bits."
            raise SvdError(element.line, message, "Split it into some of at most 64.")
        offset, copies = values.number(element, "addressOffset"), values.repeats(element)
        register = Register(
            name=copies[0][0],
            offset=offset,
            width=width,
            access=defaults.access,
            description=values.prose(element.text("description")) or None,
            varies="data" if element.text("readAction") else None,
            fields=fields,
        )
        return [
            _Placed(offset + step, defaults.alternate, (), 0, name, register)
            for name, step in copies
        ]

    def _fields(self, register: Element) -> list[BitField]:
        fields, namer = [], values.Namer()
        for element in map(self._complete, register.members):
            with _at(element):
                low, width = values.bit_range(element)
                if low + width > 64:
                    message = f"{element.text('name'):.60} reaches past bit 63."
                    raise SvdError(element.line, message, "Correct its bits.")
                self._budget.spend_on("fields", values.count(element))
                named = self._named_values(element, width, values.count(element))
                varies = "data" if element.text("readAction") else None
                fields += [
                    BitField(
                        name=namer.unique(name),
                        low=low + step,
                        width=width,
                        values=named,
                        varies=varies,
                    )
                    for name, step in values.repeats(element)
                    if width and not _RESERVED.fullmatch(name)
                ]
        return sorted(fields, key=lambda field: field.low)

    def _named_values(self, field: Element, width: int, copies: int) -> dict[int, str]:
        """A value with one name when read and another when written gets both."""
        names: dict[int, list[str]] = {}
        for value_set in map(self._complete, field.members):
            self._budget.spend_on("named values", 1)
            meanings = []
            for each in value_set.members:
                meanings.append((values.matching_values(each), values.prose(each.text("name"))))
                self._budget.spend_on("named values", copies * max(len(meanings[-1][0]), 1))
            # The exact ones come last, and so win over patterns.
            meanings.sort(key=lambda meaning: -len(meaning[0]))
            for value, name in {v: name for matching, name in meanings for v in matching}.items():
                known = names.get(value, [])
                if name and not value >> width and name not in known and len(known) < 2:
                    names[value] = [*known, name]
        return {value: values.prose("/".join(each)) for value, each in sorted(names.items())}


def _named(placed: list[_Placed], peripheral: str) -> list[Register]:
    """By offset. Of several at one offset the first is shown, so alternates come last."""
    namer, registers = values.Namer(), []
    for each in sorted(placed, key=lambda each: (each.offset, each.alternate)):
        group = ".".join((peripheral, *each.clusters))
        changes = {"group": group, "instance": each.instance, "offset": each.offset}
        registers.append(each.register.changed(name=namer.unique(each.name, group), **changes))
    return registers
