# SPDX-License-Identifier: Apache-2.0
"""Finds the expression by which one value follows from another, in every run."""

from collections.abc import Iterator, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

WORD = 2**32 - 1
_SHIFTS = range(13)

Column = Sequence[int]
"""One step's value in each run."""


class Known(NamedTuple):
    """A value that the replayer will have: a parameter, or an earlier event's result."""

    name: str
    values: Column


def varying_bits(column: Column) -> int:
    return reduce(or_, (value ^ column[0] for value in column))


def plus(name: str, offset: int) -> str:
    offset = (offset + 2**31) % 2**32 - 2**31
    return f"{name} {'-' if offset < 0 else '+'} {abs(offset)}" if offset else name


def scaled(column: Column, known: Known) -> str | None:
    """Such as a byte's address from a sector's."""
    for shift in _SHIFTS:
        pairs = zip(column, known.values, strict=True)
        if len(offsets := {value - (given << shift) & WORD for value, given in pairs}) == 1:
            return plus(f"{known.name} * {1 << shift}" if shift else known.name, offsets.pop())
    return None


def modified(column: Column, known: Known) -> str | None:
    """Such as a register that is read, and written back with some bits set or cleared."""
    kept = varying_bits(column)
    if any((value ^ given) & kept for value, given in zip(column, known.values, strict=True)):
        return None
    return f"({known.name} & {kept:#x}) | {column[0] & ~kept:#x}"


def rearranged(column: Column, known: Known, offset: int) -> str | None:
    """Such as a big-endian field that lies across two words. Its bytes are of `known + offset`."""
    source = f"({plus(known.name, offset)})" if offset else known.name
    sums = [given + offset for given in known.values]
    parts, constant = [], column[0]
    for place in _varying_bytes(column):
        wanted = _byte(column, place)
        origin = next((at for at in range(0, 32, 8) if _byte(sums, at) == wanted), None)
        if origin is None:
            return None
        taken = f"{source} >> {origin} & 0xff" if origin else f"{source} & 0xff"
        parts.append(f"({taken}) << {place}" if place else f"({taken})")
        constant &= ~(0xFF << place)
    return " | ".join([*parts, *([hex(constant)] if constant else [])])


def _byte(column: Column, shift: int) -> list[int]:
    return [value >> shift & 0xFF for value in column]


def _varying_bytes(column: Column) -> Iterator[int]:
    return (shift for shift in range(0, 32, 8) if varying_bits(column) >> shift & 0xFF)
