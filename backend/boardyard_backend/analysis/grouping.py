# SPDX-License-Identifier: Apache-2.0
"""Sorts runs into the cells of a pivot. No cell holds two origins or two units."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from boardyard_backend.analysis.factors import UNSET, text_of
from boardyard_backend.analysis.selection import Filter, matching
from boardyard_schemas.analysis.datasets import VALUE_FACTS, Dataset, RunRecord
from boardyard_schemas.base import Origin

Place = Mapping[str, str]
"""A value for each factor that a cell is told apart by."""

EXCLUDED, NO_VALUE = "excluded", "no value"
DIFFER_AS_A_RULE = ("run", "repeat", "board", "host")


@dataclass(frozen=True, eq=False)
class Alike:
    """Runs whose values of a metric may be taken together."""

    metric: str
    origin: Origin
    unit: str
    runs: list[RunRecord] = field(default_factory=list)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple([run.id for run in self.runs])


@dataclass(frozen=True)
class Group:
    """The runs at one place, for one metric."""

    parts: dict[tuple[Origin, str], Alike] = field(default_factory=dict)
    left_out: dict[str, list[int]] = field(default_factory=dict)

    def part_at(self, place: Place) -> Alike | None:
        for (origin, unit), part in self.parts.items():
            if (place.get("origin", origin), place.get("unit", unit)) == (origin, unit):
                return part
        return None


class Groups:
    def __init__(
        self, data: Dataset, where: Filter, factors: Sequence[str], metrics: Sequence[str]
    ) -> None:
        self.factors = [factor for factor in factors if factor not in VALUE_FACTS]
        self.runs: dict[tuple[str, ...], list[RunRecord]] = defaultdict(list)
        for run in matching(data.runs, where):
            self.runs[tuple([text_of(run.factors.get(f)) for f in self.factors])].append(run)
        self._excluded = {exclusion.run for exclusion in data.exclusions}
        self._wanted = {f: set(map(text_of, where[f])) for f in VALUE_FACTS if f in where}
        self._metrics = [metric for metric in metrics if self._wants("metric", metric)]
        self._groups: dict[tuple[tuple[str, ...], str], Group] = {}

    def at(self, place: Place) -> Group:
        return self._group(tuple(place[factor] for factor in self.factors), place["metric"])

    def counted(self, runs: Sequence[RunRecord]) -> list[RunRecord]:
        return [run for run in runs if run.state == "passed" and run.id not in self._excluded]

    def places(self) -> Iterator[Place]:
        """Every one that has a run, even if none of its runs has a value."""
        for key in self.runs:
            for metric in self._metrics:
                place = dict(zip(self.factors, key, strict=True), metric=metric)
                for origin, unit in self._group(key, metric).parts or [(UNSET, UNSET)]:
                    yield {**place, "origin": origin, "unit": unit}

    def mixed(self) -> list[str]:
        """Which of `origin` and `unit` must be told apart as well."""
        kinds = [list(self._group(key, m).parts) for key in self.runs for m in self._metrics]
        origins = [len({origin for origin, _ in found}) for found in kinds]
        needed = {
            "origin": any(count > 1 for count in origins),
            "unit": any(len(found) > count for found, count in zip(kinds, origins, strict=True)),
        }
        return [factor for factor, is_needed in needed.items() if is_needed]

    def pooled(self) -> set[str]:
        """The other factors in which the runs that count at some place differ."""
        differing: set[str] = set()
        masked = dict.fromkeys([*DIFFER_AS_A_RULE, *self.factors])
        for runs in self.runs.values():
            first, *others = [run.factors | masked for run in self.counted(runs)] or [{}]
            for other in others:
                if other != first:
                    unlike = (f for f in other | first if other.get(f) != first.get(f))
                    differing |= {
                        f for f in unlike if text_of(other.get(f)) != text_of(first.get(f))
                    }
            masked |= dict.fromkeys(differing)
        return differing

    def _wants(self, fact: str, value: str) -> bool:
        return fact not in self._wanted or value in self._wanted[fact]

    def _group(self, key: tuple[str, ...], metric: str) -> Group:
        if (group := self._groups.get((key, metric))) is None:
            group = self._groups[key, metric] = Group()
            for run in self.runs.get(key, ()):
                self._add(group, run, metric)
        return group

    def _add(self, group: Group, run: RunRecord, metric: str) -> None:
        reading = run.metrics.get(metric)
        if run.state != "passed" or reading is None or run.id in self._excluded:
            why = EXCLUDED if run.id in self._excluded else NO_VALUE
            group.left_out.setdefault(why if run.state == "passed" else run.state, []).append(
                run.id
            )
        elif self._wants("origin", reading.origin) and self._wants("unit", reading.unit):
            kind = reading.origin, reading.unit
            if kind not in group.parts:
                group.parts[kind] = Alike(metric, *kind)
            group.parts[kind].runs.append(run)
