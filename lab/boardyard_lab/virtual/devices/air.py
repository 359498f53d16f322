# SPDX-License-Identifier: Apache-2.0
"""When a radio's frames are on the air, and which power state that leaves it in."""

from collections import deque
from collections.abc import Callable

from boardyard_lab.virtual.states import RadioState

STREAMS = 2
PREAMBLE_NS = 200_000
BYTE_NS = 2_000
TAIL_NS = 50_000_000

_BY_STREAMS = {1: RadioState.ONE_STREAM, 2: RadioState.TWO_STREAMS}


class Air:
    """Frames start in order, each on a free stream. Times are exact, however late the calls."""

    def __init__(self, on_state: Callable[[int, RadioState], object]) -> None:
        self.finished = 0
        """How many frames have ended, along with all before them."""
        self._on_state = on_state
        self._state = RadioState.ASLEEP
        self._now_ns = 0
        self._tail_end_ns = 0
        self._waiting_bytes: deque[int] = deque()
        self._ends_ns: deque[int] = deque()

    @property
    def held(self) -> int:
        return len(self._waiting_bytes) + len(self._ends_ns)

    @property
    def tail_ns(self) -> int:
        """How long it will stay awake once it has nothing to send."""
        return TAIL_NS if self.held else max(0, self._tail_end_ns - self._now_ns)

    @property
    def next_event_ns(self) -> int | None:
        if sending := self._sending():
            return min(sending)
        return self._tail_end_ns if self._tail_end_ns > self._now_ns else None

    def advance(self, now_ns: int) -> None:
        while (event_ns := self.next_event_ns) is not None and event_ns <= now_ns:
            if self._sending():
                self._tail_end_ns = event_ns + TAIL_NS
            self._now_ns = event_ns
            self._settle()
        self._now_ns = now_ns

    def send(self, length: int) -> None:
        self._waiting_bytes.append(length)
        self._settle()

    def set_tail(self, tail_ns: int) -> None:
        self._tail_end_ns = self._now_ns + min(tail_ns, TAIL_NS)
        self._settle()

    def drop_all(self) -> None:
        self._waiting_bytes.clear()
        self._ends_ns.clear()
        self.finished = 0
        self.set_tail(0)

    def _sending(self) -> list[int]:
        return [end_ns for end_ns in self._ends_ns if end_ns > self._now_ns]

    def _settle(self) -> None:
        while self._ends_ns and self._ends_ns[0] <= self._now_ns:
            self._ends_ns.popleft()
            self.finished += 1
        while self._waiting_bytes and len(self._sending()) < STREAMS:
            airtime_ns = PREAMBLE_NS + self._waiting_bytes.popleft() * BYTE_NS
            self._ends_ns.append(self._now_ns + airtime_ns)
        resting = RadioState.TAIL if self._tail_end_ns > self._now_ns else RadioState.ASLEEP
        state = _BY_STREAMS.get(len(self._sending()), resting)
        if state != self._state:
            self._state = state
            self._on_state(self._now_ns, state)
