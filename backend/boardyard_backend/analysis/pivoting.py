# SPDX-License-Identifier: Apache-2.0
"""Turns drafts into a pivot's cells."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from boardyard_backend.analysis.drafts import Draft
from boardyard_backend.analysis.layout import Layout
from boardyard_backend.analysis.names import listed
from boardyard_backend.analysis.printing import Printer
from boardyard_schemas.analysis.answers import Cell, Estimate, Pivot
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import Direction, Exhibit

_UNITS = {"ratio": "×", "percent": "%", "points": "pp"}  # noqa: RUF001


def direction_of(metric: str, exhibit: Exhibit, data: Dataset) -> Direction:
    return exhibit.better.get(metric) or data.better.get(metric, "lower")


def fill(
    exhibit: Exhibit, layout: Layout, drafts: Sequence[Sequence[Draft]], data: Dataset
) -> Pivot:
    printers = _Printers(exhibit, [draft for row in drafts for draft in row])
    cells = [[printers.cell(draft) for draft in row] for row in drafts]
    if exhibit.mark_best:
        for row, column in _best(cells, drafts, exhibit, data):
            cells[row][column] = cells[row][column].model_copy(update={"best": True})
    return Pivot(rows=layout.rows, columns=layout.columns, cells=tuple(map(tuple, cells)))


class _Printers:
    """One for the values of each metric and unit, and one for their changes."""

    def __init__(self, exhibit: Exhibit, drafts: Sequence[Draft]) -> None:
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

    def cell(self, draft: Draft) -> Cell:
        value = _missing(_why_missing(draft.group.left_out))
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
            runs=draft.part.ids if draft.part else (),
            boots=len(draft.estimator.boot_shares) if draft.estimator else 0,
            baseline_runs=draft.baseline.ids if draft.baseline else (),
            left_out={why: tuple(runs) for why, runs in sorted(draft.group.left_out.items())},
        )

    def _change(self, draft: Draft, printer: Printer) -> Estimate:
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


def _best(
    cells: Sequence[Sequence[Cell]],
    drafts: Sequence[Sequence[Draft]],
    exhibit: Exhibit,
    data: Dataset,
) -> list[tuple[int, int]]:
    """Among a column's cells of one metric, origin and unit. What prints the same is a tie."""
    as_ratio = exhibit.baseline and exhibit.baseline.relation == "ratio"
    rivals = defaultdict(list)
    for row, found in enumerate(cells):
        for column, cell in enumerate(found):
            if (value := cell.shown.value) is not None:
                contrast = drafts[row][column].contrast
                reversed_ = as_ratio and contrast and contrast.baseline.interval.value < 0
                kind = column, cell.metric, cell.origin, cell.estimate.unit
                rivals[kind].append((-value if reversed_ else value, cell.shown.text, row))
    places = []
    for (column, metric, *_), entries in rivals.items():
        best = (max if direction_of(metric, exhibit, data) == "higher" else min)(entries)
        places += [(row, column) for _, text, row in entries if text == best[1] and entries[1:]]
    return places
