# SPDX-License-Identifier: Apache-2.0
"""Means over strata, and their errors with each boot as one cluster.

With one stratum, these are Student's, Welch's and the paired t.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from boardyard_backend.analysis.strata import Stratum
from boardyard_schemas.analysis.datasets import RunRecord

ByBoot = dict[int, float]


@dataclass(frozen=True)
class Spread:
    """Each boot's share in a mean, and its pull on it. The pulls' norm is the standard error."""

    shares: ByBoot
    pulls: ByBoot


class Mean:
    def __init__(self, strata: Sequence[Stratum], value_of: Callable[[RunRecord], float]) -> None:
        self._weights = [stratum.weight for stratum in strata]
        self._boots = [
            {boot: mean([*map(value_of, runs)]) for boot, runs in stratum.boots.items()}
            for stratum in strata
        ]
        self._means = [mean(list(boots.values())) for boots in self._boots]
        self.value = weighted_mean(self._means, self._weights)
        self.replicated = all(len(boots) > 1 for boots in self._boots)

    @cached_property
    def overall(self) -> Spread:
        """About the one mean, so that differences between strata count as spread too."""
        shares, pulls = defaultdict[int, float](float), defaultdict[int, float](float)
        for weight, boots in zip(self._weights, self._boots, strict=True):
            for boot, value in boots.items():
                shares[boot] += weight / len(boots)
                pulls[boot] += weight / len(boots) * (value - self.value)
        unbiased = _bessel(effective_count(shares.values()))
        return Spread(shares, {boot: pull * unbiased for boot, pull in pulls.items()})

    @cached_property
    def within(self) -> list[Spread]:
        """Of each stratum about its own mean. They must be `replicated`."""
        found = []
        for weight, boots, centre in zip(self._weights, self._boots, self._means, strict=True):
            share, unbiased = weight / len(boots), _bessel(len(boots))
            pulls = {boot: share * unbiased * (value - centre) for boot, value in boots.items()}
            found.append(Spread(dict.fromkeys(boots, share), pulls))
        return found


class Gap:
    """Our mean, less some multiple of theirs. What a boot does to both sides cancels."""

    def __init__(self, ours: Mean, theirs: Mean) -> None:
        within = ours.replicated and theirs.replicated
        sides = [side.within if within else [side.overall] for side in (ours, theirs)]
        self.ours, self.theirs = (_summed(spread.pulls for spread in side) for side in sides)
        self._shares = _summed(spread.shares for side in sides for spread in side)
        self._islands = _joined([list(spread.shares) for side in sides for spread in side])

    def pulls(self, times: float) -> ByBoot:
        return {b: self.ours.get(b, 0) - times * self.theirs.get(b, 0) for b in self._shares}

    def error(self, times: float) -> tuple[float, float]:
        """The standard error, and Satterthwaite's degrees of freedom."""
        pulls = self.pulls(times)
        error = math.hypot(*pulls.values())
        if not 0 < error < math.inf:
            return error, 1
        parts = (
            (math.hypot(*(pulls[boot] for boot in boots)) / error) ** 4
            / freedom_of([self._shares[boot] for boot in boots])
            for boots in self._islands
        )
        return error, 1 / math.fsum(parts)


def mean(values: Sequence[float]) -> float:
    try:
        found = math.fsum(values) / len(values)
    except OverflowError:
        found = 2 * math.fsum(value / (2 * len(values)) for value in values)
    return min(max(found, min(values)), max(values))  # or three of 0.1 would not give 0.1


def weighted_mean(values: Sequence[float], weights: Sequence[float]) -> float:
    if min(weights) == max(weights):
        return mean(values)
    total = 2 * math.fsum(weights)  # twice, so that no sum overflows
    found = 2 * math.fsum(v * (w / total) for v, w in zip(values, weights, strict=True))
    return min(max(found, min(values)), max(values))


def effective_count(shares: Iterable[float]) -> float:
    """How many equal shares would be as steady as these (Kish)."""
    listed = list(shares)
    return round(math.fsum(listed) ** 2 / math.fsum(share * share for share in listed), 9)


def freedom_of(shares: Iterable[float]) -> float:
    """A variance is as unsteady as the squares of the shares are unequal."""
    return max(effective_count(share * share for share in shares) - 1, 1)


def _bessel(count: float) -> float:
    return math.sqrt(count / (count - 1)) if count > 1 else math.inf


def _summed(parts: Iterable[ByBoot]) -> ByBoot:
    total = defaultdict[int, float](float)
    for part in parts:
        for boot, value in part.items():
            total[boot] += value
    return dict(total)


def _joined(groups: Sequence[Sequence[int]]) -> list[list[int]]:
    """Groups that have a boot in common become one."""
    island_of: dict[int, list[int]] = {}
    for group in groups:
        met = {id(i): i for boot in group for i in [island_of.setdefault(boot, [boot])]}
        largest, *others = sorted(met.values(), key=len, reverse=True)
        for other in others:
            largest += other
            island_of.update(dict.fromkeys(other, largest))
    return list({id(island): island for island in island_of.values()}.values())
