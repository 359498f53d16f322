# SPDX-License-Identifier: Apache-2.0
"""Fills a pivot's cells."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from boardyard_backend.analysis.contrasts import Contrast, scaled
from boardyard_backend.analysis.estimators import Estimator, Interval
from boardyard_backend.analysis.factors import text_of
from boardyard_backend.analysis.grouping import Alike, Group, Groups, Place
from boardyard_backend.analysis.layout import Layout
from boardyard_backend.analysis.names import listed
from boardyard_backend.analysis.printing import Printer
from boardyard_backend.analysis.selection import baseline_filter, metrics_read
from boardyard_schemas.analysis.answers import Cell, Estimate, Pivot
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Direction, Exhibit, Relation
from boardyard_schemas.problems import BadInputError

_POINTS_IN_ONE = {"%": 1, "percent": 1, "pct": 1, "fraction": 100, "ratio": 100}
_UNITS = {"ratio": "×", "percent": "%", "points": "pp"}  # noqa: RUF001


@dataclass
class _Draft:
    """A cell before it is known how its numbers will be printed."""

    metric: str
    left_out: Mapping[str, Sequence[int]]
    part: Alike | None
    estimator: Estimator | None
    baseline: Alike | None = None
    change: Interval | None = None
    why_no_change: str = ""
    is_baseline: bool = False


def direction_of(metric: str, exhibit: Exhibit, data: Dataset) -> Direction:
    return exhibit.better.get(metric) or data.better.get(metric, "lower")


def fill(exhibit: Exhibit, layout: Layout, groups: Groups, data: Dataset) -> Pivot:
    drafter = _Drafter(exhibit, groups, data)
    drafts = [[drafter.draft(place) for place in row] for row in layout.places()]
    printers = _Printers(exhibit, [draft for row in drafts for draft in row])
    cells = [[printers.cell(draft) for draft in row] for row in drafts]
    if exhibit.mark_best:
        _mark_best(cells, exhibit, data)
    return Pivot(rows=layout.rows, columns=layout.columns, cells=tuple(map(tuple, cells)))


class _Drafter:
    def __init__(self, exhibit: Exhibit, groups: Groups, data: Dataset) -> None:
        self._exhibit = exhibit
        self._groups = self._baselines = groups
        self._estimators: dict[Alike, Estimator] = {}
        if baseline := exhibit.baseline:
            factors = [factor for factor in groups.factors if factor not in baseline.where]
            self._baselines = Groups(data, baseline_filter(exhibit), factors, metrics_read(exhibit))

    def draft(self, place: Place) -> _Draft:
        group = self._groups.at(place)
        part = group.part_at(place)
        estimator = self._estimator(part) if part else None
        draft = _Draft(place["metric"], group.left_out, part, estimator)
        if part and (baseline := self._exhibit.baseline):
            named = {factor: text_of(value) for factor, value in baseline.where.items()}
            self._compare(draft, part, self._baselines.at({**place, **named}), baseline.relation)
        return draft

    def _estimator(self, part: Alike) -> Estimator:
        """Many cells share a baseline, which is worked out once."""
        if part not in self._estimators:
            asked = self._exhibit.statistic, self._exhibit.confidence
            self._estimators[part] = Estimator(part.clusters(), *asked)
        return self._estimators[part]

    def _compare(self, draft: _Draft, ours: Alike, others: Group, relation: Relation) -> None:
        draft.baseline = theirs = others.parts.get((ours.origin, ours.unit))
        if theirs is None:
            kinds = listed(f"{origin} in {unit}" for origin, unit in others.parts)
            unlike = f"The baseline is {kinds}, and this is {ours.origin} in {ours.unit}."
            draft.why_no_change = unlike if others.parts else "The baseline is missing."
            return
        contrast = Contrast(self._estimator(ours), self._estimator(theirs))
        draft.is_baseline = ours.metric == theirs.metric and _ids(ours) == _ids(theirs)
        match relation:
            case "ratio":
                draft.change = contrast.ratio()
            case "percent":
                draft.change = contrast.percent()
            case "difference":
                draft.change = contrast.difference()
            case "points":
                draft.change = scaled(contrast.difference(), _points_in_one(ours))


def _points_in_one(part: Alike) -> int:
    if part.unit not in _POINTS_IN_ONE:
        message = f"Percentage points need a share, and {part.metric} is in {part.unit}."
        fix = "Use difference or percent, or report it in % or as a fraction."
        raise BadInputError.at(("baseline", "relation"), message, fix)
    return _POINTS_IN_ONE[part.unit]


def _ids(part: Alike | None) -> tuple[int, ...]:
    return tuple([run.id for run in part.runs]) if part else ()


class _Printers:
    """One for the values of each metric and unit, and one for their changes."""

    def __init__(self, exhibit: Exhibit, drafts: Sequence[_Draft]) -> None:
        self._exhibit = exhibit
        relation = exhibit.baseline.relation if exhibit.baseline else None
        alike = defaultdict(list)
        for draft in drafts:
            if draft.part:
                alike[draft.metric, draft.part.unit].append(draft)
        self._printers: dict[tuple[str, str], tuple[Printer, Printer]] = {}
        for (metric, unit), found in alike.items():
            values = [draft.estimator.interval for draft in found if draft.estimator]
            changes = [draft.change for draft in found if draft.change and not draft.is_baseline]
            of_change, signed = _UNITS.get(relation or "", unit), relation != "ratio"
            self._printers[metric, unit] = (
                Printer.suiting(values, None if relation else exhibit.decimals, unit, signed=False),
                Printer.suiting(changes, exhibit.decimals, of_change, signed=signed),
            )

    def cell(self, draft: _Draft) -> Cell:
        value = _missing(_why_missing(draft.left_out))
        change = value if self._exhibit.baseline else None
        if draft.part and draft.estimator:
            of_values, of_changes = self._printers[draft.metric, draft.part.unit]
            value = of_values.estimate(draft.estimator.interval, self._exhibit.confidence)
            change = change and self._change(draft, of_changes)
        return Cell(
            metric=draft.metric,
            origin=draft.part.origin if draft.part else None,
            estimate=value,
            change=change,
            runs=_ids(draft.part),
            boots=len(draft.estimator.clusters) if draft.estimator else 0,
            baseline_runs=_ids(draft.baseline),
            left_out={why: tuple(runs) for why, runs in sorted(draft.left_out.items())},
        )

    def _change(self, draft: _Draft, printer: Printer) -> Estimate:
        if draft.change is None:
            return _missing(draft.why_no_change)
        found = printer.estimate(draft.change, self._exhibit.confidence)
        if draft.is_baseline and found.value is not None:
            same = {"value": found.value, "unit": found.unit, "text": found.text}
            return Estimate.model_validate(same | {"state": "baseline", "why": "The baseline."})
        return found


def _missing(why: str) -> Estimate:
    return Estimate(state="missing", text="missing", why=why)


def _why_missing(left_out: Mapping[str, Sequence[int]]) -> str:
    counts = listed(f"{len(runs):,} {why}" for why, runs in sorted(left_out.items()))
    return f"No run counts here: {counts}." if left_out else "No run has these values."


def _mark_best(cells: list[list[Cell]], exhibit: Exhibit, data: Dataset) -> None:
    """Among a column's cells of one metric, origin and unit. What prints the same is a tie."""
    rivals = defaultdict(list)
    for row, found in enumerate(cells):
        for column, cell in enumerate(found):
            if cell.shown.value is not None:
                kind = column, cell.metric, cell.origin, cell.estimate.unit
                rivals[kind].append((cell.shown.value, cell.shown.text, row))
    for (column, metric, *_), entries in rivals.items():
        best = (max if direction_of(metric, exhibit, data) == "higher" else min)(entries)
        for _, text, row in entries:
            if text == best[1] and len(entries) > 1:
                cells[row][column] = cells[row][column].model_copy(update={"best": True})
