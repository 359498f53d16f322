# SPDX-License-Identifier: Apache-2.0
"""Writes a test vector from the format's page, with none of Boardyard's own code."""

import hashlib
import struct
import zlib
from collections.abc import Sequence
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

Row = Sequence[Any]
HEADER_BYTES = 112
FORMATS = {
    "strings": "B",
    "properties": "II",
    "banks": "IIQQ",
    "sources": "IIII",
    "variables": "IIQ",
    "buffers": "IIQQ",
    "terms": "IIQ",
    "constraints": "II",
    "events": "QQQQIIIIIHHBBBBI",
    "spans": "IIIBBH",
    "dumps": "IIII",
    "packed": "B",
}
_EVENT = (
    *("time", "address", "value", "extent", "constraint", "timeout", "link", "source", "line"),
    *("variable", "flags", "kind", "bank", "width", "pad", "more_pad"),
)
_OPERATORS = [*("end", "constant", "variable"), *"~!+-*/%&|^"]
_OPERATORS += ["<<", ">>", "==", "!=", "<", "<=", ">", ">=", "&&", "||"]
# What a record is called, and how many of its fields come before its pads.
_LISTED = {
    "properties": ("property", 2),
    "banks": ("bank", 4),
    "sources": ("source", 4),
    "variables": ("variable", 3),
    "buffers": ("buffer", 4),
    "constraints": ("constraint", 2),
    "events": ("event", 14),
    "spans": ("span", 5),
}


def event(kind: int, **fields: int | str) -> Row:
    assert set(fields) <= set(_EVENT)
    return [{"kind": kind, **fields}.get(name, 0) for name in _EVENT]


def terms(postfix: str) -> list[Row]:
    """Numbers are constants, and $1 is the first variable."""

    def term(word: str) -> Row:
        if word in _OPERATORS:
            return _OPERATORS.index(word), 0, 0
        return (2, 0, int(word[1:])) if word[0] == "$" else (1, 0, int(word, 0) % 2**64)

    return [term(word) for word in postfix.split()]


def key_of(phrase: str) -> Ed25519PrivateKey:
    """For these vectors only: anyone can derive it."""
    return Ed25519PrivateKey.from_private_bytes(hashlib.sha256(phrase.encode()).digest())


def signed(data: bytes, key: Ed25519PrivateKey) -> bytes:
    data += b"SIGNED\0\0" + key.public_key().public_bytes_raw()
    return data + key.sign(hashlib.sha512(data).digest())


def patched(data: bytes, offset: int, patch: bytes) -> bytes:
    return data[:offset] + patch + data[offset + len(patch) :]


def with_counts(data: bytes, **counts: int) -> bytes:
    """With a header that claims these counts, and whose own checksum is right."""
    for name, count in counts.items():
        data = patched(data, 16 + 8 * list(FORMATS).index(name), struct.pack("<I", count))
    return patched(data, 12, struct.pack("<I", zlib.crc32(data[16:HEADER_BYTES])))


class File:
    """Sections of rows. Text in a row goes into the strings, unless those are given."""

    def __init__(self, strings: bytes | None = None, packed: bytes = b"", **rows: list[Row]):
        self._rows = rows
        self._strings = b"\0"
        sections = {
            name: b"".join(struct.pack(f"<{form}", *map(self._str, row)) for row in rows[name])
            for name, form in FORMATS.items()
            if name in rows
        }
        sections |= {"strings": self._strings if strings is None else strings, "packed": packed}
        self._starts, table, body = {}, b"", b""
        for name, form in FORMATS.items():
            content = sections.get(name, b"")
            padded = content + bytes(-len(content) % 8)
            count = len(content) // struct.calcsize(f"<{form}")
            self._starts[name] = HEADER_BYTES + len(body)
            table += struct.pack("<II", count, zlib.crc32(padded))
            body += padded
        self.data = b"BYREC\r\n\x1a" + struct.pack("<II", 1, zlib.crc32(table)) + table + body

    def _str(self, given: int | str) -> int:
        if isinstance(given, int):
            return given
        text = given.encode() + b"\0"
        if text not in self._strings:
            self._strings += text
        return self._strings.index(text) if given else 0

    def offset(self, section: str, index: int) -> int:
        return self._starts[section] + index * struct.calcsize(f"<{FORMATS[section]}")

    def records(self) -> list[str]:
        def spell(section: str, field: int | str) -> str:
            is_text = isinstance(field, str) and section != "events"
            return f"'{field}'" if is_text else str(self._str(field))

        return [
            " ".join([called, *(spell(section, field) for field in row[:shown])])
            for section, (called, shown) in _LISTED.items()
            for row in self._rows.get(section, [])
        ]


def vector(name: str, data: bytes, expected: Sequence[str], trusted: Sequence[bytes] = ()) -> str:
    rows = (
        (offset, data[offset : offset + 32].rstrip(b"\0")) for offset in range(0, len(data), 32)
    )
    lines = [
        f"vector {len(data)} {name}",
        *(f"at {offset} {row.hex(' ', -8)}" for offset, row in rows if row),
        *(f"trust {key.hex()}" for key in trusted),
        *(f"expect {line}" for line in expected),
    ]
    return "\n".join([*lines, "end", ""])
