# SPDX-License-Identifier: Apache-2.0
"""Reads the binary files in a folder of GPURip's Mali recorder: memory, page tables, buffers."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.importing.log import Log
from boardyard_schemas.recordings.layout import PAGE_BYTES, Flag, Kind, Permission, Records, Role

MEMORY, TABLES, RANGES = "gr_mem_contents", "gr_pgt", "gr_sync_as"
MAX_REGIONS = 65_535

_REGION = struct.Struct("<QQQIB")
_PAGE = np.dtype([("address", "<u8"), ("physical", "<u8"), ("data", "u1", PAGE_BYTES)])
_PAGES_A_DUMP = 256
_GPU_WRITE, _GPU_NO_EXECUTE, _GPU_READ = 1 << 2, 1 << 3, 1 << 13
_TABLES_HEADER = struct.Struct("<QQQQ")
_TABLE_BYTES = 8 + PAGE_BYTES
_TABLES_END = struct.pack("<Q", 0xFF_FFFF_FFFF)
_COUNT, _RANGE = struct.Struct("<I"), struct.Struct("<QQQ")

Action = tuple[Kind, int, int, int, int]
"""An event's kind, address, value, extent and link."""


class _File:
    def __init__(self, stream: BinaryIO, name: str, size: int) -> None:
        self._stream, self._name, self.size = stream, name, size

    @property
    def offset(self) -> int:
        return self._stream.tell()

    def damage(self, fault: str, offset: int, message: str) -> DamageError:
        return DamageError(fault, offset, message, self._name)

    def read(self, size: int, what: str) -> bytes:
        if size > self.size - self.offset:
            raise self.damage("truncated", self.size, f"the file ends inside {what}")
        return self._stream.read(size)

    def unpack(self, form: struct.Struct, what: str) -> tuple[Any, ...]:
        return form.unpack(self.read(form.size, what))


def read_memory(folder: Path, shown_as: str, log: Log) -> tuple[Records, Records]:
    """The events that set the GPU's memory up, and those that fetch its results."""
    actions: list[Action] = []
    for name, read in ((TABLES, _tables), (MEMORY, _regions), (RANGES, _buffers)):
        if not (path := folder / name).is_file():
            log.warn(f"The folder has no {name}.")
            continue
        with path.open("rb") as stream:
            actions += read(_File(stream, f"{shown_as}/{name}", path.stat().st_size), log)
    events = np.zeros(len(actions), layout.EVENT)
    fields = ("kind", "address", "value", "extent", "link")
    for position, field in enumerate(fields):
        events[field] = [action[position] for action in actions]
    events["flags"] = Flag.INFERRED
    is_result = events["kind"] == Kind.COPY_OUT
    return events[~is_result], events[is_result]


def _tables(file: _File, log: Log) -> Iterator[Action]:
    size, root, _, _ = file.unpack(_TABLES_HEADER, "its header")
    tables_bytes = size - _TABLES_HEADER.size - len(_TABLES_END)
    if tables_bytes <= 0 or tables_bytes % _TABLE_BYTES or size < file.size:
        raise file.damage("range", 0, f"its size is given as {size:,} bytes, which cannot be")
    if tables_bytes > layout.MAX_DUMP_BYTES:
        limit = f"{layout.MAX_DUMP_BYTES >> 20} MiB"
        raise file.damage("limit", 0, f"its page tables are over the limit of {limit}")
    tables = file.read(tables_bytes, "a page table")
    if file.read(len(_TABLES_END), "its end mark") != _TABLES_END:
        raise file.damage("range", size - len(_TABLES_END), "the end mark is missing")
    yield Kind.PAGE_TABLE, root, 0, 0, log.draft.dump(tables)


def _regions(file: _File, log: Log) -> Iterator[Action]:
    for _ in range(MAX_REGIONS):
        if (offset := file.offset) == file.size:
            return
        start, end, pages, flags, has_contents = file.unpack(_REGION, "a region's header")
        if end <= start or start % PAGE_BYTES or has_contents > 1:
            raise file.damage("range", offset, "a region's header is garbled")
        if has_contents and (pages - 1) * PAGE_BYTES >= end - start:
            raise file.damage("range", offset, f"a region claims {pages:,} pages, more than it has")
        yield Kind.MAP, start, _permissions(flags), end - start, 0
        for done in range(0, pages if has_contents else 0, _PAGES_A_DUMP):
            yield from _uploads(file, log, min(pages - done, _PAGES_A_DUMP), start, end)
    if file.offset < file.size:
        raise file.damage("limit", file.offset, f"there are over {MAX_REGIONS:,} regions")


def _permissions(flags: int) -> int:
    return (
        Permission.READ * bool(flags & _GPU_READ)
        | Permission.WRITE * bool(flags & _GPU_WRITE)
        | Permission.EXECUTE * (not flags & _GPU_NO_EXECUTE)
    )


def _uploads(file: _File, log: Log, count: int, start: int, end: int) -> Iterator[Action]:
    offset = file.offset
    pages = np.frombuffer(file.read(count * _PAGE.itemsize, "a region's pages"), _PAGE)
    addresses = pages["address"]
    if (stray := (addresses < start) | (addresses >= end) | (addresses % PAGE_BYTES != 0)).any():
        offset += int(stray.argmax()) * _PAGE.itemsize
        raise file.damage("range", offset, "a page lies outside its region")
    for run in np.split(pages, np.flatnonzero(np.diff(addresses) != PAGE_BYTES) + 1):
        data = run["data"].tobytes()
        yield Kind.UPLOAD, int(run["address"][0]), 0, len(data), log.draft.dump(data)


def _buffers(file: _File, log: Log) -> Iterator[Action]:
    (count,) = file.unpack(_COUNT, "its count")
    if count > MAX_REGIONS or _COUNT.size + count * _RANGE.size < file.size:
        raise file.damage("range", 0, f"a count of {count:,} ranges does not fit the file")
    for number in range(count):
        start, end, size = file.unpack(_RANGE, "a range")
        if end - start != size:
            raise file.damage("range", file.offset - _RANGE.size, "a range's size is not its own")
        # The recorder's own programs take the last two for the input and the output.
        role = {count - 2: Role.INPUT, count - 1: Role.OUTPUT}.get(number, Role.SYNCED)
        name = f"range {number}" if role == Role.SYNCED else role.name.lower()
        ref = log.draft.add("buffers", log.draft.text(name), role, start, size)
        if role != Role.SYNCED:
            yield Kind.COPY_IN if role == Role.INPUT else Kind.COPY_OUT, start, 0, size, ref
