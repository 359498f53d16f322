# SPDX-License-Identifier: Apache-2.0
"""Opens a recording's file, and checks all of it."""

import mmap
import os
from functools import cached_property
from pathlib import Path

import lz4.block
import numpy as np
from zlib_ng import zlib_ng

from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.expressions import Named, Term
from boardyard_schemas.recordings.layout import Codec, Records
from boardyard_schemas.recordings.models import SourceLocation
from boardyard_schemas.recordings.structure import first_breach

MAX_TEXT_BYTES = 2000
"""Longer text is cut short when it is read, since every row of a page might name it."""


class Recording:
    """`sections` are read-only arrays over the file's own bytes."""

    def __init__(self, data: bytes | mmap.mmap, name: str | None = None) -> None:
        self.data = data
        self.file_name = name
        self.sections: dict[str, Records] = {}
        self._offsets: dict[str, int] = {}
        self.unsigned_size = self._read_sections(self._read_header())
        if breach := first_breach(self.sections):
            what = f"record {breach.record:,} of the {breach.section}"
            what = "the text" if breach.section == "strings" else what
            offset = self._offset_of(breach.section, breach.record)
            raise self._damage(breach.fault, offset, f"{what} {breach.message}")
        self.events = self.sections["events"]
        self.spans = self.sections["spans"]

    @classmethod
    def open(cls, path: str | Path, name: str | None = None) -> "Recording":
        with Path(path).open("rb") as file:
            is_empty = not os.fstat(file.fileno()).st_size
            data = b"" if is_empty else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return cls(data, name or str(path))

    @property
    def is_signed(self) -> bool:
        return len(self.data) > self.unsigned_size

    @property
    def duration_ns(self) -> int | None:
        return int(self.events["time_ns"][-1]) or None if len(self.events) else None

    def text(self, offset: int) -> str:
        start = self._offsets["strings"] + int(offset)
        text = self.data[start : start + MAX_TEXT_BYTES].partition(b"\0")[0]
        return text.decode(errors="replace")

    @cached_property
    def _properties(self) -> list[tuple[str, str]]:
        return [(self.text(k), self.text(v)) for k, v in self.sections["properties"].tolist()]

    def values_of(self, key: str) -> list[str]:
        return [value for name, value in self._properties if name == key]

    def value_of(self, key: str) -> str | None:
        return next(iter(self.values_of(key)), None)

    def source(self, ref: int) -> SourceLocation | None:
        if not ref:
            return None
        *texts, line = self.sections["sources"][ref - 1].tolist()
        function, caller, file = (self.text(text) or None for text in texts)
        return SourceLocation(function=function, caller=caller, file=file, line=line or None)

    @cached_property
    def recorded_values(self) -> dict[Named, int]:
        records = enumerate(self.sections["variables"].tolist(), 1)
        return {Named(self.text(name), ref): value for ref, (name, _, value) in records}

    def variable(self, ref: int) -> Named:
        return Named(self.text(self.sections["variables"]["name"][ref - 1]), ref)

    def expression(self, ref: int) -> list[Term]:
        terms: list[Term] = []
        for code, _, operand in self.sections["terms"][ref - 1 :][: layout.MAX_TERMS].tolist():
            if code == expressions.END:
                break
            if code == expressions.VARIABLE:
                terms.append(self.variable(operand))
            else:
                terms.append(expressions.SYMBOLS.get(code, operand))
        return terms

    def dump(self, ref: int) -> bytes:
        """Opening a file unpacks nothing, so this may yet find damage."""
        offset, packed_size, size, codec = self.sections["dumps"][ref - 1].tolist()
        packed = self.sections["packed"][offset : offset + packed_size].tobytes()
        try:
            data: bytes = packed if codec == Codec.NONE else lz4.block.decompress(packed, size)
        except lz4.block.LZ4BlockError:
            data = b""
        if len(data) != size:
            message = f"dump {ref} does not unpack to its {size:,} bytes"
            raise self._damage("dump", self._offset_of("packed", offset), message)
        return data

    def _offset_of(self, section: str, record: int) -> int:
        return self._offsets[section] + record * layout.SECTIONS[section].record.itemsize

    def _damage(self, fault: str, offset: int, message: str, fix: str | None = None) -> DamageError:
        return DamageError(fault, offset, message, self.file_name, fix)

    def _cut_short(self, part: str) -> DamageError:
        return self._damage("truncated", len(self.data), f"the file ends inside its {part}")

    def _read_header(self) -> list[tuple[int, int]]:
        header = self.data[: layout.HEADER_BYTES]
        if not layout.MAGIC.startswith(header[: len(layout.MAGIC)]):
            raise self._damage("magic", 0, "this is no .rec file", "Import or convert it first.")
        if len(header) < layout.HEADER_BYTES:
            raise self._cut_short("header")
        _, version, checksum = layout.PREAMBLE.unpack_from(header)
        if version != layout.VERSION:
            message = f"the format's version is {version}, not {layout.VERSION}"
            raise self._damage("version", 8, message, "Open it with a later Boardyard.")
        table = header[layout.PREAMBLE.size :]
        if zlib_ng.crc32(table) != checksum:
            raise self._damage("checksum", 12, "the header does not match its checksum")
        entries = list(layout.ENTRY.iter_unpack(table))
        for position, (name, section) in enumerate(layout.SECTIONS.items()):
            if entries[position][0] > section.limit:
                offset = layout.PREAMBLE.size + position * layout.ENTRY.size
                message = f"the count of {name} is over the limit of {section.limit:,}"
                raise self._damage("limit", offset, message, "Make a shorter recording.")
        return entries

    def _read_sections(self, entries: list[tuple[int, int]]) -> int:
        end = layout.HEADER_BYTES
        extents = []
        for (name, section), (count, checksum) in zip(
            layout.SECTIONS.items(), entries, strict=True
        ):
            start, end = end, end + layout.padded(count * section.record.itemsize)
            if end > len(self.data):
                raise self._cut_short(name)
            self._offsets[name] = start
            self.sections[name] = np.frombuffer(self.data, section.record, count, start)
            extents.append((name, start, end, checksum))
        is_trailer = self.data[end : end + len(layout.SIGNATURE_MAGIC)] == layout.SIGNATURE_MAGIC
        if len(self.data) != end + is_trailer * layout.TRAILER_BYTES:
            raise self._damage("trailer", end, "what follows the sections is no whole signature")
        for name, start, stop, checksum in extents:
            if zlib_ng.crc32(memoryview(self.data)[start:stop]) != checksum:
                message = f"the {name} ({stop - start:,} bytes) do not match their checksum"
                raise self._damage("checksum", start, message)
        return end
