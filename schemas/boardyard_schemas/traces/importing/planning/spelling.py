# SPDX-License-Identifier: Apache-2.0
"""How each column's cells are written, judged from the first rows."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.readers import Reader
from boardyard_schemas.traces.importing.cells.stamps import Stamp, read_stamp
from boardyard_schemas.traces.importing.cells.units import Unit, find_unit
from boardyard_schemas.traces.importing.source import Column, Source

_SAMPLED_CELLS = 200
_UNDER_A_HUNDRED = re.compile(r"[+-]?\d{0,2}(?:[.,]\d*)?(?:[eE]-\d+)?")


class Spelling:
    def __init__(self, column: Column) -> None:
        distinct = list(dict.fromkeys(column.cells))
        sampled = distinct[:: len(distinct) // _SAMPLED_CELLS + 1]
        self.column = column
        self.filled = [cell for cell in sampled if not numbers.is_missing(cell)]
        self.numbers = [parts for cell in self.filled if (parts := numbers.split_number(cell))]

    @cached_property
    def stamps(self) -> list[Stamp]:
        """Empty unless the column holds dates or times of day."""
        stamps = [stamp for cell in self.filled if (stamp := read_stamp(cell))]
        return stamps if 2 * len(stamps) > len(self.filled) else []

    @property
    def is_numeric(self) -> bool:
        return 2 * len(self.numbers) > len(self.filled) and not self.stamps

    @property
    def unit_in_cells(self) -> Unit | None:
        units = [unit for _, text in self.numbers if (unit := find_unit(text))]
        return units[0] if 2 * len(units) > len(self.filled) else None

    @cached_property
    def marks(self) -> set[str]:
        """The decimal marks that it may have."""
        return numbers.marks_that_fit(digits for digits, _ in self.numbers)

    @property
    def is_small(self) -> bool:
        """Its numbers are far from needing a thousands separator."""
        plain = [digits for digits, _ in self.numbers if not numbers.reads_either_way(digits)]
        return bool(plain) and all(map(_UNDER_A_HUNDRED.fullmatch, plain))

    def arrow_type(self, decimal_mark: str) -> object:
        plain = re.compile(rf"[+-]?\d*[{decimal_mark}]?\d*(?:[eE][+-]?\d+)?")
        return pa.float64() if all(map(plain.fullmatch, self.filled)) else pa.string()


def decimal_mark(spelling: Spelling, all_spellings: Sequence[Spelling], source: Source) -> str:
    """By the column's own cells, or else the other columns', or else the separator."""
    if source.decimal_mark:
        return source.decimal_mark
    if len(spelling.marks) == 1:
        return min(spelling.marks)
    shown = {min(s.marks) for s in all_spellings if len(s.marks) == 1 and s.is_numeric}
    if len(shown) == 1:
        return shown.pop()
    digits = [digits for digits, _ in spelling.numbers]
    doubtful = [text for text in digits if "," in text or "." in text]
    if not doubtful:
        return "."
    # Each has three digits after its mark. Whole numbers beside them suggest thousands.
    mark = "," if "," in doubtful[0] else "."
    wholes = [text.lstrip("+-0") for text in digits if text not in doubtful]
    if source.separator == ";" and not any(wholes):
        return mark
    crosses_a_thousand = 3 in map(len, wholes) and min(map(len, doubtful)) < len("100.000")
    if source.separator != ";" and mark == "." and not crosses_a_thousand:
        return mark
    column = spelling.column
    lines = zip(source.head_lines, column.cells, strict=True)
    raise refusal(
        f"{doubtful[0]!r} under {column} may have a decimal mark or a thousands separator.",
        "Give the decimal mark (--decimal-mark).",
        next(line for line, cell in lines if mark in cell),
    )


def head_values(column: Column, reader: Reader, rows: int | None = None) -> NDArray[np.float64]:
    """NaN for a cell that cannot be read."""
    cells = column.cells[:rows]
    values = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        with suppress(ValueError):
            values[row] = reader.parse(cell)
    return values
