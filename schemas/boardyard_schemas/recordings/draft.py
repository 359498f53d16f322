# SPDX-License-Identifier: Apache-2.0
"""A recording's sections while they are put together, and how they become a file."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import lz4.block
import numpy as np
from zlib_ng import zlib_ng

from boardyard_schemas.drafts import drafting
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.layout import Codec, Records

Piece = bytes | memoryview


def over_limit(what: str, limit: int) -> BadInputError:
    message = f"It has more {what} than the limit of {limit:,}."
    return BadInputError.at((), message, "Split it into shorter recordings.")


class Draft:
    """Events and spans are many, so they are set as whole arrays."""

    def __init__(self) -> None:
        self.events: Records = np.zeros(0, layout.EVENT)
        self.spans: Records = np.zeros(0, layout.SPAN)
        self._rows: dict[str, list[tuple[int, ...]]] = {name: [] for name in layout.SECTIONS}
        self._strings = bytearray(1)
        self._string_offsets = {"": 0}
        self._source_refs: dict[tuple[str, str, str, int], int] = {("", "", "", 0): 0}
        self._packed = bytearray()
        self._unpacked_bytes = 0

    def add(self, section: str, *fields: int) -> int:
        """Returns the new record's ref."""
        rows = self._rows[section]
        if len(rows) == layout.SECTIONS[section].limit:
            raise over_limit(section, len(rows))
        rows.append(fields)
        return len(rows)

    def text(self, text: str) -> int:
        if (offset := self._string_offsets.get(text)) is None:
            offset = self._string_offsets[text] = len(self._strings)
            self._strings += text.replace("\0", "\ufffd").encode(errors="replace") + b"\0"
            if len(self._strings) > (limit := layout.SECTIONS["strings"].limit):
                raise over_limit("bytes of text", limit)
        return offset

    def describe(self, key: str, value: str | None) -> None:
        if value:
            self.add("properties", self.text(key), self.text(value))

    def bank(self, block: str, device: str | None, size: int, base: int = 0) -> int:
        return self.add("banks", self.text(block), self.text(device or ""), base, size)

    def source(self, function: str = "", caller: str = "", file: str = "", line: int = 0) -> int:
        key = (function, caller, file, line)
        if key not in self._source_refs:
            self._source_refs[key] = self.add("sources", *map(self.text, key[:3]), line)
        return self._source_refs[key]

    def dump(self, data: bytes) -> int:
        self._unpacked_bytes += len(data)
        if len(data) > layout.MAX_DUMP_BYTES:
            raise over_limit("bytes in one dump", layout.MAX_DUMP_BYTES)
        if self._unpacked_bytes > layout.MAX_UNPACKED_BYTES:
            raise over_limit("bytes of dumps", layout.MAX_UNPACKED_BYTES)
        packed, codec = lz4.block.compress(data, store_size=False), Codec.LZ4
        if len(packed) >= len(data):
            packed, codec = data, Codec.NONE
        if len(self._packed) + len(packed) > (limit := layout.SECTIONS["packed"].limit):
            raise over_limit("bytes of packed dumps", limit)
        ref = self.add("dumps", len(self._packed), len(packed), len(data), codec)
        self._packed += packed
        return ref

    def pieces(self) -> Iterator[Piece]:
        """The file's bytes."""
        sections = {n: np.array(rows, layout.SECTIONS[n].record) for n, rows in self._rows.items()}
        sections["strings"] = np.frombuffer(bytes(self._strings), np.uint8)
        sections["packed"] = np.frombuffer(bytes(self._packed), np.uint8)
        sections["events"] = self.events
        sections["spans"] = self.spans[np.argsort(self.spans["first"], kind="stable")]
        table = b""
        body: list[Piece] = []
        for name, records in sections.items():
            if len(records) > layout.SECTIONS[name].limit:
                raise over_limit(name, layout.SECTIONS[name].limit)
            content = np.ascontiguousarray(records).view(np.uint8).data
            padding = bytes(layout.padded(len(content)) - len(content))
            table += layout.ENTRY.pack(len(records), zlib_ng.crc32(padding, zlib_ng.crc32(content)))
            body += [content, padding]
        yield layout.PREAMBLE.pack(layout.MAGIC, layout.VERSION, zlib_ng.crc32(table)) + table
        yield from body


def write_whole(target: Path, pieces: Iterable[Piece]) -> None:
    """A failure leaves what was at `target`, and a reader that has it mapped is not disturbed."""
    with drafting(target) as partial, partial.open("wb") as file:
        file.writelines(pieces)
        file.flush()
        os.fsync(file.fileno())
