# SPDX-License-Identifier: Apache-2.0
"""The framing of a trace file: a preamble, then blocks that each carry their own checksums."""

import struct
from enum import Enum
from typing import NamedTuple, TypeVar

from pydantic import ValidationError
from zlib_ng.zlib_ng import crc32  # the same sum as zlib's, several times faster

from boardyard_schemas.base import Model
from boardyard_schemas.traces.errors import DamageError

MAGIC = b"\x89BYTRACE"
VERSION = 1
PREAMBLE = MAGIC + VERSION.to_bytes(8, "little")
ALIGNMENT = 8

_FRAME = struct.Struct("<4sI4qI")  # kind, payload length, four fields, payload checksum
_FIELDS = 4
FRAME_SIZE = _FRAME.size + 4  # and then the frame's own checksum

M = TypeVar("M", bound=Model)


class Kind(Enum):
    HEADER = b"HEAD"
    SAMPLES = b"SAMP"
    PAGE = b"PAGE"
    MARKER = b"MARK"
    NOTES = b"NOTE"
    INDEX = b"INDX"
    END = b"END."


_KINDS = {kind.value: kind for kind in Kind}


class Block(NamedTuple):
    """A block's frame, which can be trusted without reading the payload."""

    kind: Kind
    offset: int
    length: int
    fields: tuple[int, ...]
    checksum: int

    @classmethod
    def around(cls, payload: bytes, kind: Kind, offset: int, *fields: int) -> "Block":
        padding = (0,) * (_FIELDS - len(fields))
        return cls(kind, offset, len(payload), fields + padding, crc32(payload))

    @classmethod
    def read(cls, file: memoryview, offset: int) -> "Block | None":
        """The block at `offset`, or None if the file ends before it does."""
        frame = file[offset : offset + FRAME_SIZE]
        if len(frame) < FRAME_SIZE:
            return None
        if _frame_checksum(frame[: _FRAME.size], offset) != frame[_FRAME.size :]:
            raise DamageError(f"the block at byte {offset} has a frame that fails its checksum")
        kind, length, *fields, checksum = _FRAME.unpack_from(frame)
        if kind not in _KINDS or length % ALIGNMENT:
            raise DamageError(f"the block at byte {offset} has an impossible kind or length")
        block = cls(_KINDS[kind], offset, length, tuple(fields), checksum)
        return block if block.end <= len(file) else None

    @classmethod
    def expect(cls, file: memoryview, offset: int, *kinds: Kind) -> "Block":
        """The block to which an index points."""
        block = cls.read(file, offset) if offset > 0 else None
        if block is None or block.kind not in kinds:
            raise DamageError(f"the index points to byte {offset}, but its block is not there")
        return block

    @property
    def end(self) -> int:
        return self.offset + FRAME_SIZE + self.length

    def frame(self) -> bytes:
        body = _FRAME.pack(self.kind.value, self.length, *self.fields, self.checksum)
        return body + _frame_checksum(body, self.offset)

    def payload(self, file: memoryview) -> memoryview:
        payload = file[self.offset + FRAME_SIZE : self.end]
        if crc32(payload) != self.checksum:
            raise self.damage("fails its checksum")
        return payload

    def model(self, file: memoryview, model: type[M]) -> M:
        """The payload, parsed as JSON."""
        try:
            return model.model_validate_json(bytes(self.payload(file)))
        except ValidationError as error:
            raise self.damage(f"is not valid: {error.errors()[0]['msg']}") from error

    def damage(self, problem: str) -> DamageError:
        return DamageError(f"the {self.kind.name.lower()} block at byte {self.offset} {problem}")


def json_payload(model: Model) -> bytes:
    text = model.model_dump_json().encode()
    return text + b" " * (-len(text) % ALIGNMENT)


def _frame_checksum(body: bytes | memoryview, offset: int) -> bytes:
    # Covering the offset exposes a piece of the stream that was shipped twice or out of place.
    return crc32(body, crc32(offset.to_bytes(8, "little"))).to_bytes(4, "little")
