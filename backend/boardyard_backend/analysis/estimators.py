# SPDX-License-Identifier: Apache-2.0
"""A statistic of some runs, with its interval. Each boot counts once, however many runs it had."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from boardyard_backend.analysis.quantiles import enclosing_ranks, t_critical

Clusters = Mapping[int, Sequence[float]]
"""The runs' values, by boot."""

ONE_CLUSTER = "One run or one boot cannot show a spread, so there is no interval."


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

    @classmethod
    def of(cls, clusters: Clusters) -> Self:
        return cls({boot: mean(values) for boot, values in clusters.items()})

    @classmethod
    def of_logs(cls, clusters: Clusters) -> Self:
        return cls({boot: mean([*map(math.log, values)]) for boot, values in clusters.items()})

    @property
    def mean(self) -> float:
        return mean(list(self.by_boot.values()))

    @property
    def freedom(self) -> int:
        return len(self.by_boot) - 1

    @property
    def standard_error(self) -> float:
        centre = self.mean
        spread = math.hypot(*(value - centre for value in self.by_boot.values()))
        return spread / math.sqrt(self.freedom * len(self.by_boot))

    def interval(self, confidence: float) -> Interval:
        if not self.freedom:
            return Interval(self.mean, why=ONE_CLUSTER)
        return around(self.mean, self.standard_error, self.freedom, confidence)


def estimate(clusters: Clusters, statistic: str, confidence: float) -> Interval:
    if statistic == "mean":
        return BootMeans.of(clusters).interval(confidence)
    if statistic == "geomean":
        return _geometric_mean(clusters, confidence)
    percent = 50 if statistic == "median" else float(statistic.removeprefix("p"))
    return _quantile(clusters, percent / 100, confidence)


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


def smallest(clusters: Clusters) -> float:
    return min(map(min, clusters.values()))


def _geometric_mean(clusters: Clusters, confidence: float) -> Interval:
    if smallest(clusters) < 0:
        return Interval(math.nan, why="A negative value has no geometric mean.")
    if smallest(clusters) == 0:
        return Interval(0, why="One value is 0, so the geometric mean is too, with no interval.")
    return exponentiated(BootMeans.of_logs(clusters).interval(confidence))


def _quantile(clusters: Clusters, share: float, confidence: float) -> Interval:
    """Between neighbouring runs as NumPy has it, but with a boot's runs sharing one weight."""
    weighed = sorted((value, 1 / len(values)) for values in clusters.values() for value in values)
    values, weights = (np.array(column) for column in zip(*weighed, strict=True))
    if len(values) == 1:
        return Interval(float(values[0]), why=ONE_CLUSTER)
    reached = np.cumsum(weights)
    middles = reached - weights / 2
    wanted = middles[0] + share * (middles[-1] - middles[0])
    below = min(int(np.searchsorted(middles, wanted, side="right")) - 1, len(values) - 2)
    part = float((wanted - middles[below]) / (middles[below + 1] - middles[below]))
    left, right = values[below : below + 2].tolist()
    value = min(max(left * (1 - part) + right * part, left), right)
    if len(clusters) == 1:
        return Interval(value, why=ONE_CLUSTER)
    *ranks, attained = enclosing_ranks(len(clusters), share, confidence)
    # Each rank stands for a whole boot's weight, of which the outer end is taken.
    slack = 1e-7
    low, high = values[np.searchsorted(reached, [ranks[0] - 1 + slack, ranks[1] - slack])].tolist()
    return Interval(value, (min(low, value), max(high, value)), min(attained, confidence))
