# SPDX-License-Identifier: Apache-2.0
"""A statistic of some runs, with its interval. Each boot counts once, however many runs it had."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boardyard_backend.analysis.means import Mean, effective_count, freedom_of, weighted_mean
from boardyard_backend.analysis.quantiles import enclosing_ranks, t_critical
from boardyard_backend.analysis.strata import Stratum, run_weights

ONE_CLUSTER = "One run or one boot cannot show a spread, so there is no interval."
_SLACK = 1e-9  # for the rounding of sums of lengths


@dataclass(frozen=True)
class Interval:
    """The value may be NaN or infinite. `why` explains that, or a lack of ends."""

    value: float
    ends: tuple[float, float] | None = None
    confidence: float | None = None
    why: str = ""


@dataclass(frozen=True)
class Estimator:
    strata: Sequence[Stratum]
    metric: str
    statistic: str
    confidence: float

    @cached_property
    def boot_shares(self) -> dict[int, float]:
        shares = defaultdict[int, float](float)
        for stratum in self.strata:
            for boot in stratum.boots:
                shares[boot] += stratum.weight / len(stratum.boots)
        return shares

    @cached_property
    def mean(self) -> Mean:
        return Mean(self.strata, lambda run: run.metrics[self.metric].value)

    @cached_property
    def log_mean(self) -> Mean:
        return Mean(self.strata, lambda run: math.log(run.metrics[self.metric].value))

    @cached_property
    def interval(self) -> Interval:
        if self.statistic == "mean":
            return self._students(self.mean)
        weighed = sorted((r.metrics[self.metric].value, w) for r, w in run_weights(self.strata))
        if self.statistic == "geomean":
            return self._geometric_mean(smallest=weighed[0][0])
        percent = 50 if self.statistic == "median" else float(self.statistic.removeprefix("p"))
        return self._quantile(weighed, percent / 100)

    def _students(self, mean: Mean) -> Interval:
        if len(self.boot_shares) == 1:
            return Interval(mean.value, why=ONE_CLUSTER)
        error = math.hypot(*mean.overall.pulls.values())
        return around(mean.value, error, freedom_of(self.boot_shares.values()), self.confidence)

    def _geometric_mean(self, smallest: float) -> Interval:
        if smallest < 0:
            return Interval(math.nan, why="A negative value has no geometric mean.")
        if smallest == 0:
            return Interval(0, why="One value is 0, and so is the geometric mean.")
        return exponentiated(self._students(self.log_mean))

    def _quantile(self, weighed: Sequence[tuple[float, float]], share: float) -> Interval:
        """The sorted runs lie end to end, each as long as its weight, and as long as 1 together.

        The value is the mean under a window of one usual run's length. With runs of equal length,
        that is NumPy's interpolation between two neighbours.
        """
        values, lengths = (np.array(column) for column in zip(*weighed, strict=True))
        reached, window = np.cumsum(lengths), math.fsum(lengths * lengths)
        start = share * (1 - window)
        parts = np.diff(np.clip(reached, start, start + window), prepend=start) / window
        under = parts > _SLACK
        value = weighted_mean(values[under].tolist(), parts[under].round(12).tolist())
        if len(self.boot_shares) == 1:
            return Interval(value, why=ONE_CLUSTER)
        boots = max(int(effective_count(self.boot_shares.values())), 2)
        first, last, attained = enclosing_ranks(boots, share, self.confidence)
        # Each rank stands for a whole boot's length, of which the outer end is taken.
        outer = [(first - 1) / boots + _SLACK, last / boots - _SLACK]
        low, high = values[np.searchsorted(reached, outer)].tolist()
        return Interval(value, (min(low, value), max(high, value)), min(attained, self.confidence))


def around(value: float, standard_error: float, freedom: float, confidence: float) -> Interval:
    margin = t_critical(freedom, confidence) * standard_error
    return Interval(value, (value - margin, value + margin), confidence)


def exponentiated(logs: Interval) -> Interval:
    with np.errstate(over="ignore"):
        value, *ends = np.exp([logs.value, *(logs.ends or ())]).tolist()
    return replace(logs, value=value, ends=(ends[0], ends[1]) if ends else None)
