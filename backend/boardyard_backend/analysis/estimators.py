# SPDX-License-Identifier: Apache-2.0
"""A statistic of some runs, with its interval. Each boot counts once, however many runs it had."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from boardyard_backend.analysis.quantiles import enclosing_ranks, t_critical

Clusters = Mapping[int, Sequence[float]]
"""The runs' values, by boot."""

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
class BootMeans:
    by_boot: Mapping[int, float]

    @cached_property
    def mean(self) -> float:
        return mean(list(self.by_boot.values()))

    @property
    def freedom(self) -> int:
        return len(self.by_boot) - 1

    @cached_property
    def standard_error(self) -> float:
        centre = self.mean
        spread = math.hypot(*(value - centre for value in self.by_boot.values()))
        return spread / math.sqrt(self.freedom * len(self.by_boot))

    def interval(self, confidence: float) -> Interval:
        if not self.freedom:
            return Interval(self.mean, why=ONE_CLUSTER)
        return around(self.mean, self.standard_error, self.freedom, confidence)


@dataclass(frozen=True)
class Estimator:
    clusters: Clusters
    statistic: str
    confidence: float

    @cached_property
    def means(self) -> BootMeans:
        return BootMeans({boot: mean(values) for boot, values in self.clusters.items()})

    @cached_property
    def log_means(self) -> BootMeans:
        logs = {boot: [*map(math.log, values)] for boot, values in self.clusters.items()}
        return BootMeans({boot: mean(values) for boot, values in logs.items()})

    @cached_property
    def smallest(self) -> float:
        return min(map(min, self.clusters.values()))

    @cached_property
    def interval(self) -> Interval:
        if self.statistic == "mean":
            return self.means.interval(self.confidence)
        if self.statistic == "geomean":
            return self._geometric_mean()
        percent = 50 if self.statistic == "median" else float(self.statistic.removeprefix("p"))
        return _quantile(self.clusters, percent / 100, self.confidence)

    def _geometric_mean(self) -> Interval:
        if self.smallest < 0:
            return Interval(math.nan, why="A negative value has no geometric mean.")
        if self.smallest == 0:
            return Interval(
                0, why="One value is 0, so the geometric mean is too, with no interval."
            )
        return exponentiated(self.log_means.interval(self.confidence))


def mean(values: Sequence[float]) -> float:
    try:
        found = math.fsum(values) / len(values)
    except OverflowError:
        found = 2 * math.fsum(value / (2 * len(values)) for value in values)
    return min(max(found, min(values)), max(values))  # or three of 0.1 would not give 0.1


def around(value: float, standard_error: float, freedom: float, confidence: float) -> Interval:
    margin = t_critical(freedom, confidence) * standard_error
    return Interval(value, (value - margin, value + margin), confidence)


def exponentiated(logs: Interval) -> Interval:
    with np.errstate(over="ignore"):
        value, *ends = np.exp([logs.value, *(logs.ends or ())]).tolist()
    return replace(logs, value=value, ends=(ends[0], ends[1]) if ends else None)


def _quantile(clusters: Clusters, share: float, confidence: float) -> Interval:
    """The sorted runs lie end to end, a boot's making a length of 1 together.

    The value is the mean under a window of one usual run's length. With runs of equal length,
    that is NumPy's interpolation between two neighbours.
    """
    weighed = sorted((value, 1 / len(values)) for values in clusters.values() for value in values)
    values, lengths = (np.array(column) for column in zip(*weighed, strict=True))
    reached = np.cumsum(lengths)
    window = math.fsum(lengths * lengths) / len(clusters)
    start = share * (len(clusters) - window)
    parts = np.diff(np.clip(reached, start, start + window), prepend=start)
    under, parts = values[parts > _SLACK * window], parts[parts > _SLACK * window]
    value = float(np.clip(math.fsum(under * (parts / math.fsum(parts))), under[0], under[-1]))
    if len(clusters) == 1:
        return Interval(value, why=ONE_CLUSTER)
    *ranks, attained = enclosing_ranks(len(clusters), share, confidence)
    # Each rank stands for a whole boot's length, of which the outer end is taken.
    outer = [ranks[0] - 1 + _SLACK, min(ranks[1], reached[-1]) - _SLACK]
    low, high = values[np.searchsorted(reached, outer)].tolist()
    return Interval(value, (min(low, value), max(high, value)), min(attained, confidence))
