# SPDX-License-Identifier: Apache-2.0
"""The records of a recording's file, as docs/formats/recording-format.md gives them."""

import struct
from enum import IntEnum
from typing import Any, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

MAGIC = b"BYREC\r\n\x1a"
VERSION = 1
SUFFIX = ".rec"
PREAMBLE = struct.Struct("<8sII")
ENTRY = struct.Struct("<II")
ALIGNMENT = 8

SIGNATURE_MAGIC = b"SIGNED\0\0"
KEY_BYTES = 32
SIGNATURE_BYTES = 64
TRAILER_BYTES = len(SIGNATURE_MAGIC) + KEY_BYTES + SIGNATURE_BYTES

MAX_TIME_NS = 2**53 - 1
MAX_DUMP_BYTES = 16 << 20
MAX_UNPACKED_BYTES = 4 << 30
MAX_TERMS = 64
MAX_STACK = 16
PAGE_BYTES = 4096
ALL_BITS = 2**64 - 1

Records = NDArray[Any]


class Kind(IntEnum):
    READ = 1
    WRITE = 2
    POLL = 3
    WAIT_IRQ = 4
    DELAY = 5
    DMA_ALLOC = 6
    RANDOM = 7
    TIMESTAMP = 8
    PAGE_TABLE = 9
    MAP = 10
    UNMAP = 11
    UPLOAD = 12
    COPY_IN = 13
    COPY_OUT = 14
    MARK = 15


ACCESSES = (Kind.READ, Kind.WRITE, Kind.POLL)
COPIES = (Kind.COPY_IN, Kind.COPY_OUT)
WITH_DUMPS = (Kind.PAGE_TABLE, Kind.UPLOAD)
INPUTS = (Kind.READ, Kind.POLL, Kind.DMA_ALLOC, Kind.RANDOM, Kind.TIMESTAMP)


class Flag:
    """Plain integers, since NumPy widens a whole column to meet an enum."""

    ADDRESS_IS_EXPRESSION: Final = 1
    VALUE_IS_EXPRESSION: Final = 2
    EXTENT_IS_EXPRESSION: Final = 4
    REPEAT: Final = 8
    NOT_REPLAYED: Final = 16
    INFERRED: Final = 32
    IN_INTERRUPT: Final = 64
    IN_SOFTIRQ: Final = 128
    ALL: Final = 255


EXPRESSION_FLAGS = {
    "address": Flag.ADDRESS_IS_EXPRESSION,
    "value": Flag.VALUE_IS_EXPRESSION,
    "extent": Flag.EXTENT_IS_EXPRESSION,
}


class SpanKind(IntEnum):
    JOB = 1
    REQUEST = 2
    INTERRUPT = 3
    WAIT = 4
    PHASE = 5
    COMMIT = 6
    SPECULATION = 7


UNFINISHED = 1


class Role(IntEnum):
    INPUT = 1
    OUTPUT = 2
    SYNCED = 3


class Permission(IntEnum):
    READ = 1
    WRITE = 2
    EXECUTE = 4


class Codec(IntEnum):
    NONE = 0
    LZ4 = 1


def _record(fields: str) -> np.dtype[Any]:
    pairs = (field.split(":") for field in fields.split())
    return np.dtype([(name, f"<u{size}") for name, size in pairs])


EVENT = _record(
    "time_ns:8 address:8 value:8 extent:8 constraint:4 timeout_us:4 link:4 source:4 line:4"
    " variable:2 flags:2 kind:1 bank:1 width:1 pad:1 more_pad:4"
)
SPAN = _record("first:4 last:4 label:4 kind:1 flags:1 pad:2")


class Section(NamedTuple):
    record: np.dtype[Any]
    limit: int


SECTIONS = {
    "strings": Section(np.dtype("u1"), 2**28),
    "properties": Section(_record("key:4 value:4"), 1024),
    "banks": Section(_record("block:4 device:4 base:8 size:8"), 255),
    "sources": Section(_record("function:4 caller:4 file:4 line:4"), 2**20),
    "variables": Section(_record("name:4 event:4 recorded:8"), 65535),
    "buffers": Section(_record("name:4 role:4 address:8 size:8"), 65535),
    "terms": Section(_record("operator:4 pad:4 operand:8"), 2**20),
    "constraints": Section(_record("expression:4 source:4"), 1024),
    "events": Section(EVENT, 2**24),
    "spans": Section(SPAN, 2**24),
    "dumps": Section(_record("offset:4 packed_size:4 size:4 codec:4"), 2**18),
    "packed": Section(np.dtype("u1"), 2**31),
}
HEADER_BYTES = PREAMBLE.size + ENTRY.size * len(SECTIONS)
MAX_EVENTS = SECTIONS["events"].limit


def padded(size: int) -> int:
    return size + -size % ALIGNMENT


def is_any(kinds: Records, wanted: tuple[int, ...]) -> NDArray[np.bool_]:
    table = np.zeros(256, bool)
    table[list(wanted)] = True
    return table[kinds]


def width_mask(width: int) -> int:
    return (1 << 8 * width) - 1


WIDTH_MASKS = np.array([width_mask(width) for width in range(9)], np.uint64)
