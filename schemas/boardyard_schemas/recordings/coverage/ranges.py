# SPDX-License-Identifier: Apache-2.0
"""Turns constraints into the ranges of parameters, as far as that can be done exactly."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from boardyard_schemas.recordings.expressions import (
    OPERATORS,
    Expression,
    Named,
    evaluate,
    spell,
    variables_of,
)
from boardyard_schemas.recordings.layout import ALL_BITS

Ranges = tuple[tuple[int, int], ...]
"""Each from its lowest value to its highest, in order, and with a gap between any two."""

EVERYTHING: Ranges = ((0, ALL_BITS),)
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


class Region(NamedTuple):
    """The requests whose parameters lie in `ranges`, and for which every condition holds."""

    ranges: dict[str, Ranges]
    conditions: tuple[str, ...]


def union(ranges: Iterable[tuple[int, int]]) -> Ranges:
    """It drops those that end before they start."""
    merged: list[tuple[int, int]] = []
    for low, high in sorted(each for each in ranges if each[0] <= each[1]):
        if merged and low <= merged[-1][1] + 1:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return tuple(merged)


def intersection(first: Ranges, second: Ranges) -> Ranges:
    return union((max(a, c), min(b, d)) for a, b in first for c, d in second)


def contains(ranges: Ranges, value: int) -> bool:
    return any(low <= value <= high for low, high in ranges)


def size(ranges: Ranges) -> int:
    return sum(high - low + 1 for low, high in ranges)


def region_of(parameters: Iterable[str], constraints: Iterable[Expression]) -> Region | None:
    """None if no request can satisfy them."""
    ranges, conditions = dict.fromkeys(parameters, EVERYTHING), []
    for clause in (clause for constraint in constraints for clause in _clauses(constraint)):
        if not variables_of(clause):
            if not evaluate(clause, {}):
                return None
        elif (bound := _bound(clause)) and bound[0] in ranges:
            ranges[bound[0]] = intersection(ranges[bound[0]], bound[1])
        else:
            conditions.append(spell(clause))
    return Region(ranges, tuple(sorted(set(conditions)))) if all(ranges.values()) else None


def _operands(expression: Expression) -> tuple[Expression, Expression]:
    """Of its last operator, which takes two."""
    start, wanted = len(expression) - 1, 1
    while wanted:
        start -= 1
        term = expression[start]
        wanted += (OPERATORS[term].operands if isinstance(term, str) else 0) - 1
    return expression[:start], expression[start:-1]


def _clauses(expression: Expression) -> Iterator[Expression]:
    if expression[-1] == "&&":
        for operand in _operands(expression):
            yield from _clauses(operand)
    else:
        yield expression


def _bound(clause: Expression) -> tuple[str, Ranges] | None:
    """None unless it compares one variable with a constant."""
    match clause:
        case [Named() as variable]:
            return variable.name, _compared("!=", 0)
        case [Named() as variable, "!"]:
            return variable.name, _compared("==", 0)
        case [*_, str(symbol)] if symbol in _MIRRORED:
            left, right = _operands(clause)
            if variables_of(right):
                left, right, symbol = right, left, _MIRRORED[symbol]
            constant = None if variables_of(right) else evaluate(right, {})
            if constant is not None and len(left) == 1 and isinstance(left[0], Named):
                return left[0].name, _compared(symbol, constant)
    return None


def _compared(symbol: str, constant: int) -> Ranges:
    zones = {-1: (0, constant - 1), 0: (constant, constant), 1: (constant + 1, ALL_BITS)}
    return union(zone for side, zone in zones.items() if OPERATORS[symbol].apply(side, 0))


def merge(regions: Iterable[Region]) -> list[tuple[Region, list[int]]]:
    """Joins those that differ in one parameter alone. Each comes with its members' positions."""
    merged = [(region, [position]) for position, region in enumerate(regions)]
    for name in sorted({name for region, _ in merged for name in region.ranges}) or [""]:
        alike: dict[object, tuple[Region, list[int]]] = {}
        for region, members in merged:
            rest = frozenset((n, None if n == name else r) for n, r in region.ranges.items())
            first, earlier = alike.get((rest, region.conditions), (region, []))
            joined = {
                n: union(r + first.ranges[n]) if n == name else r for n, r in region.ranges.items()
            }
            alike[rest, region.conditions] = Region(joined, region.conditions), earlier + members
        merged = list(alike.values())
    return merged
