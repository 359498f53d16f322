# SPDX-License-Identifier: Apache-2.0
"""Carries times from one clock to another, with a bound on the error. See docs/reference/meters.md.

The bound holds if every reading is true, and the clocks' relative rate stays within WANDER of one
constant, which is within MAX_DRIFT of 1. Where the readings show otherwise, the bound is widened.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

MAX_DRIFT = 1000e-6
WANDER = 10e-6
# The estimate bends no more often than this, so that readings' noise does not stretch short phases.
_STRAIGHT_NS = 5_000_000_000


@dataclass(frozen=True)
class ClockReading:
    """A clock showed `clock_ns` within `uncertainty_ns` of the lab host's `host_ns`."""

    clock_ns: int
    host_ns: int
    uncertainty_ns: int


class Moment(NamedTuple):
    time_ns: int
    uncertainty_ns: int


class Drift(NamedTuple):
    """What the second clock gains on the first in a unit of time, and how far out that may be."""

    rate: float
    error: float

    @property
    def is_clear(self) -> bool:
        return self.error < abs(self.rate) / 2

    @property
    def is_excessive(self) -> bool:
        return abs(self.rate) - self.error > MAX_DRIFT


class _Offset(NamedTuple):
    """At `at_ns` on the first clock, the second was ahead by `ahead_ns`, give or take."""

    at_ns: int
    ahead_ns: float
    error_ns: float


class ClockMap:
    """From a first clock to a second, by one reading or more."""

    def __init__(self, offsets: Iterable[_Offset]) -> None:
        self._offsets = _informative(sorted(offsets))
        self.drift = _typical_drift(self._offsets)
        self._knots = _knots(self._offsets)
        self.jumped = any(self._jump_ns(*pair) for pair in pairwise(self._offsets))
        """Whether drift cannot explain the readings, as when a clock stood still in a suspend."""

    @classmethod
    def to_host(cls, readings: Iterable[ClockReading]) -> Self:
        return cls(_Offset(r.clock_ns, r.host_ns - r.clock_ns, r.uncertainty_ns) for r in readings)

    @classmethod
    def from_host(cls, readings: Iterable[ClockReading]) -> Self:
        return cls(
            _Offset(r.host_ns, r.clock_ns - r.host_ns, r.uncertainty_ns * (1 + MAX_DRIFT))
            for r in readings
        )

    def carry(self, moment: Moment) -> Moment:
        ahead_ns, bounds = round(self._estimate(moment.time_ns)), self._bounds(moment.time_ns)
        error_ns = abs(ahead_ns - bounds.ahead_ns) + bounds.error_ns
        carried_ns = moment.uncertainty_ns * (1 + MAX_DRIFT)
        return Moment(moment.time_ns + ahead_ns, math.ceil(error_ns + carried_ns))

    def carry_all(self, times_ns: NDArray[np.int64]) -> NDArray[np.int64]:
        """The times that `carry` gives, to a nanosecond, without their bounds."""
        ends_ns = int(times_ns.min()), int(times_ns.max())
        bends_ns = sorted({*ends_ns, *(knot.at_ns for knot in self._knots)})
        ahead_ns = np.interp(times_ns, bends_ns, list(map(self._estimate, bends_ns)))
        return times_ns + np.rint(ahead_ns).astype(np.int64)

    def _estimate(self, at_ns: int) -> float:
        before, after = _around(self._knots, at_ns)
        if before is not after:
            return _between(before, after, at_ns).ahead_ns
        usable = self.drift.is_clear and not self.jumped
        return before.ahead_ns + (at_ns - before.at_ns) * (self.drift.rate if usable else 0)

    def _bounds(self, at_ns: int) -> _Offset:
        before, after = _around(self._offsets, at_ns)
        if before is after:
            slack_ns = abs(at_ns - before.at_ns) * (MAX_DRIFT + WANDER)
            return _Offset(at_ns, before.ahead_ns, before.error_ns + slack_ns)
        found = _between(before, after, at_ns)
        if not self.jumped:
            return found
        # A jump may pass for the usual drift, so now any change might have been one.
        jump_ns = max(self._jump_ns(before, after), abs(after.ahead_ns - before.ahead_ns))
        return found._replace(error_ns=found.error_ns + jump_ns)

    def _jump_ns(self, before: _Offset, after: _Offset) -> float:
        """The most that a clock may have jumped between two readings; 0 if drift explains them."""
        usual = Drift(0, MAX_DRIFT) if self.drift.is_excessive else self.drift
        local = _drift(before, after)
        unexplained, explicable = abs(local.rate - usual.rate), local.error + usual.error
        span_ns = after.at_ns - before.at_ns
        return (unexplained + explicable) * span_ns if unexplained > explicable else 0


def _drift(before: _Offset, after: _Offset) -> Drift:
    span_ns = after.at_ns - before.at_ns
    rate = (after.ahead_ns - before.ahead_ns) / span_ns
    return Drift(rate, (before.error_ns + after.error_ns) / span_ns + WANDER)


def _typical_drift(offsets: list[_Offset]) -> Drift:
    """The median over pairs that lie far apart, which a few bad readings cannot move."""
    if len(offsets) < 2:
        return Drift(0, MAX_DRIFT)
    drifts = sorted(map(_drift, offsets, offsets[(len(offsets) + 1) // 2 :]))
    return drifts[len(drifts) // 2]


def _between(before: _Offset, after: _Offset, at_ns: int) -> _Offset:
    span_ns = after.at_ns - before.at_ns
    share = (at_ns - before.at_ns) / span_ns
    # The worst that wander can do is to run fast until now, and slow from now on.
    bend_ns = 2 * WANDER * span_ns * share * (1 - share)
    return _Offset(
        at_ns,
        before.ahead_ns + share * (after.ahead_ns - before.ahead_ns),
        before.error_ns + share * (after.error_ns - before.error_ns) + bend_ns,
    )


def _around(offsets: list[_Offset], at_ns: int) -> tuple[_Offset, _Offset]:
    """The neighbours on either side, or the nearest one twice."""
    position = bisect_right(offsets, at_ns, key=lambda offset: offset.at_ns)
    return offsets[max(position - 1, 0)], offsets[min(position, len(offsets) - 1)]


def _informative(offsets: list[_Offset]) -> list[_Offset]:
    """Without the slow readings that only bear out what their neighbours say far better."""
    kept = offsets[:1]
    for offset in offsets:
        if offset.at_ns == kept[-1].at_ns:
            continue
        while len(kept) > 1:
            known = _between(kept[-2], offset, kept[-1].at_ns)
            agrees = abs(known.ahead_ns - kept[-1].ahead_ns) <= known.error_ns + kept[-1].error_ns
            if not agrees or kept[-1].error_ns < 2 * known.error_ns:
                break
            kept.pop()
        kept.append(offset)
    return kept


def _knots(offsets: list[_Offset]) -> list[_Offset]:
    """The best readings that lie well apart."""
    knots = offsets[:1]
    chosen_from_ns = knots[0].at_ns
    for offset in offsets:
        if offset.at_ns - knots[-1].at_ns >= _STRAIGHT_NS:
            knots.append(offset)
            chosen_from_ns = offset.at_ns
        elif offset.error_ns < knots[-1].error_ns and offset.at_ns - chosen_from_ns < _STRAIGHT_NS:
            knots[-1] = offset
    return knots
