# SPDX-License-Identifier: Apache-2.0
"""Keeps what takes seconds to build. Those who wait for it hold no thread."""

import asyncio
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, NamedTuple, TypeVar

_K = TypeVar("_K", bound=Hashable)
_V = TypeVar("_V")


class _Entry(NamedTuple, Generic[_V]):
    future: Future[_V]
    weight: int


class BuildCache(Generic[_K, _V]):
    """The least recently used go first. The latest stays, whatever it weighs."""

    def __init__(self, max_entries: int, max_weight: int) -> None:
        self._max_entries = max_entries
        self._max_weight = max_weight
        self._entries: dict[_K, _Entry[_V]] = {}
        self._lock = threading.Lock()
        self._builders = ThreadPoolExecutor(max_workers=2)

    def find(self, key: _K) -> Future[_V] | None:
        """What is built or being built. A failure is not kept, as its cause may have passed."""
        with self._lock:
            return self._find_no_lock(key)

    def start(self, key: _K, weight: int, build: Callable[[], _V]) -> Future[_V]:
        with self._lock:
            if (future := self._find_no_lock(key)) is None:
                future = self._builders.submit(build)
                self._entries[key] = _Entry(future, weight)
                while len(self._entries) > 1 and self._is_overfull_no_lock():
                    del self._entries[next(iter(self._entries))]
            return future

    def forget(self, which: Callable[[_K], bool] = lambda key: True) -> None:
        """Requests under way keep what they have."""
        with self._lock:
            self._entries = {key: e for key, e in self._entries.items() if not which(key)}

    def _find_no_lock(self, key: _K) -> Future[_V] | None:
        entry = self._entries.pop(key, None)
        if entry is None or (entry.future.done() and entry.future.exception()):
            return None
        self._entries[key] = entry
        return entry.future

    def _is_overfull_no_lock(self) -> bool:
        weight = sum(entry.weight for entry in self._entries.values())
        return len(self._entries) > self._max_entries or weight > self._max_weight


async def result_of(future: Future[_V]) -> _V:
    """One waiter that gives up does not cancel it for the others."""
    return future.result() if future.done() else await asyncio.shield(asyncio.wrap_future(future))
