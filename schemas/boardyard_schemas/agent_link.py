# SPDX-License-Identifier: Apache-2.0
"""The WebSocket between a lab host's agent and the backend.

Text frames carry the models below. A binary frame from the agent is a piece of a stream.
"""

import struct
from typing import Self

from pydantic import BaseModel

from boardyard_schemas.base import Model
from boardyard_schemas.farm import BoardFacts

MAX_PIECE_BYTES = 1 << 20

_PIECE_HEADER = struct.Struct("<QQ")


class BoardReport(BoardFacts):
    fault: str | None
    """Why labgrid cannot reach it."""
    locked_by: str | None


class HostReport(Model):
    """From the agent, on every change and at least once a second."""

    boards: tuple[BoardReport, ...]
    settled: tuple[int, ...]
    """Ended attempts whose processes are dead, boards off and unlocked, and streams sent."""


class AttemptOrder(Model):
    attempt_id: int
    ended: bool
    """If so, the agent must fence it off and report it settled."""
    boards: tuple[str, ...]
    streams: dict[int, int]
    """The stored size of each stream that is still open."""


class Orders(Model):
    """From the backend, in answer to each report and on every change: all unsettled attempts."""

    attempts: tuple[AttemptOrder, ...]


class StreamPiece(BaseModel):
    stream: int
    offset: int
    data: bytes

    def pack(self) -> bytes:
        return _PIECE_HEADER.pack(self.stream, self.offset) + self.data

    @classmethod
    def unpack(cls, frame: bytes) -> Self:
        if len(frame) < _PIECE_HEADER.size:
            raise ValueError("The frame is shorter than its header.")
        stream, offset = _PIECE_HEADER.unpack_from(frame)
        return cls(stream=stream, offset=offset, data=frame[_PIECE_HEADER.size :])
