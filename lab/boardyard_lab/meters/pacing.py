# SPDX-License-Identifier: Apache-2.0
"""Times for a stream of even samples that carries none, from when they arrive.

A sample is taken before it arrives, and the promptest arrive within a stated latency. Samples
that come late are held back. If the stream catches up, they were only delayed. If it does not,
some were lost, nobody can say which, and all become a gap.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.clocks import MAX_DRIFT, ClockReading
from boardyard_lab.meters.protocol import SampleBlock
from boardyard_schemas.traces.period import Period

_SETTLE_NS = 500_000_000
_PROMPT_EVERY_NS = 1_000_000_000
_CATCH_UP_NS = 2_000_000_000
_BLOCK_NS = 50_000_000


class _Delivery(NamedTuple):
    values: NDArray[np.float32]
    arrived_ns: int
    last_ns: int
    """Its last sample's time since the start of the run, by the meter's clock."""

    @property
    def lag_ns(self) -> int:
        """No earlier than the start of the run by the host's clock, but for drift."""
        return self.arrived_ns - self.last_ns


class Pacer:
    def __init__(self, rate_hz: float, latency_ns: int) -> None:
        self._period = Period.of_rate(rate_hz)
        self._latency_ns = latency_ns + round(2 * MAX_DRIFT * _PROMPT_EVERY_NS)
        self._free_from_ns = 0
        self._start_run()

    def _start_run(self) -> None:
        self._held: list[_Delivery] = []
        self._promptest: _Delivery | None = None
        self._received = self._released = self._start_ns = 0

    def take(self, values: NDArray[np.float32], arrived_ns: int) -> Iterator[SampleBlock]:
        self._received += values.shape[1]
        latest = _Delivery(values, arrived_ns, self._period.offset_ns(self._received - 1))
        self._held.append(latest)
        if self._promptest is None:
            if arrived_ns - self._held[0].arrived_ns < _SETTLE_NS:
                return
            self._promptest = min(self._held, key=lambda delivery: delivery.lag_ns)
            self._start_ns = max(self._promptest.lag_ns, self._free_from_ns)
        if latest.lag_ns <= self._least_lag_ns(self._promptest, latest.last_ns):
            self._promptest = latest
        least_ns = self._least_lag_ns(self._promptest, latest.last_ns)
        if latest.lag_ns <= least_ns + self._latency_ns:
            if latest.last_ns - self._period.offset_ns(self._released - 1) >= _BLOCK_NS:
                yield self._release(least_ns - self._latency_ns, latest.lag_ns)
        elif self._waited_ns() > _CATCH_UP_NS:
            self._start_run()

    def _waited_ns(self) -> int:
        """Silence counts for little: it may be that the host stood still, and a backlog is due."""
        steps_ns = np.diff([delivery.arrived_ns for delivery in self._held])
        return int(np.minimum(steps_ns, _CATCH_UP_NS // 4).sum())

    @staticmethod
    def _least_lag_ns(promptest: _Delivery, at_ns: int) -> int:
        return promptest.lag_ns + round(MAX_DRIFT * abs(at_ns - promptest.last_ns))

    def _release(self, earliest_ns: int, latest_ns: int) -> SampleBlock:
        """By the held samples' end, the run seems to have started between these host times."""
        first_ns, last_ns = self._period.offset_ns(self._released), self._held[-1].last_ns
        middle_ns, error_ns = (earliest_ns + latest_ns) // 2, (latest_ns - earliest_ns) // 2 + 1
        errors_ns = {last_ns: error_ns}
        if not self._released:
            errors_ns = {0: error_ns + round(MAX_DRIFT * last_ns), **errors_ns}
        block = SampleBlock(
            start_ns=self._start_ns + first_ns,
            values=np.hstack([delivery.values for delivery in self._held]),
            after_gap=not self._released,
            clock_readings=tuple(
                ClockReading(self._start_ns + at_ns, middle_ns + at_ns, error_ns)
                for at_ns, error_ns in errors_ns.items()
            ),
        )
        self._held, self._released = [], self._received
        self._free_from_ns = self._start_ns + self._period.offset_ns(self._released)
        return block
