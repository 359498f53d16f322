# SPDX-License-Identifier: Apache-2.0
"""The times of evenly spaced samples, in integer arithmetic so that they never drift."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Self

import numpy as np
from numpy.typing import NDArray

MAX_DENOMINATOR = 2**31


@dataclass(frozen=True)
class Period:
    """`whole + remainder / denominator` nanoseconds. Offsets round to the nearest nanosecond."""

    whole: int
    remainder: int
    denominator: int

    @classmethod
    def of_rate(cls, rate_hz: float) -> Self:
        period = (10**9 / Fraction(rate_hz)).limit_denominator(MAX_DENOMINATOR)
        return cls(*divmod(period.numerator, period.denominator), period.denominator)

    def offset_ns(self, sample: int) -> int:
        """The time from the start of a run to one of its samples."""
        carried = (sample * self.remainder + self.denominator // 2) // self.denominator
        return sample * self.whole + carried

    def times_ns(self, run_start_ns: int, first: int, stop: int) -> NDArray[np.int64]:
        """The times of a run's samples from `first` up to `stop`."""
        count = stop - first
        first_ns = run_start_ns + self.offset_ns(first)
        times = np.arange(first_ns, first_ns + count * self.whole, self.whole, dtype=np.int64)
        if self.remainder:
            owed = (first * self.remainder + self.denominator // 2) % self.denominator
            carried = np.arange(owed, owed + count * self.remainder, self.remainder, dtype=np.int64)
            carried //= self.denominator
            times += carried
        return times

    def samples_before(self, offset_ns: int) -> int:
        """How many of a run's samples lie less than `offset_ns` from its start."""
        numerator = self.whole * self.denominator + self.remainder
        return -((self.denominator // 2 - offset_ns * self.denominator) // numerator)
