# SPDX-License-Identifier: Apache-2.0
"""What a table's headings say beyond the pivot's: units, and the metric over a lone column."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from boardyard_backend.analysis.names import name_of
from boardyard_backend.publishing.captions import cells_of
from boardyard_schemas.analysis.answers import Answer, Cell, Headings, Pivot


def headed(answer: Answer) -> tuple[Pivot, bool]:
    """Also says whether each cell must print its unit, because no heading decides it."""
    pivot, cells = answer.pivot, cells_of(answer)
    units = _units(cells)
    if not pivot.columns.factors:
        name = (
            "value" if "metric" in pivot.rows.factors else name_of(answer.exhibit, cells[0].metric)
        )
        label = _in(name, *units) if len(units) < 2 else name
        lone = Headings(factors=("metric",), names=("",), values=(("",),), labels=((label,),))
        pivot = pivot.model_copy(update={"columns": lone})
    if len(units) < 2 or "unit" in pivot.rows.factors + pivot.columns.factors:
        return pivot, False
    if columns := _labelled(pivot.columns, list(zip(*pivot.cells, strict=True))):
        return pivot.model_copy(update={"columns": columns}), False
    if rows := _labelled(pivot.rows, pivot.cells):
        return pivot.model_copy(update={"rows": rows}), False
    return pivot, True


def _units(cells: Iterable[Cell]) -> set[str]:
    return {cell.shown.unit for cell in cells if cell.shown.state != "missing"}


def _labelled(headings: Headings, lines: Sequence[Sequence[Cell]]) -> Headings | None:
    for level in range(len(headings.factors)):
        units = defaultdict[tuple[str, ...], set[str]](set)
        for values, cells in zip(headings.values, lines, strict=True):
            units[values[: level + 1]] |= _units(cells)
        if all(len(found) < 2 for found in units.values()):
            labels = tuple(
                (
                    *parts[:level],
                    _in(parts[level], *units[values[: level + 1]]),
                    *parts[level + 1 :],
                )
                for values, parts in zip(headings.values, headings.labels, strict=True)
            )
            return headings.model_copy(update={"labels": labels})
    return None


def _in(label: str, unit: str = "") -> str:
    return f"{label} ({unit})" if unit and f"({unit})" not in label else label
