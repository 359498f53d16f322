# SPDX-License-Identifier: Apache-2.0
"""Files that open, and what is in them."""

from collections.abc import Iterator

from packing import File, Row, event, key_of, patched, signed, terms, vector

ONES = 2**64 - 1
UNSIGNED = "signature unsigned"
# The literals "abc", 17 bytes copied from 3 back, then the literals "hello".
LZ4_BLOCK = b"\x3dabc\x03\x00\x50hello"
LZ4_TEXT = b"abcabcabcabcabcabcabhello"

# In postfix, with $1 = 2048 and $2 = 8.
EXPRESSIONS: dict[str, dict[str, int | str]] = {
    "arithmetic": {
        "$1 $2 + 9 <<": 1052672,
        "-1 2 +": 1,
        "3 5 -": ONES - 1,
        "6 7 *": 42,
        "0x100000001 0x100000000 *": 2**32,
        "17 5 /": 3,
        "-1 2 /": 2**63 - 1,
        "17 5 %": 2,
        "-1 10 %": 5,
        "1 0 /": "fails",
        "1 0 %": "fails",
    },
    "bits": {
        "5 ~": ONES - 5,
        "12 10 &": 8,
        "12 10 |": 14,
        "12 10 ^": 6,
        "3 63 <<": 2**63,
        "1 64 <<": 0,
        "1 0x100000000 <<": 0,
        "-1 63 >>": 1,
        "-1 64 >>": 0,
    },
    "logic": {
        "0 !": 1,
        "0x100000000 !": 0,
        "2 4 &&": 1,
        "2 0 &&": 0,
        "0 2 &&": 0,
        "0 4 ||": 1,
        "4 0 ||": 1,
        "0 0 ||": 0,
        "0 1 0 / &&": "fails",
        "1 1 0 / ||": "fails",
    },
    **{
        f"the comparison {symbol}": {
            f"{pair} {symbol}": int(result)
            for pair, result in zip(("1 -1", "7 7", "-1 1"), results, strict=True)
        }
        for symbol, results in {
            "==": "010",
            "!=": "101",
            "<": "100",
            "<=": "110",
            ">": "001",
            ">=": "011",
        }.items()
    },
    "the deepest stack": {"1 " * 16 + "+ " * 15: 16},
    "the longest expression": {"5 " + "~ " * 62: 5},
}


def _every_kind() -> str:
    file = File(
        properties=[("named", "no"), ("name", "lecture à 4 Kio"), ("name", "no"), ("other", "")],
        banks=[("sdhost", "bcm2835-sdhost", 0x3F202000, 0x100), ("far", "", 2**63, ONES)],
        sources=[("send_command", "request", "bcm2835.c", 611), ("irq", "", "", 0)],
        variables=[
            *(("sector", 0, 2048), ("status", 1, 0x900), ("command", 5, 0x17)),
            *(("block", 8, 0x8000), ("tag", 9, ONES), ("now", 10, 12)),
        ],
        buffers=[("in", 1, 0x1000, 64), ("out", 2, 0, 0), ("both", 3, 2**48, 2**33)],
        terms=terms("$1 9 << end $2 0x900 == end $4 16 + end 1 0 / end"),
        constraints=[(1, 1), (5, 0)],
        events=[
            event(
                1, address=0x10, value=0x900, constraint=5, variable=2, bank=1, width=4, source=1
            ),
            event(2, time=5, address=0xF8, value=1, extent=ONES, flags=2, bank=1, width=8, line=7),
            event(1, time=5, value=0x8017, flags=8, bank=1, width=2),
            event(1, time=6, value=0x8017, flags=8 | 16, bank=1, width=2),
            event(3, time=7, extent=0x8000, timeout=99, link=1, variable=3, bank=1, width=2),
            event(5, time=8, value=10, flags=32),
            event(4, time=9, value=56, timeout=2**32 - 1, flags=64, source=2),
            event(6, time=9, extent=4096, variable=4, flags=128),
            event(7, time=9, extent=8, variable=5),
            event(8, time=9, extent=4, variable=6),
            event(9, time=9, address=0x20D874000, link=1),
            event(10, time=9, address=0xFFFFB8F5B000, value=7, extent=8192),
            event(12, time=9, address=0xFFFFB8F5B000, extent=25, link=2),
            event(12, time=9, address=0x5000, extent=4096),
            event(13, time=9, address=9, value=5, extent=1, flags=7, link=1),
            event(14, time=9, address=0x40, value=8, extent=12, link=3, bank=1, width=4),
            event(2, time=9, address=13, flags=1, width=1),
            event(1, time=9, address=ONES - 1, bank=2, width=1),
            event(11, time=9, address=0xFFFFB8F5B000),
            event(15, time=2**53 - 1, link="done"),
        ],
        spans=[
            *((0, 19, "all", 5, 1, 0), (0, 4, "CMD23", 2, 0, 0), (2, 4, "", 4, 0, 0)),
            *((6, 6, "", 3, 0, 0), (10, 18, "job", 1, 0, 0)),
            *((10, 12, "", 6, 0, 0), (10, 12, "", 7, 0, 0)),
        ],
        dumps=[(0, 3, 3, 0), (4, 12, 25, 1)],
        packed=b"raw-" + LZ4_BLOCK,
    )
    expected = [
        "named 'lecture à 4 Kio'",
        *file.records(),
        *("expression 1 1048576", "expression 5 1", "expression 9 32784", "expression 13 fails"),
        *(f"resolved 1 248 1048576 {ONES}", "resolved 14 32784 1 1048576", "resolved 16 fails"),
        *("dump 1 726177", f"dump 2 {LZ4_TEXT.hex()}", UNSIGNED),
    ]
    return vector("every section, kind and flag", file.data, expected)


def _expressions() -> Iterator[str]:
    for name, cases in EXPRESSIONS.items():
        rows: list[Row] = []
        values = []
        for postfix, value in cases.items():
            values.append(f"expression {len(rows) + 1} {value}")
            rows += terms(f"{postfix} end")
        file = File(variables=[("sector", 0, 2048), ("count", 0, 8)], terms=rows)
        yield vector(name, file.data, [*file.records(), *values, UNSIGNED])


def _bad_dumps() -> Iterator[str]:
    for name, block, size in (
        ("shorter than it says", LZ4_BLOCK, 26),
        ("longer than it says", LZ4_BLOCK, 24),
        ("cut short", LZ4_BLOCK[:-1], 25),
        ("copied from before its start", LZ4_BLOCK.replace(b"\x03", b"\x04"), 25),
        ("of the largest size, and empty", b"", 16 << 20),
    ):
        file = File(dumps=[(0, len(block), size, 1)], packed=block)
        yield vector(f"a dump that is {name}", file.data, ["dump 1 fails", UNSIGNED])


def _signatures() -> Iterator[str]:
    ours, theirs = key_of("the vectors' lab"), key_of("another lab")
    our_key, their_key = (key.public_key().public_bytes_raw() for key in (ours, theirs))
    plain = File().data
    good = signed(plain, ours)
    for name, data, trusted, state in (
        ("the smallest file", plain, [our_key], "unsigned"),
        ("signed with the second trusted key", good, [their_key, our_key], "trusted"),
        ("signed with another key", good, [their_key], "unknown_key"),
        ("signed, with no key trusted", good, [], "unknown_key"),
        ("a changed signature", good[:-33] + bytes([good[-33] ^ 1]) + good[-32:], [], "invalid"),
        ("a swapped key", patched(good, len(plain) + 8, their_key), [their_key], "invalid"),
        ("changed after signing", File(b"\0\0").data + good[len(plain) :], [our_key], "invalid"),
    ):
        yield vector(name, data, [f"signature {state}"], trusted)


def vectors() -> list[str]:
    return [_every_kind(), *_expressions(), *_bad_dumps(), *_signatures()]
