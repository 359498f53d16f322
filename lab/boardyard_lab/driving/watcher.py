# SPDX-License-Identifier: Apache-2.0
"""A second, read-only reader of a board's console."""

import threading
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress

import serial
from labgrid.resource import NetworkSerialPort

from boardyard_lab.errors import LabError

_GATHER_S = 0.05


@contextmanager
def watch_serial_port(port: NetworkSerialPort, on_bytes: Callable[[bytes], None]) -> Iterator[None]:
    """Pass everything that the board prints to `on_bytes`, in a thread, until the block ends."""
    url = f"rfc2217://{port.host}:{port.port}?timeout=10"
    try:
        line = serial.serial_for_url(url, baudrate=port.speed, timeout=_GATHER_S)
    except OSError as error:
        raise LabError(
            f"The console of {port.target.name} cannot be opened: {error}. "
            "Check that the virtual-board daemon is running."
        ) from error
    stopping, drained = threading.Event(), threading.Event()

    def relay() -> None:
        # Whoever drives the board reports a lost console.
        with closing(line), suppress(serial.SerialException):
            try:
                last_round = False
                while not last_round:
                    last_round = stopping.is_set()
                    if data := line.read(1 << 16):
                        on_bytes(data)
            finally:
                drained.set()  # closing takes pyserial 0.3 s, which nobody need wait for

    threading.Thread(target=relay, name="console watcher", daemon=True).start()
    try:
        yield
    finally:
        stopping.set()
        drained.wait(timeout=5)
