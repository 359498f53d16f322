# SPDX-License-Identifier: Apache-2.0
"""Finds free ports on loopback."""

import random
import socket
from collections.abc import Iterable

from boardyard_lab.errors import LabError

LOOPBACK = "127.0.0.1"
# Below the range of outgoing connections, so that none takes a port while its part restarts.
_RANGE = range(21_000, 32_000)


class PortPicker:
    def __init__(self) -> None:
        self._taken: set[int] = set()

    def pick(self, preferred: Iterable[int | None] = (), count: int = 1) -> int:
        """The first of `count` consecutive free ports."""
        for first in (*filter(None, preferred), *random.sample(_RANGE, 200)):
            block = range(first, first + count)
            if all(port not in self._taken and is_free(port) for port in block):
                self._taken.update(block)
                return first
        raise LabError(f"No port from {_RANGE.start} to {_RANGE.stop} is free on {LOOPBACK}.")


def is_free(port: int) -> bool:
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        try:
            probe.bind((LOOPBACK, port))
        except OSError:
            return False
    return True


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0
