# SPDX-License-Identifier: Apache-2.0
"""Works out a pivot's cells, before it is known how their numbers will be printed."""

from collections.abc import Sequence
from dataclasses import dataclass

from boardyard_backend.analysis.contrasts import Contrast, scaled
from boardyard_backend.analysis.estimators import Estimator, Interval
from boardyard_backend.analysis.factors import text_of
from boardyard_backend.analysis.grouping import Alike, Group, Groups, Place
from boardyard_backend.analysis.names import listed
from boardyard_backend.analysis.selection import baseline_filter, matching, metrics_read
from boardyard_backend.analysis.strata import BySetting, Stratum, by_setting, evenly, matched
from boardyard_schemas.analysis.datasets import RUN_FACTS, Dataset
from boardyard_schemas.analysis.exhibits import Baseline, Exhibit, Relation
from boardyard_schemas.problems import BadInputError

_POINTS_IN_ONE = {"%": 1, "percent": 1, "pct": 1, "fraction": 100, "ratio": 100}
_REPEATS_OF_ONE_SETTING = set(RUN_FACTS) - {"experiment", "board_kind"}


@dataclass
class Draft:
    metric: str
    group: Group
    part: Alike | None
    estimator: Estimator | None
    baseline_group: Group | None = None
    baseline: Alike | None = None
    contrast: Contrast | None = None
    change: Interval | None = None
    why_no_change: str = ""
    unmatched: bool = False
    """Whether it or its baseline has settings that the other lacks, and so are not compared."""

    @property
    def is_baseline(self) -> bool:
        ours, theirs = self.part, self.baseline
        return bool(ours and theirs and (ours.metric, ours.ids) == (theirs.metric, theirs.ids))


class Drafter:
    def __init__(self, exhibit: Exhibit, groups: Groups, data: Dataset) -> None:
        self._exhibit = exhibit
        self.groups = groups
        self._baselines = exhibit.baseline and _baselines(exhibit, exhibit.baseline, groups, data)
        self.pooled = groups.pooled() | (self._baselines.pooled() if self._baselines else set())
        self.setting_factors = sorted(self.pooled - _REPEATS_OF_ONE_SETTING)
        self._known: dict[Alike, tuple[BySetting, Estimator]] = {}

    def draft(self, place: Place) -> Draft:
        group = self.groups.at(place)
        part = group.part_at(place)
        draft = Draft(place["metric"], group, part, self._sorted(part)[1] if part else None)
        if part and self._baselines and (baseline := self._exhibit.baseline):
            named = {factor: text_of(value) for factor, value in baseline.where.items()}
            draft.baseline_group = self._baselines.at({**place, **named})
            self._compare(draft, part, draft.baseline_group, baseline.relation)
        return draft

    def _sorted(self, part: Alike) -> tuple[BySetting, Estimator]:
        """Many cells share a baseline, which is worked out once."""
        if part not in self._known:
            settings = by_setting(part.runs, self.setting_factors)
            self._known[part] = settings, self._estimator(part, evenly(settings))
        return self._known[part]

    def _estimator(self, part: Alike, strata: Sequence[Stratum]) -> Estimator:
        return Estimator(strata, part.metric, self._exhibit.statistic, self._exhibit.confidence)

    def _compare(self, draft: Draft, ours: Alike, others: Group, relation: Relation) -> None:
        draft.baseline = theirs = others.parts.get((ours.origin, ours.unit))
        if theirs is None:
            kinds = listed(f"{origin} in {unit}" for origin, unit in others.parts)
            unlike = f"The baseline is {kinds}, and this is {ours.origin} in {ours.unit}."
            draft.why_no_change = unlike if others.parts else "The baseline is missing."
            return
        (our_settings, a), (their_settings, b) = self._sorted(ours), self._sorted(theirs)
        if our_settings.keys() != their_settings.keys():
            strata = matched(our_settings, their_settings)
            a, b = self._estimator(ours, strata[0]), self._estimator(theirs, strata[1])
            draft.unmatched = sum(map(len, strata)) < len(our_settings) + len(their_settings)
        contrast = draft.contrast = Contrast(a, b)
        match relation:
            case "ratio":
                draft.change = contrast.ratio()
            case "percent":
                draft.change = contrast.percent()
            case "difference":
                draft.change = contrast.difference()
            case "points":
                draft.change = scaled(contrast.difference(), _points_in_one(ours))


def _baselines(exhibit: Exhibit, baseline: Baseline, groups: Groups, data: Dataset) -> Groups:
    """One that has no such parameter at all, as in `cases`, serves for each of its values."""
    where = baseline_filter(exhibit)
    runs = list(matching(data.runs, {f: (value,) for f, value in baseline.where.items()}))
    unset = {f for f in groups.factors if not any(f in run.factors for run in runs)}
    factors = [f for f in groups.factors if f not in baseline.where and f not in unset]
    return Groups(data, where, factors, metrics_read(exhibit))


def _points_in_one(part: Alike) -> int:
    if part.unit not in _POINTS_IN_ONE:
        message = f"Percentage points need a share, and {part.metric} is in {part.unit}."
        fix = "Use difference or percent, or report it in % or as a fraction."
        raise BadInputError.at(("baseline", "relation"), message, fix)
    return _POINTS_IN_ONE[part.unit]
