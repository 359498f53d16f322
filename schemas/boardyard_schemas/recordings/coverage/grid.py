# SPDX-License-Identifier: Apache-2.0
"""Lays templates out over the parameters that they pin."""

import itertools
import math
from collections.abc import Iterator, Sequence

from boardyard_schemas.recordings.coverage.models import (
    Coverage,
    CoverageAxis,
    CoverageCell,
    CoverageGroup,
    CoveredPart,
    Reach,
    ValueRange,
)
from boardyard_schemas.recordings.coverage.plan import NO_PLAN, Plan
from boardyard_schemas.recordings.coverage.ranges import (
    EVERYTHING,
    Ranges,
    Region,
    contains,
    intersection,
    merge,
    size,
)
from boardyard_schemas.recordings.coverage.scope import Scope
from boardyard_schemas.recordings.layout import ALL_BITS

MAX_CELLS = 2000


class Group:
    """The templates of one medium or device."""

    def __init__(self, key: str | None, value: str, scopes: Sequence[Scope], plan: Plan) -> None:
        """`scopes` are those of all groups, which lend their axes to one that has none yet."""
        self.key, self.value, self.plan = key, value, plan
        self._members = [scope for scope in scopes if scope.group == (key, value)]
        self.servers = [scope for scope in self._members if not scope.is_reset]
        self._models = self.servers or [scope for scope in scopes if not scope.is_reset]
        self._regions = [(scope, scope.region) for scope in self.servers if scope.region]
        self.parameters = list(dict.fromkeys(n for scope in self._models for n in scope.recorded))
        self.axes = [name for name in self.parameters if self._is_pinned(name)]

    @property
    def properties(self) -> dict[str, str]:
        """Those that all its templates share, less what any recording has."""
        shared = {self.key: self.value} if self.key else {}
        for key, value in self._members[0].properties.items() if self._members else ():
            if all(scope.properties.get(key) == value for scope in self._members):
                shared[key] = value
        return {k: v for k, v in shared.items() if k not in ("name", "system", "origin", "role")}

    def describe(self) -> CoverageGroup:
        axes = [CoverageAxis(parameter=name, values=self._values(name)) for name in self.axes]
        axes.sort(key=lambda axis: axis.values[-1].high > 1)  # a flag makes the best columns
        notes = list(self._notes())
        if too_many := math.prod(len(axis.values) for axis in axes) > MAX_CELLS:
            notes.append(f"The grid has over {MAX_CELLS:,} cells. Ask about single requests.")
        devices = (scope.properties.get("device") for scope in self._members)
        example = {self.key: self.value} if self.key else {}
        recorded = self._models[0].recorded if self._models else {}
        return CoverageGroup(
            key=self.key,
            value=self.value,
            devices=sorted(set(filter(None, devices))),
            axes=[] if too_many else axes,
            cells=[] if too_many or not self._models else self._cells(axes),
            resets=[scope.link for scope in self._members if scope.is_reset],
            notes=notes,
            example=" ".join(f"{k}={v}" for k, v in {**example, **recorded}.items()),
        )

    def _is_pinned(self, name: str) -> bool:
        """By at least half, so that one special case does not add a dimension."""
        regions = [scope.region for scope in self._models if scope.region]
        pins = sum(size(region.ranges.get(name, ())) == 1 for region in regions)
        return pins > 0 and 2 * pins >= len(regions)

    def _values(self, name: str) -> list[ValueRange]:
        """Cut wherever a template's range, a run or the experiment's own range starts or ends."""
        scopes = self.servers if self._regions else self._models
        spans = [s for scope in scopes if scope.region for s in scope.region.ranges.get(name, ())]
        if limits := self.plan.limits(name):
            asked = (value for value in self.plan.values_of(name) if isinstance(value, int))
            spans += [(value, value) for value in asked if 0 <= value <= ALL_BITS]
            spans += [(0, 0), (1, 1)] if limits == (0, 1) else [limits]
        cuts = sorted({cut for low, high in spans for cut in (low, high + 1)})
        return [value_range(low, end - 1) for low, end in itertools.pairwise(cuts)]

    def _cells(self, axes: Sequence[CoverageAxis]) -> list[CoverageCell]:
        names = [axis.parameter for axis in axes]
        lows = itertools.product(*([value.low for value in axis.values] for axis in axes))
        points = [dict(zip(names, each, strict=True)) for each in lows]
        statuses = self.plan.statuses(self.properties, names, points)
        return [
            CoverageCell(state="covered", run=None, record=None, parts=parts)
            if (parts := self._parts(point))
            else CoverageCell(**dict(status), parts=[])
            for point, status in zip(points, statuses, strict=True)
        ]

    def _parts(self, point: dict[str, int]) -> list[CoveredPart]:
        scopes, regions = [], []
        for scope, (ranges, conditions) in self._regions:
            if all(contains(ranges.get(name, EVERYTHING), at) for name, at in point.items()):
                scopes.append(scope)
                regions.append(Region({n: ranges[n] for n in ranges if n not in point}, conditions))
        return [
            CoveredPart(
                reaches=[_reach(*each, scopes[members[0]]) for each in region.ranges.items()],
                conditions=list(region.conditions),
                templates=[scopes[member].link for member in members],
            )
            for region, members in merge(regions)
        ]

    def _notes(self) -> Iterator[str]:
        for scope in self._members:
            if scope.region is None:
                yield f"No request can satisfy the constraints of {scope.link.name}."
            elif conditions := " and ".join(scope.region.conditions):
                yield (
                    f"{scope.link.name} also requires {conditions}, which cannot be shown as a "
                    "range. It may cover less than the grid says; single requests are exact."
                )
        if unsigned := [scope.link.name for scope in self._members if not scope.is_signed]:
            yield f"No replayer takes these, as they are unsigned: {', '.join(unsigned)}."


def groups_of(scopes: Sequence[Scope], plan: Plan = NO_PLAN) -> list[Group]:
    """With those that a campaign's runs are for, and that have no template yet."""
    found = {scope.group for scope in scopes}
    for key in {key for key, _ in found if key}:
        found |= {(key, str(value)) for value in plan.values_of(key)}
    ordered = sorted(found, key=lambda group: (group[1], group[0] or ""))
    return [Group(key, value, scopes, plan) for key, value in ordered]


def coverage_of(scopes: Sequence[Scope], plan: Plan = NO_PLAN) -> Coverage:
    return Coverage(groups=[group.describe() for group in groups_of(scopes, plan)])


def value_range(low: int, high: int) -> ValueRange:
    text = f"{low:,}" if low == high else f"{low:,} to {high:,}"
    if low < high == ALL_BITS:
        text = f"{low:,} or more" if low else "any"
    return ValueRange(low=low, high=high, text=text)


def _reach(parameter: str, ranges: Ranges, scope: Scope) -> Reach:
    share = None
    if count := scope.count_of(parameter):
        # Rounded down, so that only all of them read as 100%.
        thousandths = size(intersection(ranges, ((0, count - 1),))) * 100_000 // count
        share = f"{thousandths / 1000:g}% of {count:,}"
    return Reach(parameter=parameter, ranges=[value_range(*each) for each in ranges], share=share)
