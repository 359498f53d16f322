# SPDX-License-Identifier: Apache-2.0
"""The WebSocket between a lab host's agent and the backend.

Text frames carry the models below. A binary frame from the agent is a piece of a stream, and one
from the backend is a person's keystrokes.
"""

import struct
from typing import Self

from pydantic import BaseModel, JsonValue, TypeAdapter

from boardyard_schemas.base import Model
from boardyard_schemas.farm import BoardFacts
from boardyard_schemas.names import Id
from boardyard_schemas.problems import Problem

MAX_PIECE_BYTES = 1 << 20

_PIECE_HEADER = struct.Struct("<QQ")
_KEYS_HEADER = struct.Struct("<Q")


class BoardReport(BoardFacts):
    fault: str | None
    """Why labgrid cannot reach it."""
    locked_by: str | None


class HostReport(Model):
    """From the agent, on every change and every few seconds."""

    boards: tuple[BoardReport, ...]
    settled: tuple[Id, ...]
    """Ended leases whose processes are dead, boards off and unlocked, and streams sent."""


class LeaseOrder(Model):
    lease_id: int
    ended: bool
    """If so, the agent must fence it off and report it settled."""
    news: int
    """When this grows, the agent has the lease's process send a heartbeat to hear why."""
    boards: tuple[str, ...]
    streams: dict[int, int]
    """The stored size of each stream that is still open."""


class Orders(Model):
    """From the backend, on every change: all of the host's unsettled leases."""

    leases: tuple[LeaseOrder, ...]


class Addition(Model):
    """From the backend: an admin wants this board in the host's inventory."""

    addition: int
    description: dict[str, JsonValue]


class AdditionAnswer(Model):
    addition: int
    inventory: str
    problems: tuple[Problem, ...]


FROM_AGENT: TypeAdapter[HostReport | AdditionAnswer] = TypeAdapter(HostReport | AdditionAnswer)
FROM_BACKEND: TypeAdapter[Orders | Addition] = TypeAdapter(Orders | Addition)


class Keystrokes(BaseModel):
    lease_id: int
    data: bytes

    def pack(self) -> bytes:
        return _KEYS_HEADER.pack(self.lease_id) + self.data

    @classmethod
    def unpack(cls, frame: bytes) -> Self:
        return cls(lease_id=_KEYS_HEADER.unpack_from(frame)[0], data=frame[_KEYS_HEADER.size :])


class StreamPiece(BaseModel):
    stream: Id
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
