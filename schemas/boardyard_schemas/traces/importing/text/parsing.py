# SPDX-License-Identifier: Apache-2.0
"""Makes rows of a block of lines: through PyArrow if all are in order, or else one by one."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from boardyard_schemas.files import blocks
from boardyard_schemas.problems import Problem
from boardyard_schemas.traces.importing.cells.headings import read_heading
from boardyard_schemas.traces.importing.cells.numbers import bare
from boardyard_schemas.traces.importing.cells.rates import read_rate
from boardyard_schemas.traces.importing.cells.readers import LabelReader, NumberReader
from boardyard_schemas.traces.importing.models import ColumnRole
from boardyard_schemas.traces.importing.source import Readers, Rows
from boardyard_schemas.traces.importing.text import splitting
from boardyard_schemas.traces.importing.text.layout import Layout, count_roles
from boardyard_schemas.traces.importing.text.splitting import is_value, trimmed

_MEND_OR_SKIP = "Correct the line, or leave out all such lines (--skip-bad-lines)."
_LABELLED = re.compile(r"[A-Za-z][A-Za-z ]{3,}: ")


@dataclass
class Parsed:
    """Lines count from 1 within the block."""

    rows: Rows
    line_count: int
    text_lines: list[int] = field(default_factory=list)
    """Those that are not meant as samples: comments, totals and messages."""
    bad_lines: list[Problem] = field(default_factory=list)
    changes: list[Problem] = field(default_factory=list)
    """Lines after which the rows mean something else, so that leaving them out is no remedy."""


class BlockParser:
    """Threads may share one."""

    def __init__(self, layout: Layout, readers: Readers, width: int, rate_hz: float | None) -> None:
        """`width` counts the cells of a usual line, empty ones too.

        `rate_hz` is the preamble's, if the rows are timed by it.
        """
        self._layout = layout
        self._rate_hz = rate_hz
        self._readers = readers
        self._clocks = [at for at, reader in readers.items() if reader.is_clock]
        self._arrow_options = _arrow_options(layout, readers, width)

    def parse(self, block: bytes) -> Parsed:
        if self._arrow_options and (parsed := self._parse_quickly(block)):
            return parsed
        return self._parse_tolerantly(block)

    def _parse_quickly(self, block: bytes) -> Parsed | None:
        try:
            table = pyarrow.csv.read_csv(pa.BufferReader(block), **self._arrow_options)
            count = table.num_rows
            if b'"' in block and count != block.count(b"\n"):
                return None  # a stray quote has swallowed lines
            columns = [column.chunk(0) for column in table.combine_chunks().columns]
            lines = np.arange(1, count + 1)
            if all(column.null_count for column in columns):
                filled = np.any([np.asarray(column.is_valid()) for column in columns], axis=0)
                lines, columns = lines[filled], [column.filter(filled) for column in columns]
            readers = zip(self._readers.items(), columns, strict=True)
            values = {at: reader.from_arrow(column) for (at, reader), column in readers}
        except (pa.ArrowException, ValueError):
            return None
        return Parsed(Rows(lines, values), count)

    def _parse_tolerantly(self, block: bytes) -> Parsed:
        texts = [blocks.decode(line) for line in block.splitlines()]
        parsed = Parsed(Rows(np.empty(0, np.int64), {}), len(texts))
        lines, rows = [], []
        for index, text in splitting.records(texts):
            cells = self._layout.split(text)
            try:
                row = self._read_row(cells)
            except ValueError as error:
                self._set_aside(parsed, index + 1, trimmed(cells), str(error))
            else:
                if row:
                    lines.append(index + 1)
                    rows.append(row)
        values = {
            at: np.array([row[position] for row in rows], reader.dtype)
            for position, (at, reader) in enumerate(self._readers.items())
        }
        parsed.rows = Rows(np.array(lines, np.int64), values)
        return parsed

    def _read_row(self, cells: list[str]) -> list[float]:
        """Empty for a blank row."""
        names = self._layout.names
        if not any(cells[at] for at in self._readers if at < len(cells)):
            return []
        if len(cells) <= max(self._readers) or any(cells[len(names) :]):
            raise ValueError(f"The table has {len(names)} columns, but this line has {len(cells)}.")
        row = []
        for at, reader in self._readers.items():
            try:
                row.append(reader.parse(cells[at]))
            except ValueError as error:
                message = f"{cells[at]!r:.60} under {names[at]!r:.60} is not {error}."
                raise ValueError(message) from error
        return row

    def _set_aside(self, parsed: Parsed, line: int, cells: list[str], fault: str) -> None:
        if [_plain(cell) for cell in cells] in (
            [_plain(cell) for cell in row] for row in self._layout.heading_rows
        ):
            return
        if change := self._change(cells):
            fix = "Put each table in a file of its own."
            parsed.changes.append(Problem(line=line, message=change, fix=fix))
        elif self._is_text(cells):
            parsed.text_lines.append(line)
        else:
            parsed.bad_lines.append(Problem(line=line, message=fault, fix=_MEND_OR_SKIP))

    def _change(self, cells: list[str]) -> str | None:
        if self._is_other_heading(cells):
            return "A table with other headings starts here."
        if self._rate_hz and (rate := read_rate(" ".join(cells))) and rate.hz != self._rate_hz:
            return f"The rate changes here, from {self._rate_hz:.9g} Hz to {rate.hz:.9g} Hz."
        return None

    def _is_other_heading(self, cells: list[str]) -> bool:
        if any(map(is_value, cells)):
            return False
        if len(cells) == len(self._layout.names):
            meanings = [read_heading(cells[at]) for at in self._readers if at < len(cells)]
            if any(m.unit and m.role in (ColumnRole.CURRENT, ColumnRole.POWER) for m in meanings):
                return True
        return self._layout.separator != splitting.SPACES and count_roles(cells) >= 2

    def _is_text(self, cells: list[str]) -> bool:
        if cells[0].startswith(("#", "//")) or (len(cells) == 1 < len(self._layout.names)):
            return not is_value(cells[0]) or bool(_LABELLED.match(cells[0]))
        if self._clocks:
            stamps = (bare(cells[at]) for at in self._clocks if at < len(cells))
            return not any(is_value(stamp) or stamp[:1].isdigit() for stamp in stamps)
        is_label = isinstance(self._readers.get(0), LabelReader) and cells[0].rstrip(":").isalpha()
        return is_label or not any(bare(cell)[:1].isdigit() for cell in cells)


def _plain(heading: str) -> str:
    return heading.strip("#% \ufeff").casefold()


def _arrow_options(layout: Layout, readers: Readers, width: int) -> dict[str, Any]:
    """Empty if PyArrow cannot read such lines."""
    marks = {
        reader.decimal_mark
        for reader in readers.values()
        if isinstance(reader, NumberReader) and reader.arrow_type != pa.string()
    }
    if layout.separator in (None, splitting.SPACES) or len(marks) > 1 or width <= max(readers):
        return {}
    separator = "\x1f" if layout.separator == splitting.WHOLE_LINE else layout.separator
    return {
        "read_options": pyarrow.csv.ReadOptions(
            use_threads=False,
            block_size=2 * blocks.BLOCK_BYTES,
            column_names=[str(at) for at in range(width)],
        ),
        "parse_options": pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
        "convert_options": pyarrow.csv.ConvertOptions(
            include_columns=[str(at) for at in readers],
            column_types={str(at): reader.arrow_type for at, reader in readers.items()},
            null_values=[""],
            strings_can_be_null=True,
            decimal_point=marks.pop() if marks else ".",
        ),
    }
