# SPDX-License-Identifier: Apache-2.0
"""The runner's wire format, which firmware/platform/runner/frame.h describes."""

import struct
import zlib
from dataclasses import dataclass
from enum import Enum
from typing import Self

from boardyard_lab.errors import LabError

PROTOCOL_VERSION = 1
PAYLOAD_MAX = 128 * 1024

_MAGIC = b"BY"
_PREFIX = struct.Struct("<2scI")
_HEADER = struct.Struct("<2scII")


class ProtocolError(LabError):
    """The board sent something that a runner would not."""

    def __init__(self, what: str) -> None:
        super().__init__(f"The link to the board's runner is corrupt: cannot understand {what}.")


class FrameType(Enum):
    HELLO = b"H"
    CLOCK = b"C"
    PUT = b"P"
    GET = b"G"
    DATA = b"D"
    END = b"E"
    OK = b"K"
    ERROR = b"!"
    EXECUTE = b"X"
    ATTACH = b"A"
    STDOUT = b"1"
    STDERR = b"2"
    REPORT = b"R"
    CANCEL = b"Q"
    EXIT = b"Z"


@dataclass(frozen=True)
class Frame:
    type: FrameType
    payload: bytes = b""

    def encode(self) -> bytes:
        prefix = _PREFIX.pack(_MAGIC, self.type.value, len(self.payload))
        crc = zlib.crc32(self.payload, zlib.crc32(prefix))
        return prefix + crc.to_bytes(4, "little") + self.payload

    def expect(self, expected: FrameType) -> Self:
        if self.type is not expected:
            raise ProtocolError(f"{self.type.name} in place of {expected.name}")
        return self

    def number(self, width: int) -> tuple[int, bytes]:
        """The integer that starts the payload, and the rest."""
        if len(self.payload) < width:
            raise ProtocolError(f"a short {self.type.name}")
        return int.from_bytes(self.payload[:width], "little"), self.payload[width:]


def take_frame(buffer: bytearray) -> Frame | None:
    """Remove the first frame from `buffer` and return it, or None if it is not whole yet."""
    if len(buffer) < _HEADER.size:
        return None
    magic, letter, length, crc = _HEADER.unpack_from(buffer)
    if magic != _MAGIC or length > PAYLOAD_MAX:
        raise ProtocolError(f"the header {bytes(buffer[: _HEADER.size])!r}")
    end = _HEADER.size + length
    if len(buffer) < end:
        return None
    payload = bytes(buffer[_HEADER.size : end])
    if crc != zlib.crc32(payload, zlib.crc32(buffer[: _PREFIX.size])):
        raise ProtocolError("a frame whose checksum is wrong")
    try:
        frame = Frame(FrameType(letter), payload)
    except ValueError:
        raise ProtocolError(f"the frame type {letter!r}") from None
    del buffer[:end]
    return frame
