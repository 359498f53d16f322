# SPDX-License-Identifier: Apache-2.0
"""Limits how often something may be tried. The counts are in memory: a lab has one API process."""

import math
import threading
import time
from collections import deque
from collections.abc import Callable, Hashable, Mapping

WINDOW_S = 600


class Throttle:
    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._tries: dict[Hashable, deque[float]] = {}
        self._swept_at = clock()
        self._lock = threading.Lock()

    def take(self, limits: Mapping[Hashable, int]) -> int:
        """Counts a try under each key and returns 0, or else the seconds until all have room."""
        with self._lock:
            now = self._clock()
            self._sweep(now)
            waits = [
                tries[-limit] + WINDOW_S - now
                for key, limit in limits.items()
                if len(tries := self._tries.get(key, ())) >= limit
            ]
            if (wait_s := max(waits, default=0)) > 0:
                return math.ceil(wait_s)
            for key, limit in limits.items():
                self._tries.setdefault(key, deque(maxlen=limit)).append(now)
            return 0

    def give_back(self, limits: Mapping[Hashable, int]) -> None:
        """Uncounts one try, so that a good one neither costs anything nor excuses the bad."""
        with self._lock:
            for key in limits:
                if tries := self._tries.get(key):
                    tries.pop()

    def _sweep(self, now: float) -> None:
        if now - self._swept_at > WINDOW_S:
            self._swept_at = now
            self._tries = {
                key: tries
                for key, tries in self._tries.items()
                if tries and now - tries[-1] < WINDOW_S
            }
