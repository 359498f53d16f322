# SPDX-License-Identifier: Apache-2.0
"""The rules that every record obeys. Code that is given a `Recording` relies on them."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.expressions import CONSTANT, END, OPERATORS, VARIABLE
from boardyard_schemas.recordings.layout import Flag, Kind, Records, is_any

_STEP = 1 << 14
_FAULTS = ("string", "unknown", "reference", "expression", "range", "order")
_TEXT_FIELDS = {"key", "block", "device", "function", "caller", "file", "name", "label"}


class Breach(NamedTuple):
    fault: str
    section: str
    record: int
    message: str


Rules = Iterator[tuple[str, NDArray[np.bool_], str]]
"""A fault, the records that have it, and what to say of one."""


def first_breach(sections: Mapping[str, Records]) -> Breach | None:
    strings = sections["strings"]
    if not len(strings) or strings[0] or strings[-1]:
        return Breach("string", "strings", 0, "does not begin and end with NUL")
    for name, rules in _Checker(sections).rules().items():
        records = sections[name]
        # The rules for terms and dumps carry state along, and those sections are small.
        step = _STEP if name in ("events", "spans") else max(len(records), 1)
        for start in range(0, len(records), step):
            found = [
                Breach(fault, name, start + int(broken.argmax()), message)
                for fault, broken, message in rules(records[start : start + step], start)
                if broken.any()
            ]
            if found:
                return min(found, key=lambda b: (b.record, _FAULTS.index(b.fault)))
    return None


def _at(records: Records, field: str, refs: Records) -> Records:
    """The field of each record referred to, or 0 where there is none."""
    if not len(records):
        return np.zeros(len(refs), np.uint64)
    found = records[field][np.clip(refs, 1, len(records)).astype(np.intp) - 1]
    return np.where((refs > 0) & (refs <= len(records)), found, 0)


def _before(column: Records, start: int, count: int) -> Records:
    """What precedes each of `count` values from `start`. The very first has 0 before it."""
    first = column[start - 1 : start] if start else np.zeros(1, column.dtype)
    return np.concatenate([first, column[start : start + count - 1]])


class _Checker:
    def __init__(self, sections: Mapping[str, Records]) -> None:
        self._sections = sections
        self._events = sections["events"]
        operators = sections["terms"]["operator"]
        # By ref. The last entry stands for every ref past the end.
        self._starts = np.concatenate([[False], np.roll(operators == END, 1), [False]])
        self._body_end = -1

    def rules(self) -> dict[str, Callable[[Records, int], Rules]]:
        return {
            "properties": self._properties,
            "banks": self._texts,
            "sources": self._texts,
            "variables": self._variables,
            "buffers": self._buffers,
            "terms": self._terms,
            "constraints": self._constraints,
            "events": self._event_rules,
            "spans": self._spans,
            "dumps": self._dumps,
        }

    def _count(self, section: str) -> int:
        return len(self._sections[section])

    def _is_expression(self, refs: Records) -> NDArray[np.bool_]:
        return self._starts[np.minimum(refs.astype(np.uint64), len(self._starts) - 1)]

    def _outside_strings(
        self, offsets: Records, where: NDArray[np.bool_] | bool = True
    ) -> tuple[str, NDArray[np.bool_], str]:
        return "string", where & (offsets >= self._count("strings")), "has text past the strings"

    def _texts(self, records: Records, start: int) -> Rules:
        for field in sorted(_TEXT_FIELDS.intersection(records.dtype.names or ())):
            yield self._outside_strings(records[field])

    def _properties(self, records: Records, start: int) -> Rules:
        yield from self._texts(records, start)
        yield self._outside_strings(records["value"])

    def _variables(self, records: Records, start: int) -> Rules:
        yield from self._texts(records, start)
        refs = records["event"]
        yielded = _at(self._events, "variable", refs) == np.arange(1, len(records) + 1)
        yield "reference", (refs != 0) & ~yielded, "names an event that does not yield it"

    def _buffers(self, records: Records, start: int) -> Rules:
        yield from self._texts(records, start)
        roles = records["role"]
        yield "unknown", (roles == 0) | (roles > max(layout.Role)), "has an unknown role"

    def _terms(self, records: Records, start: int) -> Rules:
        codes, operands = records["operator"], records["operand"]
        is_value, is_end = (codes == CONSTANT) | (codes == VARIABLE), codes == END
        taken = np.array([1, 0, 0, *(known.operands for known in OPERATORS.values()), 0])
        strange = (codes >= len(taken) - 1) | (records["pad"] != 0) | (~is_value & (operands != 0))
        yield "unknown", strange, "is no known term"
        missing = (operands == 0) | (operands > self._count("variables"))
        yield "reference", (codes == VARIABLE) & missing, "names no variable"
        takes = taken[np.minimum(codes, len(taken) - 1)]
        depth = np.cumsum(~is_end - takes)
        positions = np.arange(len(records))
        first = np.maximum.accumulate(np.where(self._starts[1:-1], positions, 0))
        broken = np.where(is_end, depth != 0, (depth < 1) | (depth > layout.MAX_STACK))
        broken |= ~is_end & (positions - first >= layout.MAX_TERMS - 1)
        broken[-1] |= ~is_end[-1]
        yield "expression", broken, "does not fit its expression"

    def _constraints(self, records: Records, start: int) -> Rules:
        yield "reference", ~self._is_expression(records["expression"]), "has no expression"
        yield "reference", records["source"] > self._count("sources"), "names no source"

    def _event_rules(self, events: Records, start: int) -> Rules:
        kinds = events["kind"].copy()
        yield self._outside_strings(events["link"], kinds == int(Kind.MARK))
        yield from self._event_forms(events, kinds)
        yield from self._event_references(events, kinds, start)
        yield from self._event_ranges(events, kinds, start)
        yield from self._event_order(events, kinds, start)

    def _event_forms(self, events: Records, kinds: Records) -> Rules:
        yield "unknown", (kinds == 0) | (kinds > int(max(Kind))), "is of an unknown kind"
        spare = (events["flags"] > Flag.ALL) | (events["pad"] != 0) | (events["more_pad"] != 0)
        yield "unknown", spare, "sets bits that have no meaning"
        has_bank, widths = events["bank"] != 0, events["width"]
        has_width = is_any(kinds, layout.ACCESSES) | (is_any(kinds, layout.COPIES) & has_bank)
        wrong = np.where(has_width, ~is_any(widths, (1, 2, 4, 8)), (widths != 0) | has_bank)
        yield "unknown", wrong, "has a width or a bank that its kind cannot have"

    def _event_references(self, events: Records, kinds: Records, start: int) -> Rules:
        yield "reference", events["bank"] > self._count("banks"), "names no bank"
        yield "reference", events["source"] > self._count("sources"), "names no source"
        uses = {f: events["flags"] & flag != 0 for f, flag in layout.EXPRESSION_FLAGS.items()}
        for field, used in {**uses, "constraint": events["constraint"] != 0}.items():
            if used.any():
                broken = used & ~self._is_expression(events[field])
                yield "reference", broken, f"has no expression for its {field}"
        most = np.zeros(256, np.uint32)
        most[[Kind.POLL, Kind.MARK]] = 2**32 - 1
        most[[Kind.PAGE_TABLE, Kind.UPLOAD]] = self._count("dumps")
        most[list(layout.COPIES)] = self._count("buffers")
        links = events["link"]
        unlinked = is_any(kinds, layout.COPIES) & (links == 0)
        yield "reference", (links > most[kinds]) | unlinked, "names no dump or buffer"
        if (refs := events["variable"]).any():
            own = np.arange(start + 1, start + len(events) + 1)
            agreed = _at(self._sections["variables"], "event", refs) == own
            broken = (refs != 0) & ~(agreed & is_any(kinds, layout.INPUTS))
            yield "reference", broken, "yields a variable that is not its own"

    def _event_ranges(self, events: Records, kinds: Records, start: int) -> Rules:
        flags, offsets = events["flags"], events["address"]
        sizes = _at(self._sections["banks"], "size", events["bank"].astype(np.uint32))
        fixed = (events["bank"] != 0) & (flags & Flag.ADDRESS_IS_EXPRESSION == 0)
        outside = (offsets >= sizes) | (events["width"] > sizes - offsets)
        yield "range", fixed & outside, "lies outside its bank"
        ends = np.arange(start, start + len(events)) + events["link"]
        too_long = (kinds == int(Kind.POLL)) & (ends >= len(self._events))
        yield "range", too_long, "has a body that runs past the last event"
        if (scalars := is_any(kinds, (Kind.RANDOM, Kind.TIMESTAMP))).any():
            is_fixed = flags & Flag.EXTENT_IS_EXPRESSION == 0
            yield "range", scalars & is_fixed & (events["extent"] > 8), "yields over 8 bytes"
        if (uploads := kinds == int(Kind.UPLOAD)).any():
            sizes = _at(self._sections["dumps"], "size", events["link"])
            unlike = (events["link"] != 0) & (events["extent"] != sizes)
            broken = uploads & (unlike | (flags & Flag.EXTENT_IS_EXPRESSION != 0))
            yield "range", broken, "uploads another size than its dump's"

    def _event_order(self, events: Records, kinds: Records, start: int) -> Rules:
        times, count = events["time_ns"], len(events)
        earlier = times < _before(self._events["time_ns"], start, count)
        yield "order", earlier | (times > layout.MAX_TIME_NS), "is out of order in time"
        repeats, polls = events["flags"] & Flag.REPEAT != 0, kinds == int(Kind.POLL)
        following = self._events[start + 1 : start + count + 1]
        goes_on = np.zeros(count, bool)
        goes_on[: len(following)] = (following["kind"] == int(Kind.POLL)) | (
            following["flags"] & Flag.REPEAT != 0
        )
        stray = repeats & ((kinds != int(Kind.READ)) | ~goes_on)
        yield "order", stray, "is a turn of a polling loop that has no poll"
        positions = np.arange(start, start + count)
        ends = np.where(polls, positions + events["link"], -1)
        reach = np.maximum.accumulate(np.concatenate([[self._body_end], ends]))
        self._body_end = int(reach[-1])
        yield "order", (positions <= reach[:-1]) & (polls | repeats), "polls inside a poll's body"

    def _spans(self, spans: Records, start: int) -> Rules:
        yield from self._texts(spans, start)
        unknown = ~is_any(spans["kind"], tuple(layout.SpanKind))
        yield "unknown", unknown | (spans["flags"] > 1) | (spans["pad"] != 0), "is no known span"
        outside = (spans["first"] > spans["last"]) | (spans["last"] >= len(self._events))
        yield "range", outside, "lies outside the events"
        before = _before(self._sections["spans"]["first"], start, len(spans))
        yield "order", spans["first"] < before, "starts before the one before it"

    def _dumps(self, dumps: Records, start: int) -> Rules:
        yield "unknown", dumps["codec"] > max(layout.Codec), "has an unknown codec"
        ends = dumps["offset"].astype(np.int64) + dumps["packed_size"]
        outside = (ends > self._count("packed")) | (dumps["offset"] < _before(ends, 0, len(ends)))
        yield "range", outside, "lies outside the packed bytes, or over another"
        sizes = dumps["size"].astype(np.int64)
        wrong = (sizes == 0) | (sizes > layout.MAX_DUMP_BYTES)
        wrong |= (dumps["codec"] == layout.Codec.NONE) & (sizes != dumps["packed_size"])
        yield "range", wrong, f"has a wrong size, or one over {layout.MAX_DUMP_BYTES >> 20} MiB"
        too_much = np.cumsum(sizes) > layout.MAX_UNPACKED_BYTES
        yield "range", too_much, f"takes the dumps over {layout.MAX_UNPACKED_BYTES >> 30} GiB"
