# SPDX-License-Identifier: Apache-2.0
"""Fans committed changes out to whoever listens: browsers, agents and the scheduler."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from boardyard_schemas.listings import Change

Listener = Callable[[frozenset[Change]], None]


class ChangeFeed:
    def __init__(self) -> None:
        self._listeners: set[Listener] = set()
        self._lock = threading.Lock()

    def publish(self, changes: Iterable[Change]) -> None:
        """May be called from any thread."""
        if batch := frozenset(changes):
            with self._lock:
                for listener in self._listeners:
                    listener(batch)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        with self._lock:
            self._listeners.add(listener)
        try:
            yield
        finally:
            with self._lock:
                self._listeners.remove(listener)


class Inbox:
    """A listener for the event loop. Waiting changes merge, so a slow reader costs little."""

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self._waiting: set[Change] = set()
        self._arrived = asyncio.Event()

    def __call__(self, changes: frozenset[Change]) -> None:
        self._loop.call_soon_threadsafe(self._add, changes)

    async def take(self) -> set[Change]:
        await self._arrived.wait()
        self._arrived.clear()
        changes, self._waiting = self._waiting, set()
        return changes

    def _add(self, changes: frozenset[Change]) -> None:
        self._waiting |= changes
        self._arrived.set()
