# SPDX-License-Identifier: Apache-2.0
"""A link of limited bandwidth and real delay between two sockets, which can be made to fail."""

import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from math import inf
from queue import SimpleQueue
from typing import Literal, NamedTuple

_CHUNK_BYTES = 16 << 10

LinkName = Literal["wifi", "cellular", "direct"]
Direction = Literal["down", "up"]
"""Down is from the cloud to the client."""


class Conditions(NamedTuple):
    round_trip_s: float
    bits_per_s: float
    """Each way."""


CONDITIONS: dict[LinkName, Conditions] = {
    "wifi": Conditions(0.020, 80e6),
    "cellular": Conditions(0.050, 40e6),
    "direct": Conditions(0, inf),
}


class Fault(NamedTuple):
    """At this byte, both ways are cut, one bit of it is inverted, or its way falls silent."""

    kind: Literal["cut", "alter", "stall"]
    direction: Direction
    at_byte: int


@dataclass
class Traffic:
    down: int = 0
    up: int = 0


def carry(
    cloud: socket.socket, client: socket.socket, conditions: Conditions, fault: Fault | None = None
) -> Traffic:
    """Until both ends have closed. Returns the bytes that each has sent."""
    down = _Way(cloud, client, conditions, fault if fault and fault.direction == "down" else None)
    up = _Way(client, cloud, conditions, fault if fault and fault.direction == "up" else None)
    with ThreadPoolExecutor(4) as pool:
        try:
            tasks = [pool.submit(task) for way in (down, up) for task in (way.take, way.deliver)]
            for task in tasks:
                task.result()
        finally:
            # A cancelled run must not wait for the boards.
            for end in (cloud, client):
                _shut(end, socket.SHUT_RDWR)
    return Traffic(down.taken, up.taken)


def _shut(end: socket.socket, how: int) -> None:
    with suppress(OSError):
        end.shutdown(how)


class _Way:
    def __init__(
        self,
        source: socket.socket,
        target: socket.socket,
        conditions: Conditions,
        fault: Fault | None,
    ) -> None:
        self._source, self._target = source, target
        self._conditions, self._fault = conditions, fault
        self._in_flight: SimpleQueue[tuple[float, bytes]] = SimpleQueue()
        self.taken = 0

    def take(self) -> None:
        free_at = 0.0
        with suppress(OSError):
            while chunk := self._source.recv(_CHUNK_BYTES):
                sending_s = 8 * len(chunk) / self._conditions.bits_per_s
                free_at = max(free_at, time.monotonic()) + sending_s
                self._in_flight.put((free_at + self._conditions.round_trip_s / 2, chunk))
                self.taken += len(chunk)
        self._in_flight.put((0, b""))

    def deliver(self) -> None:
        fault, delivered = self._fault, 0
        with suppress(OSError):
            for due, chunk in iter(self._in_flight.get, (0, b"")):
                time.sleep(max(0, due - time.monotonic()))
                at = fault.at_byte - delivered if fault else -1
                delivered += len(chunk)
                if not fault or not 0 <= at < len(chunk):
                    self._target.sendall(chunk)
                elif fault.kind == "alter":
                    flipped = bytes([chunk[at] ^ 1 << fault.at_byte % 8])
                    self._target.sendall(chunk[:at] + flipped + chunk[at + 1 :])
                elif fault.kind == "stall":
                    self._target.sendall(chunk[:at])
                    return
                else:
                    _shut(self._source, socket.SHUT_WR)
                    self._target.sendall(chunk[:at])
                    break
        _shut(self._target, socket.SHUT_WR)
