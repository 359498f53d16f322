# SPDX-License-Identifier: Apache-2.0
"""A timeout that several steps can share."""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager


class Deadline:
    """A moment on the monotonic clock, `seconds` from now."""

    def __init__(self, seconds: float) -> None:
        self.seconds = seconds
        self._at = time.monotonic() + seconds

    @property
    def remaining_s(self) -> float:
        return max(0.0, self._at - time.monotonic())

    @property
    def overdue_s(self) -> float:
        return max(0.0, time.monotonic() - self._at)

    @property
    def expired(self) -> bool:
        return self.remaining_s == 0

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The time spent in the block does not count."""
        left_s, self._at = self._at - time.monotonic(), math.inf
        try:
            yield
        finally:
            self._at = time.monotonic() + left_s

    def at_most(self, seconds: float) -> "Deadline":
        """This deadline, or one `seconds` from now if that comes first."""
        return Deadline(seconds) if seconds < self.remaining_s else self
