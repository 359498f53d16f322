# SPDX-License-Identifier: Apache-2.0
"""The messages between QEMU's bridge and a model, and the environment that a model starts in."""

import struct
from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple

from boardyard_lab.virtual.bridge.memory import Ram

REQUEST = struct.Struct("<BB?xIQ")
"""Operation, size, secure, offset, value."""
REPLY = struct.Struct("<?7xQ")
"""Bus error, value."""


class Operation(IntEnum):
    PING = 0
    READ = 1
    WRITE = 2
    CLAIM = 3
    RESET = 4


class Surroundings(NamedTuple):
    """What all of a board's models are told."""

    ram: Ram
    secure_ram: Ram | None
    activity_fd: int
    cores: int
    board: str
    daemon_address: tuple[str, int]

    @property
    def fds(self) -> list[int]:
        return [self.activity_fd, *(ram.fd for ram in (self.ram, self.secure_ram) if ram)]

    def to_environment(self) -> dict[str, str]:
        return {
            "BRIDGE_RAM": _words(self.ram),
            "BRIDGE_SECURE_RAM": _words(self.secure_ram or ()),
            "BRIDGE_ACTIVITY_FD": str(self.activity_fd),
            "BRIDGE_CORES": str(self.cores),
            "BRIDGE_BOARD": self.board,
            "BRIDGE_DAEMON": _words(self.daemon_address),
        }

    @classmethod
    def from_environment(cls, environment: Mapping[str, str]) -> "Surroundings":
        secure_ram = environment["BRIDGE_SECURE_RAM"]
        host, port = environment["BRIDGE_DAEMON"].split()
        return cls(
            ram=Ram(*map(int, environment["BRIDGE_RAM"].split())),
            secure_ram=Ram(*map(int, secure_ram.split())) if secure_ram else None,
            activity_fd=int(environment["BRIDGE_ACTIVITY_FD"]),
            cores=int(environment["BRIDGE_CORES"]),
            board=environment["BRIDGE_BOARD"],
            daemon_address=(host, int(port)),
        )


def _words(values: tuple[object, ...]) -> str:
    return " ".join(map(str, values))
