# SPDX-License-Identifier: Apache-2.0
"""Finds the process at the other end of a TCP connection, if it is on this host."""

import os
import socket
import sys
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

Address = tuple[str, int]

_STARTTIME_FIELD = 19  # in /proc/PID/stat, counted from after the name

# Most connections come from a process that has connected before.
_recent: deque[int] = deque(maxlen=16)


@dataclass(frozen=True)
class Client:
    address: str
    pid: int | None = None
    """None for another host's or another user's process, and for one that has already gone."""
    started: int | None = None
    """In clock ticks since the host booted. It tells apart processes that had the same id."""


def identify(theirs: Address | None, ours: Address | None) -> Client:
    if not (theirs and ours):  # it has hung up
        return Client("unknown")
    address = f"{theirs[0]}:{theirs[1]}"
    with suppress(OSError):
        if (link := _socket_link(theirs, ours)) and (pid := _owner(link)):
            fields = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b") ")[2].split()
            return Client(address, pid, int(fields[_STARTTIME_FIELD]))
    return Client(address)


def _socket_link(theirs: Address, ours: Address) -> str | None:
    """What the client's file descriptor links to."""
    ends = [_in_hex(theirs), _in_hex(ours)]
    with Path("/proc/net/tcp").open() as table:
        for row in map(str.split, table):
            if row[1:3] == ends:
                return f"socket:[{row[9]}]"
    return None


def _in_hex(address: Address) -> str:
    return f"{int.from_bytes(socket.inet_aton(address[0]), sys.byteorder):08X}:{address[1]:04X}"


def _owner(link: str) -> int | None:
    for pid in _likeliest_first():
        with suppress(OSError), os.scandir(f"/proc/{pid}/fd") as descriptors:
            if any(_links_to(descriptor.path, link) for descriptor in descriptors):
                if pid not in _recent:
                    _recent.appendleft(pid)
                return pid
    return None


def _likeliest_first() -> Iterator[int]:
    yield from _recent.copy()
    with os.scandir("/proc") as entries:
        yield from sorted((int(each.name) for each in entries if each.name.isdigit()), reverse=True)


def _links_to(path: str, link: str) -> bool:
    try:
        return str(Path(path).readlink()) == link
    except FileNotFoundError:  # closed meanwhile
        return False
