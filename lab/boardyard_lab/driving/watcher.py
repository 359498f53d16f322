# SPDX-License-Identifier: Apache-2.0
"""A second, read-only reader of a board's console."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any

import serial
from labgrid.resource import NetworkSerialPort
from labgrid.step import steps
from labgrid.util.proxy import proxymanager

from boardyard_lab.errors import LabError

_GATHER_S = 0.05


OnBytes = Callable[[bytes], None]


def watch_console(console: Any, on_bytes: OnBytes) -> AbstractContextManager[None]:
    """Only an RFC 2217 server takes a second reader. Elsewhere, one would steal the bytes."""
    port = getattr(console, "port", None)
    if isinstance(port, NetworkSerialPort) and port.protocol == "rfc2217":
        return _watch_serial_port(port, on_bytes)
    return overhear(console, on_bytes)


@contextmanager
def overhear(console: Any, on_bytes: OnBytes) -> Iterator[None]:
    """Pass on whatever anyone reads from this labgrid driver, until the block ends."""

    def notice(event: Any) -> None:
        step = event.step
        finished_read = step.title == "read" and event.data.get("state") == "stop"
        if step.source is console and finished_read and step.result:
            on_bytes(step.result)

    steps.subscribe(notice)
    try:
        yield
    finally:
        steps.unsubscribe(notice)


@contextmanager
def _watch_serial_port(port: NetworkSerialPort, on_bytes: OnBytes) -> Iterator[None]:
    """Pass everything that the board prints to `on_bytes`, in a thread, until the block ends."""
    host, number = proxymanager.get_host_and_port(port)
    url = f"rfc2217://{host}:{number}?ign_set_control&timeout=10"
    try:
        line = serial.serial_for_url(url, baudrate=port.speed, timeout=_GATHER_S)
    except OSError as error:
        raise LabError(
            f"The console of {port.target.name} cannot be opened: {error}. "
            "Check that its exporter, or the virtual-board daemon, is running."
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
