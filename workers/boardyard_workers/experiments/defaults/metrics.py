# SPDX-License-Identifier: Apache-2.0
"""Sorts a campaign's metrics by how much a reader wants them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.runs import Run
from boardyard_workers.experiments import metric_names as names

# Of each aspect, the first that the runs have is shown.
_ASPECTS = {
    "energy": {
        names.NET_ENERGY_EACH: "Net energy of one operation",
        names.ENERGY_EACH: "Energy of one operation",
        names.NET_ENERGY: "Net energy",
        names.ENERGY: "Energy",
        names.CHARGE: "Charge",
    },
    "power": {names.POWER: "Mean power", names.CURRENT: "Mean current"},
    "duration": {names.DURATION: "Duration"},
}


@dataclass(frozen=True)
class Aspect:
    """One thing that the lab works out, for each phase."""

    name: str
    title: str
    phases: dict[str, str]
    """By metric."""


class Metrics:
    def __init__(self, runs: Iterable[Run], spec: CampaignSpec, declared: Collection[str]) -> None:
        self.values: dict[str, list[float]] = defaultdict(list)
        self._kinds: dict[str, set[tuple[str, Origin]]] = defaultdict(set)
        for run in runs:
            for name, metric in run.metrics.items():
                self.values[name].append(metric.value)
                self._kinds[name].add((metric.unit, metric.origin))
        self.phases = [
            name.removesuffix(names.DURATION)
            for name in self.values
            if name.endswith(names.DURATION)
        ]
        self.sampled = [name for name in self.values if self.values.keys() >= _of_samples(name)]
        bounded = [figure.partition("[")[0] for figure in spec.expect]
        self.own = self._own(declared, bounded)
        """What the experiment or its commands reported, the weightiest first."""
        self.aspects = sorted(self._aspects(), key=lambda a: a.phases.keys().isdisjoint(bounded))

    @property
    def ranked(self) -> list[str]:
        """All but those of single rails, which would crowd out the whole board."""
        derived = (metric for aspect in self.aspects for metric in aspect.phases)
        wholes = (name for name in self.values if names.RAIL_SIGN not in name)
        return list(dict.fromkeys([*self.own, *derived, *wholes])) or list(self.values)

    def unit(self, metric: str) -> str | None:
        """None if it has several."""
        units = {unit for unit, _ in self._kinds[metric]}
        return units.pop() if len(units) == 1 else None

    def kinds(self, metrics: Sequence[str]) -> int:
        """Into how many rows their units and origins could split one."""
        if all(len(self._kinds[metric]) == 1 for metric in metrics):
            return 1
        return len(set().union(*(self._kinds[metric] for metric in metrics)))

    def _own(self, declared: Collection[str], bounded: Collection[str]) -> list[str]:
        derived = {phase + ending for phase in self.phases for ending in names.PHASE_ENDINGS}
        derived.update(*map(_of_samples, self.sampled))
        reported = [name for name in self.values if name.split(names.RAIL_SIGN)[0] not in derived]
        own = dict.fromkeys([*(name for name in declared if name in self.values), *reported])
        constant = {name for name in own if len(set(self.values[name])) == 1}
        return sorted(own, key=lambda n: (n not in declared, n not in bounded, n in constant))

    def _aspects(self) -> Iterable[Aspect]:
        for name, titles in _ASPECTS.items():
            for ending, title in titles.items():
                phases = {phase + ending: phase for phase in self.phases}
                if phases := {m: p for m, p in phases.items() if m in self.values}:
                    yield Aspect(name, title, phases)
                    break


def _of_samples(metric: str) -> set[str]:
    return {metric + ending for ending in (*names.PERCENTILE_ENDINGS, names.SAMPLE_COUNT)}
