# SPDX-License-Identifier: Apache-2.0
"""How far a statistic of some runs is from that of others, with the interval of that distance."""

import math
from dataclasses import dataclass, replace

from boardyard_backend.analysis.estimators import Estimator, Interval, around, exponentiated
from boardyard_backend.analysis.means import Gap, Mean
from boardyard_backend.analysis.quantiles import t_critical

_NEAR_ZERO = "The baseline's interval reaches 0, so the ratio has no bounds."


@dataclass(frozen=True)
class Contrast:
    ours: Estimator
    baseline: Estimator

    def difference(self) -> Interval:
        ours, baseline = self.ours.interval, self.baseline.interval
        if self.ours.statistic == "mean" and ours.ends and baseline.ends:
            return self._of_means(self.ours.mean, self.baseline.mean)
        return _recovered_difference(ours, baseline)

    def ratio(self) -> Interval:
        ours, baseline = self.ours.interval, self.baseline.interval
        if math.isnan(ours.value) or math.isnan(baseline.value):
            return Interval(math.nan, why=ours.why if math.isnan(ours.value) else baseline.why)
        if baseline.value == 0:
            value = math.copysign(math.inf, ours.value) if ours.value else math.nan
            return Interval(value, why="The baseline is 0.")
        value = ours.value / baseline.value
        if not (ours.ends and baseline.ends):
            return Interval(value, why=baseline.why if ours.ends else ours.why)
        if self.ours.statistic == "mean":
            return self._fieller(value)
        if self.ours.statistic == "geomean":
            logs = self._of_means(self.ours.log_mean, self.baseline.log_mean)
            return exponentiated(logs)
        if min(ours.ends[0], baseline.ends[0]) <= 0:
            return Interval(value, why="An interval reaches 0 or below, so the ratio has none.")
        of_logs = _recovered_difference(_logarithm(ours), _logarithm(baseline))
        return replace(exponentiated(of_logs), value=value)

    def percent(self) -> Interval:
        """Of the baseline's size, so that more is positive even from a negative baseline."""
        sign = -1 if self.baseline.interval.value < 0 else 1
        return scaled(self.ratio(), 100 * sign, less=1)

    def _of_means(self, ours: Mean, baseline: Mean) -> Interval:
        error, freedom = Gap(ours, baseline).error(times=1)
        return around(ours.value - baseline.value, error, freedom, self.ours.confidence)

    def _fieller(self, ratio: float) -> Interval:
        """Every ratio at which a t test would find ours equal to that many times the baseline."""
        gap = Gap(self.ours.mean, self.baseline.mean)
        error, freedom = gap.error(ratio)
        scale = t_critical(freedom, self.ours.confidence) / abs(self.baseline.mean.value)
        margin, base = error * scale, math.hypot(*gap.theirs.values()) * scale
        if not base < 1:
            return Interval(ratio, why=_NEAR_ZERO)
        # The squared margin is a parabola in the ratio, and this is half of its slope here.
        pulls = gap.pulls(ratio)
        lean = -sum(pulls[boot] * scale * (pull * scale) for boot, pull in gap.theirs.items())
        room = 1 - base * base
        reach = math.hypot(lean, math.sqrt(room) * margin)
        ends = ratio + (lean - reach) / room, ratio + (lean + reach) / room
        return Interval(ratio, ends, self.ours.confidence)


def scaled(interval: Interval, factor: float, less: float = 0) -> Interval:
    ends = sorted((end - less) * factor for end in interval.ends or ())
    value = (interval.value - less) * factor
    return replace(interval, value=value, ends=(ends[0], ends[1]) if ends else None)


def _recovered_difference(ours: Interval, baseline: Interval) -> Interval:
    """MOVER: each side's variance is recovered from the end of its own interval that matters."""
    value = ours.value - baseline.value
    if not (ours.ends and baseline.ends and ours.confidence and baseline.confidence):
        undefined = math.isnan(baseline.value)
        return Interval(value, why=baseline.why if ours.ends or undefined else ours.why)
    down = math.hypot(ours.value - ours.ends[0], baseline.ends[1] - baseline.value)
    up = math.hypot(ours.ends[1] - ours.value, baseline.value - baseline.ends[0])
    return Interval(value, (value - down, value + up), min(ours.confidence, baseline.confidence))


def _logarithm(interval: Interval) -> Interval:
    assert interval.ends
    low, high = map(math.log, interval.ends)
    return replace(interval, value=math.log(interval.value), ends=(low, high))
