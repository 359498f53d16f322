# SPDX-License-Identifier: Apache-2.0
"""The places in a driver that touch registers, read from `objdump -dl --inlines` of its code.

An emulated device answers at once, so its driver's polling loops never go round, and a trace does
not show them. They are found in the code instead.
"""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

_FUNCTION = re.compile(r"[0-9a-f]{16} <([^>]+)>:")
_INSTRUCTION = re.compile(r"\s*[0-9a-f]{8}([0-9a-f]{8}):\t(\S+)\s*(.*)")
_TARGET = re.compile(r"[0-9a-f]{8}([0-9a-f]{8}) <([^>+]+)")
_PLACE = re.compile(r"(inlined by )?(?:.*?\.\./)?(\S+):(\d+)(?: \((\w+)\))?")
_BRANCHES = ("b", "cbz", "cbnz", "tbz", "tbnz")
_ENDS = ("ret", "br", "brk")
_READS = re.compile(r"\w+_read[bwlq](\.\S+)?")
_WRITES = re.compile(r"\w+_write[bwlq](\.\S+)?")
_ACCESSOR_INSTRUCTIONS = 16
_LOOP_INSTRUCTIONS = 200
"""A polling loop is short."""


class Site(NamedTuple):
    function: str
    file: str
    line: int
    loops: bool
    """The code can soon come round to this read again, with no write to a register on the way."""


NOWHERE = Site("", "", 0, loops=False)


class _Instruction(NamedTuple):
    name: str
    target: int | None
    acts_for: str
    """The function that it calls, or else the innermost that was inlined here."""
    place: tuple[str, str, int] | None
    """The first function, file and line in the driver's own source, past any in headers."""

    def does(self, accessors: re.Pattern[str]) -> bool:
        """It is the very load or store of one, or a call to one."""
        is_called = self.name == "bl"
        is_inlined = self.acts_for.startswith("__raw_") and self.name.startswith(("ldr", "str"))
        return (is_called or is_inlined) and bool(accessors.fullmatch(self.acts_for))


class Sites:
    """Addresses are the low 32 bits."""

    def __init__(self, listing: Iterable[str]) -> None:
        self._code: dict[int, _Instruction] = {}
        self._found: dict[tuple[int, ...], Site] = {}
        function, place = "", ("", 0)
        outer: list[tuple[str, str, int]] = []
        for line in map(str.rstrip, listing):
            if match := _INSTRUCTION.fullmatch(line):
                jump = _TARGET.search(match[3])
                own = (each for each in ((function, *place), *outer) if each[1].endswith(".c"))
                self._code[int(match[1], 16)] = _Instruction(
                    match[2],
                    int(jump[1], 16) if jump else None,
                    jump[2] if jump and match[2] == "bl" else function,
                    next(own, None),
                )
                outer = []
            elif match := _FUNCTION.fullmatch(line):
                function = match[1]
            elif line.endswith("():"):
                function = line.removesuffix("():")
            elif (match := _PLACE.match(line)) and match[1]:
                outer.append((match[4] or function, match[2], int(match[3])))
            elif match:
                place = (match[2], int(match[3]))

    def at(self, return_addresses: Sequence[int]) -> Site:
        """The first that is in a driver's own source, and not in an accessor."""
        key = tuple(return_addresses)
        if key not in self._found:
            own = (
                Site(*place, self._loops(address, place))
                for address in key
                if (place := self._place_of_call(address - 4))
            )
            self._found[key] = next(own, NOWHERE)
        return self._found[key]

    def _place_of_call(self, address: int) -> tuple[str, str, int] | None:
        """The compiler forgets where some calls were inlined, but not the access that follows."""
        for _ in range(_ACCESSOR_INSTRUCTIONS):
            instruction = self._code.get(address)
            if not instruction or instruction.name in _ENDS:
                break
            if instruction.place:
                return instruction.place
            is_jump = instruction.name == "b" and instruction.target
            address = instruction.target or 0 if is_jump else address + 4
        return None

    def _loops(self, start: int, place: tuple[str, str, int]) -> bool:
        """It goes by the line, as the call that logs a read is reached only by a patched jump."""
        seen, frontier = set[int](), {start}
        for _ in range(_LOOP_INSTRUCTIONS):
            seen |= frontier
            reached = {address: self._code[address] for address in frontier & self._code.keys()}
            if any(i.place == place and i.does(_READS) for i in reached.values()):
                return True
            frontier = {n for each in reached.items() for n in _successors(*each)} - seen
        return False


def _successors(address: int, instruction: _Instruction) -> set[int]:
    if instruction.name in _ENDS or instruction.does(_WRITES):
        return set()
    if instruction.target is None or instruction.name.partition(".")[0] not in _BRANCHES:
        return {address + 4}
    return {instruction.target} | ({address + 4} if instruction.name != "b" else set())
