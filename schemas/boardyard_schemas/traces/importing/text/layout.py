# SPDX-License-Identifier: Apache-2.0
"""Finds a table in the first lines of a file: its separator, its headings and its first row."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import islice

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells.headings import read_heading
from boardyard_schemas.traces.importing.cells.numbers import is_missing
from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.models import MAX_COLUMNS, ColumnRole
from boardyard_schemas.traces.importing.text import splitting
from boardyard_schemas.traces.importing.text.splitting import Split, is_value, trimmed

_SEPARATORS = ("\t", ";", "|", ",", splitting.WHOLE_LINE, splitting.SPACES)
_SEARCHED_LINES = 400
_SHAPED_LINES = 40


@dataclass
class Layout:
    split: Split
    names: list[str]
    value_columns: Sequence[int]
    """Those that hold a number or a time in most rows."""
    first_row: int = 0
    """The index of the first line after the headings."""
    heading_line: int | None = None
    heading_rows: list[list[str]] = field(default_factory=list)
    separator: str | None = None
    format: str = "Text table"

    def is_row(self, cells: list[str]) -> bool:
        held = [cells[at] for at in self.value_columns if at < len(cells)]
        values = [is_value(cell) for cell in held if not is_missing(cell)]
        return any(values) and all(values) and 2 * len(held) > len(self.value_columns)


def find_layout(lines: Sequence[str]) -> Layout | None:
    texts = [(at, text) for at, text in splitting.records(lines[:_SEARCHED_LINES]) if text.strip()]
    found = [layout for separator in _SEPARATORS if (layout := _try(separator, texts))]
    if not found:
        return None
    layout = max(found, key=_merit)
    if len(layout.names) > MAX_COLUMNS:
        message = f"The table has more than the limit of {MAX_COLUMNS} columns."
        raise refusal(message, "Give one sample a row.", layout.heading_line or 1)
    named = max(map(len, layout.heading_rows), default=len(layout.names))
    if named < len(layout.names):
        raise refusal(
            f"There are {named} headings, but the rows have {len(layout.names)} cells.",
            "Give each column a heading, and put numbers with decimal commas in quotes.",
            layout.heading_line,
        )
    return layout


def count_roles(cells: list[str]) -> int:
    return sum(read_heading(cell).role is not ColumnRole.IGNORE for cell in cells)


def _merit(layout: Layout) -> tuple[bool, bool, int]:
    fully_named = any(len(row) == len(layout.names) for row in layout.heading_rows)
    real_separator = layout.separator not in (splitting.SPACES, splitting.WHOLE_LINE)
    fully_named &= len(layout.names) > 1 or count_roles(layout.names) > 0
    return fully_named, real_separator, len(layout.value_columns)


def _try(separator: str, texts: list[tuple[int, str]]) -> Layout | None:
    split = splitting.splitter(separator)
    rows = [(at, split(text)[: MAX_COLUMNS + 1]) for at, text in texts]
    body = (trimmed(cells) for _, cells in reversed(rows) if any(map(is_value, cells)))
    shapes = Counter(
        (len(cells), tuple(at for at, cell in enumerate(cells) if is_value(cell)))
        for cells in islice(body, _SHAPED_LINES)
    )
    if not shapes:
        return None
    # A row holds more values than a line of a preamble or a summary does.
    width, value_columns = max(
        shapes, key=lambda shape: shapes[shape] * min(len(shape[1]), 3) ** 1.5
    )
    layout = Layout(split, [""] * width, value_columns, separator=separator)
    filled = [(at, cells) for at, cells in rows if any(cells)]
    first = _first_of_rows(layout, [cells for _, cells in filled])
    if first is None:
        return None
    _take_headings(layout, filled[:first])
    # A heading that is quoted across lines ends on a later line than it starts.
    layout.first_row = next(at for at, _ in texts if at >= layout.first_row)
    layout.names = [name or f"column {n}" for n, name in enumerate(layout.names, 1)]
    if separator != splitting.WHOLE_LINE:
        return layout if len(layout.names) > 1 else None
    roles = {read_heading(part).role for part in layout.names[0].split(",")} - {ColumnRole.IGNORE}
    return layout if len(layout.names) == 1 and len(roles) <= 1 else None


def _first_of_rows(layout: Layout, lines: list[list[str]]) -> int | None:
    """A preamble may hold a line like a row, but seldom two together."""
    first = previous = None
    for n, cells in enumerate(lines):
        if layout.is_row(cells):
            if previous == n - 1:
                return previous
            first, previous = n if first is None else first, n
    return first


def _take_headings(layout: Layout, before: list[tuple[int, list[str]]]) -> None:
    """Of the lines before the rows, the one most like headings, with any row of units below it."""
    width = len(layout.names)

    def merit(n: int) -> tuple[bool, bool, int, int]:
        cells = trimmed(before[n][1])
        only_units = n > 0 and _is_unit_row(cells) and len(trimmed(before[n - 1][1])) >= len(cells)
        return len(cells) >= width, not only_units, count_roles(cells), n

    def could_be_headings(cells: list[str]) -> bool:
        named = list(filter(None, cells))
        is_title = len(named) == 1 and width > 2
        values = sum(map(is_value, named))
        return not is_title and 2 * values < min(len(named), len(layout.value_columns) + 1)

    candidates = [n for n, (_, cells) in enumerate(before) if could_be_headings(cells)]
    if not candidates:
        layout.first_row = before[-1][0] + 1 if before else 0
        return
    best = max(candidates, key=merit)
    at, cells = before[best]
    rows = [trimmed(cells)]
    if len(rows[0]) < width and not count_roles(cells):
        layout.first_row = at + 1
        return
    layout.heading_line = at + 1
    names = [name.lstrip("#% \ufeff") for name in rows[0]] + [""] * (width - len(rows[0]))
    if best + 1 < len(before) and _is_unit_row(before[best + 1][1]):
        at, units = before[best + 1]
        rows.append(trimmed(units))
        for column, unit in enumerate(units[: len(names)]):
            names[column] += f" ({unit.strip('()[]')})" if unit else ""
    layout.names, layout.heading_rows = names, rows
    layout.first_row = at + 1


def _is_unit_row(cells: list[str]) -> bool:
    named = list(filter(None, cells))
    units = [cell for cell in named if find_unit(cell)]
    short = all(len(cell) <= 8 and not is_value(cell) for cell in named if cell not in units)
    return bool(units) and short and 3 * len(units) >= len(named)
