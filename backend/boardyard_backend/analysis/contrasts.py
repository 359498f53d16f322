# SPDX-License-Identifier: Apache-2.0
"""How far a statistic of some runs is from that of others, with the interval of that distance."""

import math
from dataclasses import dataclass, replace

from boardyard_backend.analysis.estimators import (
    ONE_CLUSTER,
    BootMeans,
    Estimator,
    Interval,
    around,
    exponentiated,
)
from boardyard_backend.analysis.quantiles import t_critical

_NEAR_ZERO = "The baseline's interval reaches 0, so the ratio has no bounds."


@dataclass(frozen=True)
class Contrast:
    ours: Estimator
    baseline: Estimator

    @property
    def paired(self) -> bool:
        return self.ours.clusters.keys() == self.baseline.clusters.keys()

    def difference(self) -> Interval:
        if self.ours.statistic == "mean":
            return self._of_means(self.ours.means, self.baseline.means)
        return _recovered_difference(self.ours.interval, self.baseline.interval)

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
            logs = self._of_means(self.ours.log_means, self.baseline.log_means)
            return exponentiated(logs)
        if min(ours.ends[0], baseline.ends[0]) <= 0:
            return Interval(value, why="An interval reaches 0 or below, so the ratio has none.")
        of_logs = _recovered_difference(_logarithm(ours), _logarithm(baseline))
        return replace(exponentiated(of_logs), value=value)

    def percent(self) -> Interval:
        """Of the baseline's size, so that more is positive even from a negative baseline."""
        sign = -1 if self.baseline.interval.value < 0 else 1
        return scaled(self.ratio(), 100 * sign, less=1)

    def _of_means(self, ours: BootMeans, baseline: BootMeans) -> Interval:
        value = ours.mean - baseline.mean
        if not (ours.freedom and baseline.freedom):
            return Interval(value, why=ONE_CLUSTER)
        return around(value, *self._error_of(ours, baseline, times=1), self.ours.confidence)

    def _error_of(self, ours: BootMeans, baseline: BootMeans, times: float) -> tuple[float, float]:
        """The standard error and degrees of freedom of ours, less so many times the baseline."""
        if self.paired:
            gaps = {b: value - times * baseline.by_boot[b] for b, value in ours.by_boot.items()}
            if not all(map(math.isfinite, gaps.values())):
                return math.inf, ours.freedom
            return BootMeans(gaps).standard_error, ours.freedom
        errors = ours.standard_error, times * baseline.standard_error
        error = math.hypot(*errors)
        if not 0 < error < math.inf:
            return error, ours.freedom
        shares = [(part / error) ** 4 for part in errors]
        return error, 1 / (shares[0] / ours.freedom + shares[1] / baseline.freedom)  # Welch's

    def _fieller(self, ratio: float) -> Interval:
        """Every ratio at which a t test would find ours equal to that many times the baseline."""
        ours, baseline = self.ours.means, self.baseline.means
        error, freedom = self._error_of(ours, baseline, ratio)
        scale = t_critical(freedom, self.ours.confidence) / abs(baseline.mean)
        gap, base = error * scale, baseline.standard_error * scale
        if not base < 1:
            return Interval(ratio, why=_NEAR_ZERO)
        # The squared margin is a parabola in the ratio, whose slope a second point gives.
        beside = self._error_of(ours, baseline, ratio + 1)[0] * scale
        lean = (beside * beside - gap * gap - base * base) / 2 if self.paired else ratio * base**2
        room = 1 - base * base
        reach = math.sqrt(lean * lean + room * gap * gap)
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
