# SPDX-License-Identifier: Apache-2.0
"""Two recordings side by side, and where they first really differ."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, get_args

import numpy as np

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.recordings.comparing.alignment import Level, align
from boardyard_schemas.recordings.comparing.essence import Essence
from boardyard_schemas.recordings.comparing.models import (
    Change,
    Diff,
    DiffOptions,
    DiffPage,
    DiffRow,
    RecordingDifference,
)
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.inspecting.summary import system_of
from boardyard_schemas.recordings.inspecting.words import registers_called
from boardyard_schemas.recordings.layout import WITH_DUMPS, Flag, Records, is_any
from boardyard_schemas.recordings.models import Event
from boardyard_schemas.units import counted

MAX_LISTED = 1000
_CHANGES: tuple[Any, ...] = get_args(Change)
_SAME, _CHANGED, _ONLY_A, _ONLY_B = range(4)
_LEFT_OUT = {
    "repeats": "Earlier turns of polling loops",
    "delays": "Delays",
    "volatile": "Accesses to volatile registers",
}
_VALUES = {"data": "Data words", "address": "Relocated addresses", "volatile": "Volatile values"}
_DEFAULTS = DiffOptions()


class Comparison:
    def __init__(self, a: Inspector, b: Inspector, options: DiffOptions = _DEFAULTS) -> None:
        _check_names(options, a, b)
        self._a, self._b = a, b
        for_replay = "log" not in (system_of(a.recording), system_of(b.recording))
        one, other = (Essence(side.index, options, for_replay=for_replay) for side in (a, b))
        self._essences = one, other
        keys, shapes = (one.keys, other.keys), (one.shapes, other.shapes)
        # The longest run spans several requests, so a missing one is not taken for changed values.
        levels = [Level(*keys, 64), Level(*keys, 8), Level(*shapes, 4), Level(*shapes, 1)]
        in_a, in_b, self._is_complete = align(levels)
        differs = _pick(one.keys, in_a, 0) != _pick(other.keys, in_b, 0)
        changes = np.where(in_a < 0, _ONLY_B, np.where(in_b < 0, _ONLY_A, differs))
        self._changes = changes.astype(np.uint8)
        self._in_a, self._in_b = _pick(one.events, in_a, -1), _pick(other.events, in_b, -1)

    def rows(self, offset: int = 0, limit: int = 100) -> DiffPage:
        rows = [self._row(row) for row in range(len(self._changes))[offset : offset + limit]]
        return DiffPage(total=len(self._changes), offset=offset, rows=rows)

    def diff(self) -> Diff:
        return self._diff

    @cached_property
    def _diff(self) -> Diff:
        edges = np.flatnonzero(np.diff(self._changes, prepend=_SAME, append=_SAME))
        is_difference = self._changes[edges[:-1]] != _SAME
        starts, stops = edges[:-1][is_difference], edges[1:][is_difference]
        counts = np.bincount(self._changes, minlength=len(_CHANGES))
        first = self._row(int(starts[0])) if len(starts) else None
        one, other = self._essences
        is_chosen_alike = one.constraints() == other.constraints()
        return Diff(
            same=first is None and is_chosen_alike,
            first=first,
            explanation=self._explanation(first, is_chosen_alike),
            rows=len(self._changes),
            changed=counts[_CHANGED],
            only_a=counts[_ONLY_A],
            only_b=counts[_ONLY_B],
            total_differences=len(starts),
            differences=self._differences(starts[:MAX_LISTED], stops[:MAX_LISTED]),
            ignored=list(self._ignored()),
            warnings=list(self._warnings(is_chosen_alike or first is None)),
        )

    def _row(self, row: int) -> DiffRow:
        i, j = int(self._in_a[row]), int(self._in_b[row])
        a, b = self._a.rows.event(i) if i >= 0 else None, self._b.rows.event(j) if j >= 0 else None
        fields = []
        if self._changes[row] == _CHANGED and a and b and a.value and b.value:
            bits = int(a.value, 16) ^ int(b.value, 16)
            bits &= int(self._essences[0].compared_bits[self._a.index.registers.numbers[i]])
            register = self._a.rows.register(i)
            fields = (
                [field.name for field in register.fields if field.mask & bits] if register else []
            )
        return DiffRow(change=_CHANGES[self._changes[row]], a=a, b=b, fields=fields)

    def _differences(self, starts: Records, stops: Records) -> list[RecordingDifference]:
        def next_events(side: Records) -> list[int | None]:
            rows = np.flatnonzero(side >= 0)
            found = np.append(side[rows], -1)[np.searchsorted(rows, starts)]
            return [None if event < 0 else event for event in found.tolist()]

        columns = (
            starts.tolist(),
            stops.tolist(),
            next_events(self._in_a),
            next_events(self._in_b),
        )
        return [
            RecordingDifference(
                change=_CHANGES[self._changes[start]], row=start, rows=stop - start, a=a, b=b
            )
            for start, stop, a, b in zip(*columns, strict=True)
        ]

    def _explanation(self, first: DiffRow | None, is_chosen_alike: bool) -> str:
        if first is None:
            if not is_chosen_alike:
                return "Their events are the same, but the constraints on their parameters differ."
            return f"They are the same, in {counted(len(self._changes), 'event')} that count."
        if first.a and first.b:
            a, b = _brief(first.a), _brief(first.b)
            if a == b:
                a, b = _in_full(self._a, first.a.index), _in_full(self._b, first.b.index)
            if a == b and first.a.kind in ("upload", "page_table"):
                b = "that with other contents"
            fields = f" They differ in {', '.join(first.fields)}." if first.fields else ""
            return (
                f"Event {first.a.index} of A is {a}, but event {first.b.index} of B is {b}.{fields}"
            )
        sides = [(first.a, "A", "B"), (first.b, "B", "A")]
        event, has, lacks = next((event, has, lacks) for event, has, lacks in sides if event)
        return f"Event {event.index} of {has} is {_brief(event)}, which {lacks} lacks there."

    def _ignored(self) -> Iterator[str]:
        one, other = self._essences
        for reason, noun in _LEFT_OUT.items():
            if any(sides := (one.count_left_out(reason), other.count_left_out(reason))):
                yield f"{noun}: {sides[0]:,} in A, {sides[1]:,} in B"
        a, b = self._a.index, self._b.index
        in_a, in_b = self._in_a[self._changes == _SAME], self._in_b[self._changes == _SAME]
        unlike = np.flatnonzero(a.values[in_a] != b.values[in_b])
        bits = a.values[in_a[unlike]].astype(np.uint64) ^ b.values[in_b[unlike]]
        numbers = a.registers.numbers[in_a[unlike]]
        counts = {name: np.count_nonzero(bits & one.varying[name][numbers]) for name in _VALUES}
        in_memory = (a.registers.bank_refs == 0)[a.registers.numbers[in_a]]
        of_a, of_b = a.recording.events[in_a[in_memory]], b.recording.events[in_b[in_memory]]
        moved = (of_a["address"] != of_b["address"]) & (
            of_a["flags"] & Flag.ADDRESS_IS_EXPRESSION == 0
        )
        counts["address"] += np.count_nonzero(moved)
        yield from (f"{_VALUES[name]} that differ: {n:,}" for name, n in counts.items() if n)
        uploads = is_any(of_a["kind"], WITH_DUMPS)
        dumps = zip(of_a["link"][uploads].tolist(), of_b["link"][uploads].tolist(), strict=True)
        if count := sum(one.dump_hash(x) != other.dump_hash(y) for x, y in dumps):
            yield f"Memory dumps whose contents differ: {count:,} of {np.count_nonzero(uploads):,}"

    def _warnings(self, constraints_told: bool) -> Iterator[str]:
        devices = [
            side.recording.value_of("device") or "no known device" for side in (self._a, self._b)
        ]
        if devices[0] != devices[1]:
            yield f"A is of {devices[0]}, and B of {devices[1]}."
        # Lost events or a guessed device may be all that makes them the same, or differ.
        for name, side in (("A", self._a), ("B", self._b)):
            yield from (f"{name}: {warning}" for warning in side.recording.values_of("warning"))
        if not constraints_told:
            yield "The constraints on their parameters differ too."
        if not self._is_complete:
            yield "They differ in so many places that the later ones are not aligned."


def _pick(values: Records, positions: Records, missing: int) -> Records:
    return np.append(values, np.array(missing, values.dtype))[positions]


def _brief(event: Event) -> str:
    return " ".join(filter(None, (event.kind, event.target, event.value or event.text)))


def _in_full(side: Inspector, index: int) -> str:
    detail = side.event(index)
    bank = side.summary().banks[ref - 1] if (ref := side.rows.record(index).bank) else None
    remarks = (
        f"in the bank at {bank.base}" if bank and bank.base else "",
        f"yielding {detail.yields.name}" if detail.yields else "",
        "" if detail.replayed else "not replayed",
    )
    return ", ".join(filter(None, (detail.action, *remarks)))


def _check_names(options: DiffOptions, *sides: Inspector) -> None:
    known = {
        name.casefold(): name
        for side in sides
        for bank in side.index.registers.banks
        for register in (bank.block.registers if bank.block else ())
        for name in (register.name, register.full_name)
    }
    for name in options.ignore:
        if name.casefold() not in known and not any(registers_called(name, s.index) for s in sides):
            fix = suggest(name, known.values())[:200] if known else "Write it as BANK+0xOFFSET."
            raise BadInputError.at(("ignore",), f"There is no register {name!r}.", fix)
