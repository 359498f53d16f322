# SPDX-License-Identifier: Apache-2.0
"""Finds free ports on loopback."""

import random
import socket
from collections.abc import Iterable
from contextlib import ExitStack

from boardyard_lab.errors import LabError

LOOPBACK = "127.0.0.1"
# Below the range of outgoing connections, so that none takes a port while its part restarts.
_RANGE = range(21_000, 32_000)
_claims = ExitStack()


def claim_ports(preferred: Iterable[int | None] = (), count: int = 1) -> int:
    """The first of `count` consecutive free ports. No other lab gets them while this process lives.

    A port looks free until its part has started, and again whenever that restarts. So each is
    claimed by the name of an abstract socket, which every user sees and which dies with its owner.
    """
    for first in (*filter(None, preferred), *random.SystemRandom().sample(_RANGE, 200)):
        with ExitStack() as claims:
            if all(_claim(port, claims) and is_free(port) for port in range(first, first + count)):
                _claims.push(claims.pop_all())
                return first
    raise LabError(f"No port from {_RANGE.start} to {_RANGE.stop} is free on {LOOPBACK}.")


def _claim(port: int, claims: ExitStack) -> bool:
    try:
        claims.enter_context(socket.socket(socket.AF_UNIX)).bind(f"\0boardyard/port/{port}")
    except OSError:
        return False
    return True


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
