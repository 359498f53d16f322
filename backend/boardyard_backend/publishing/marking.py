# SPDX-License-Identifier: Apache-2.0
"""How tables and heat maps mark the cells that differ from the rest."""

from collections import Counter

from boardyard_schemas.analysis.answers import ORIGIN_MARKS, Answer, Cell


def cells_of(answer: Answer) -> list[Cell]:
    return [cell for row in answer.pivot.cells for cell in row]


def usual_count(answer: Answer) -> tuple[int, int] | None:
    """The runs and boots that most cells have."""
    counts = Counter((len(cell.runs), cell.boots) for cell in cells_of(answer) if cell.runs)
    return counts.most_common(1)[0][0] if counts else None


def origin_mark(answer: Answer, cell: Cell) -> str:
    return ORIGIN_MARKS.get(cell.origin, "") if cell.origin and len(answer.origins) > 1 else ""


def origin_key(answer: Answer) -> list[str]:
    if len(answer.origins) < 2:
        return []
    return [f"{ORIGIN_MARKS.get(origin, 'unmarked is')} {origin}" for origin in answer.origins]
