# SPDX-License-Identifier: Apache-2.0
"""Files that are refused, each for the first rule that it breaks."""

from collections.abc import Iterator
from typing import Any

from packing import File, event, key_of, patched, signed, terms, vector, with_counts

EMPTY = File().data
LIMITS = {
    "strings": 2**28,
    "properties": 1024,
    "banks": 255,
    "sources": 2**20,
    "variables": 65535,
    "buffers": 65535,
    "terms": 2**20,
    "constraints": 1024,
    "events": 2**24,
    "spans": 2**24,
    "dumps": 2**18,
    "packed": 2**31,
}
BANK = [(0, 0, 0, 16)]
BUFFER = [(0, 1, 0, 0)]
ONE = terms("1 end")
MARK = event(15)
TURN = event(1, width=4, flags=8)
POLL = event(3, width=4)


def _refused(name: str, data: bytes, fault: str, offset: int) -> str:
    return vector(name, data, [f"fault {fault} {offset}"])


def _at(fault: str, name: str, index: int = 0, **sections: Any) -> str:
    """The fault is at record `index` of the first section that is given."""
    file = File(**sections)
    return _refused(name, file.data, fault, file.offset(next(iter(sections)), index))


def _frames() -> Iterator[str]:
    yield _refused("another kind of file", b"PK\x03\x04", "magic", 0)
    yield _refused("copied as text", EMPTY.replace(b"\r\n", b"\n", 1), "magic", 0)
    for size in (0, 5, 111, 112, 119):
        yield _refused(f"only the first {size} bytes", EMPTY[:size], "truncated", size)
    yield _refused("a later version", patched(EMPTY, 8, b"\2"), "version", 8)
    yield _refused("a later version, cut short", patched(EMPTY, 8, b"\2")[:20], "truncated", 20)
    for place, (name, most) in enumerate(LIMITS.items()):
        yield _refused(f"the most {name}", with_counts(EMPTY, **{name: most}), "truncated", 120)
        too_many = with_counts(EMPTY, **{name: most + 1})
        yield _refused(f"too many {name}", too_many, "limit", 16 + 8 * place)
    both = with_counts(EMPTY, strings=999, dumps=2**32 - 1)
    yield _refused("a limit comes before an earlier section's length", both, "limit", 96)
    whole = signed(EMPTY, key_of("the vectors' lab"))
    yield _refused("a byte after the sections", EMPTY + b"\0", "trailer", 120)
    yield _refused("a signature cut short", whole[:-1], "trailer", 120)
    yield _refused("a byte after the signature", whole + b"\0", "trailer", 120)
    yield _refused("a signature without its mark", patched(whole, 127, b"!"), "trailer", 120)


def _strings() -> Iterator[str]:
    for name, strings in (("none", b""), ("no first NUL", b"a\0"), ("no last NUL", b"\0a")):
        yield _at("string", f"strings with {name}", strings=strings)
    for section, row, places in (
        ("properties", (0, 0), (0, 1)),
        ("banks", (0, 0, 0, 4), (0, 1)),
        ("sources", (0, 0, 0, 0), (0, 1, 2)),
        ("variables", (0, 0, 0), (0,)),
        ("buffers", (0, 1, 0, 0), (0,)),
        ("spans", (0, 0, 0, 1, 0, 0), (2,)),
    ):
        for place in places:
            rows = {section: [row, [*row[:place], 1, *row[place + 1 :]]], "events": [MARK]}
            yield _at("string", f"field {place} of {section} past the strings", 1, **rows)
    yield _at("string", "a mark past the strings, with a pad", events=[event(15, link=1, pad=1)])


def _unknowns() -> Iterator[str]:
    for role in (0, 4):
        yield _at("unknown", f"role {role}", buffers=[(0, role, 0, 0)])
    yield _at("unknown", "operator 23", terms=[(23, 0, 0)])
    yield _at("unknown", "a term's pad", terms=[(1, 1, 0), (0, 0, 0)])
    yield _at("unknown", "an operand for end", 1, terms=[(1, 0, 0), (0, 0, 1)])
    yield _at("unknown", "an operand for ~", 1, terms=[(1, 0, 0), (3, 0, 1), (0, 0, 0)])
    for name, row in {
        "kind 0": event(0),
        "kind 16": event(16),
        "kind 255, from no source": event(255, source=1),
        "flag 256": event(15, flags=256),
        "an event's first pad": event(15, pad=1),
        "an event's last pad": event(15, more_pad=1 << 24),
        "a read of no width": event(1),
        "a write of 3 bytes": event(2, width=3),
        "a poll of 16 bytes": event(3, width=16),
        "a delay with a width": event(5, width=4),
        "a delay with a bank": event(5, bank=1),
        "a copy with a width and no bank": event(13, link=1, width=4),
        "a copy with a bank and no width": event(14, link=1, bank=1),
    }.items():
        yield _at("unknown", name, events=[row], banks=BANK, buffers=BUFFER)
    for name, rest in {
        "of kind 0": (0, 0, 0),
        "of kind 8": (8, 0, 0),
        "with flag 2": (1, 2, 0),
        "with a pad": (1, 0, 256),
    }.items():
        yield _at("unknown", f"a span {name}", spans=[(0, 0, 0, *rest)], events=[MARK])
    yield _at("unknown", "codec 2", dumps=[(0, 1, 1, 2)], packed=b"a")


def _references() -> Iterator[str]:
    yield _at("reference", "a variable of no event", variables=[(0, 1, 0)])
    yield _at("reference", "a variable that its event lacks", variables=[(0, 1, 0)], events=[POLL])
    for ref in (0, 2, 2**32 + 1):
        rows = terms(f"${ref} end")
        yield _at("reference", f"variable {ref} of one", terms=rows, variables=[(0, 0, 0)])
    for name, row in {
        "with no expression": (0, 0),
        "in the middle of an expression": (2, 0),
        "past the terms": (3, 0),
        "from no source": (1, 1),
    }.items():
        yield _at("reference", f"a constraint {name}", constraints=[row], terms=ONE)
    for name, each in {
        "an address that is no expression": event(11, flags=1),
        "a value in the middle of an expression": event(5, flags=2, value=2),
        "an extent far past the terms": event(6, flags=4, extent=2**32 + 1),
        "an event's constraint past the terms": event(4, constraint=3),
        "an event from no source": event(15, source=1),
        "a read of no bank": event(1, width=4, bank=1),
        "a write with a link": event(2, width=4, link=1),
        "page tables of no dump": event(9, link=1),
        "an upload of no dump": event(12, link=1),
        "a copy without a buffer": event(13),
        "a copy past the buffers": event(14, link=1),
        "a read into no variable": event(1, width=4, variable=1),
    }.items():
        yield _at("reference", name, events=[each], terms=ONE)
    write, read = (event(kind, width=4, variable=1) for kind in (2, 1))
    yield _at("reference", "a write with a variable", events=[write], variables=[(0, 1, 0)])
    yield _at("reference", "a read into a parameter", events=[read], variables=[(0, 0, 0)])
    yield _at("reference", "a variable set twice", 1, events=[read, read], variables=[(0, 1, 0)])


def _expressions() -> Iterator[str]:
    for name, index, postfix in (
        ("an empty expression", 2, "1 end end"),
        ("~ of nothing", 0, "~ end"),
        ("+ of one value", 1, "1 + end"),
        ("+ of an earlier expression's value", 3, "1 end 1 + end"),
        ("two values left", 2, "1 2 end"),
        ("17 values on the stack", 16, "1 " * 17 + "+ " * 16 + "end"),
        ("65 terms", 63, "1 " + "~ " * 63 + "end"),
        ("an expression that never ends", 3, "1 end 1 ~"),
    ):
        yield _at("expression", name, index, terms=terms(postfix))


def _ranges() -> Iterator[str]:
    for name, row in {
        "a read that ends past its bank": event(1, address=13, bank=1, width=4),
        "a write whose end wraps round": event(2, address=2**64 - 4, bank=1, width=8),
        "a copy past its bank": event(13, address=16, bank=1, width=1, link=1),
        "a body past the events": event(3, width=4, link=1),
        "a body whose end wraps round": event(3, width=4, link=2**32 - 1),
        "9 random bytes": event(7, extent=9),
        "a timestamp of 9 bytes": event(8, extent=9),
    }.items():
        yield _at("range", name, events=[row], banks=BANK, buffers=BUFFER)
    wide = event(1, bank=1, width=8)
    yield _at("range", "a read wider than its bank", events=[wide], banks=[(0, 0, 0, 4)])
    for name, row in {
        "of another size than its dump": event(12, extent=2, link=1),
        "whose extent is an expression": event(12, extent=1, flags=4, link=1),
    }.items():
        dump: dict[str, Any] = {"dumps": [(0, 1, 1, 0)], "packed": b"a"}
        yield _at("range", f"an upload {name}", events=[row], terms=ONE, **dump)
    yield _at("range", "a span past the events", spans=[(0, 1, 0, 1, 0, 0)], events=[MARK])
    yield _at("range", "a span that runs backwards", spans=[(1, 0, 0, 1, 0, 0)], events=[MARK] * 2)
    for name, dumps in {
        "a dump past packed": [(1, 4, 4, 0)],
        "a dump whose end wraps round": [(2**32 - 1, 2, 2, 0)],
        "dumps that overlap": [(0, 2, 2, 0), (1, 2, 2, 0)],
        "a stored dump of another size": [(0, 2, 3, 0)],
        "an empty dump": [(0, 0, 0, 0)],
        "a dump of more than 16 MiB": [(0, 4, 2**24 + 1, 1)],
        "dumps of more than 4 GiB": [(0, 0, 2**24, 1)] * 256 + [(0, 1, 1, 0)],
    }.items():
        yield _at("range", name, len(dumps) - 1, dumps=dumps, packed=b"abcd")


def _orders() -> Iterator[str]:
    with_body = event(3, width=4, link=2)
    for name, index, events in (
        ("time that runs backwards", 1, [event(15, time=2), event(15, time=1)]),
        ("a time of 2^53", 0, [event(15, time=2**53)]),
        ("a write as a turn of a loop", 0, [event(2, width=4, flags=8), POLL]),
        ("a poll as a turn of a loop", 1, [TURN, event(3, width=4, flags=8), POLL]),
        ("turns that end in a mark", 1, [TURN, TURN, MARK]),
        ("turns that end the file", 1, [TURN, TURN]),
        ("a poll in a body", 2, [with_body, MARK, POLL]),
        ("a turn in a body", 2, [with_body, MARK, TURN, POLL]),
        ("an earlier event's order before a later one's kind", 0, [TURN, event(16)]),
    ):
        yield _at("order", name, index, events=events)
    spans = [(1, 1, 0, 1, 0, 0), (0, 1, 0, 1, 0, 0)]
    yield _at("order", "spans out of order", 1, spans=spans, events=[MARK] * 2)


def vectors() -> list[str]:
    groups = (_frames, _strings, _unknowns, _references, _expressions, _ranges, _orders)
    return [each for group in groups for each in group()]


def checksum_vectors() -> list[str]:
    data = File(events=[MARK]).data
    return [
        _refused("a changed count", patched(data, 27, b"\xff"), "checksum", 12),
        _refused("changed padding", patched(data, 119, b"\1"), "checksum", 112),
        _refused("a changed kind", patched(data, 176, b"\0"), "checksum", 120),
    ]
