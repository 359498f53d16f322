# SPDX-License-Identifier: Apache-2.0
"""Fetches and builds what a lab host needs. With everything cached, it takes no time."""

import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import TypeVar

from boardyard.terminal import StatusLines, status_lines
from boardyard_lab import virtual
from boardyard_lab.debian import COMPILERS, EMULATOR, SERVERS, SIGROK, Progress, provide
from boardyard_lab.images.stock import BuiltImage, build_stock_image
from boardyard_lab.inventory import Inventory

_T = TypeVar("_T")


def set_up(inventory: Inventory | None = None) -> BuiltImage:
    """Returns the stock image. Tools that only some meters need are fetched for `inventory`."""
    with status_lines() as lines:
        stock = _start(lines, "Stock image", build_stock_image)
        others: list[Future[object]] = [
            _start(lines, "Redis and InfluxDB", lambda show: provide(SERVERS, show)),
            _start(lines, "QEMU and U-Boot", lambda show: provide(EMULATOR, show)),
            _start(lines, "Compilers", lambda show: provide(COMPILERS, show)),
        ]
        if inventory and inventory.needs_sigrok:
            others.append(_start(lines, "sigrok", lambda show: provide(SIGROK, show)))
        for task in others:
            task.result()
        _start(lines, "Virtual meter", virtual.prepare).result()
        return stock.result()


def _start(lines: StatusLines, subject: str, task: Callable[[Progress], _T]) -> Future[_T]:
    """In a daemon thread, so that Ctrl-C need not wait for a download."""
    future: Future[_T] = Future()
    had_work = False

    def show(status: str) -> None:
        nonlocal had_work
        had_work = True
        lines.show(subject, status)

    def work() -> None:
        try:
            result = task(show)
            lines.finish(subject, "ready" if had_work else None)
            future.set_result(result)
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=work, daemon=True).start()
    return future
