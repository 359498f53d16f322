# SPDX-License-Identifier: Apache-2.0
"""A cell's runs by the settings that it pools, such as tasks, and then by boot.

Settings weigh alike, then a setting's boots, then a boot's runs. Otherwise a boot that happened to
get the easy tasks, or a task that lost a run, would move the cell.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.datasets import RunRecord

Setting = tuple[str, ...]
BySetting = Mapping[Setting, Mapping[int, Sequence[RunRecord]]]


@dataclass(frozen=True)
class Stratum:
    weight: float
    """Those of a cell add up to 1."""
    boots: Mapping[int, Sequence[RunRecord]]


def cluster_of(run: RunRecord) -> int:
    return -run.id if run.boot is None else run.boot


def by_setting(runs: Sequence[RunRecord], factors: Sequence[str]) -> BySetting:
    found = defaultdict[Setting, dict[int, list[RunRecord]]](dict)
    for run in runs:
        setting = tuple([text_of(run.factors.get(f)) for f in factors]) if factors else ()
        found[setting].setdefault(cluster_of(run), []).append(run)
    return found


def evenly(settings: BySetting) -> list[Stratum]:
    return [Stratum(1 / len(settings), boots) for boots in settings.values()]


def run_weights(strata: Sequence[Stratum]) -> Iterator[tuple[RunRecord, float]]:
    for stratum in strata:
        for runs in stratum.boots.values():
            weight = stratum.weight / (len(stratum.boots) * len(runs))
            yield from ((run, weight) for run in runs)


def matched(ours: BySetting, theirs: BySetting) -> tuple[list[Stratum], list[Stratum]]:
    """Like with like: the settings that both sides have, with the same weights on both.

    A factor in which the sides have no value in common is part of what is being compared.
    """
    values = zip(zip(*ours, strict=True), zip(*theirs, strict=True), strict=True)
    shared = [n for n, (a, b) in enumerate(values) if not set(a).isdisjoint(b)]
    sides = [{key: tuple(key[n] for n in shared) for key in side} for side in (ours, theirs)]
    common = set(sides[0].values()) & set(sides[1].values())
    if not common:
        return evenly(ours), evenly(theirs)

    def weighed(settings: BySetting, partners: Mapping[Setting, Setting]) -> list[Stratum]:
        sizes = Counter(partners.values())
        return [
            Stratum(1 / (len(common) * sizes[partner]), settings[key])
            for key, partner in partners.items()
            if partner in common
        ]

    return weighed(ours, sides[0]), weighed(theirs, sides[1])
