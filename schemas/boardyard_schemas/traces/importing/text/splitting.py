# SPDX-License-Identifier: Apache-2.0
"""Splits lines into cells."""

import csv
import re
from collections.abc import Callable, Iterator, Sequence

from boardyard_schemas.traces.importing.cells.numbers import bare, is_number, split_number
from boardyard_schemas.traces.importing.cells.stamps import read_stamp
from boardyard_schemas.traces.importing.cells.units import find_unit

Split = Callable[[str], list[str]]

SPACES = " "
WHOLE_LINE = "\n"
_SPACED_CELL = re.compile(r'"[^"]*"(?!\S)|\S+')
_MONITOR_STAMP = re.compile(r"^(\d\d:\d\d:\d\d\.\d{3}) -> ")  # Arduino's serial monitor adds it
_MOST_LINES_IN_A_CELL = 8


def splitter(separator: str) -> Split:
    def split(line: str) -> list[str]:
        if " -> " in line:
            line = _MONITOR_STAMP.sub(rf"\1{separator}", line)
        if separator == SPACES:
            return _split_on_spaces(line)
        if '"' in line and separator != WHOLE_LINE and len(line) < csv.field_size_limit():
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
        else:
            cells = line.split(separator)
        return [cell.strip() for cell in cells]

    return split


def _split_on_spaces(line: str) -> list[str]:
    """A unit stays with the number or name before it."""
    cells: list[str] = []
    for word in _SPACED_CELL.findall(line.lstrip("# ")):
        follows_number = cells and cells[-1][-1:].isdigit() and split_number(cells[-1])
        if cells and (word[0] in "([" or follows_number) and find_unit(word):
            cells[-1] += f" {word}"
        else:
            cells.append(word.strip('"'))
    return cells


def records(lines: Sequence[str]) -> Iterator[tuple[int, str]]:
    """Each line with its index, and with the next ones if a quoted cell runs on into them."""
    index = 0
    while index < len(lines):
        count = _lines_of_record(lines, index) if lines[index].count('"') % 2 else 1
        yield index, " ".join(lines[index : index + count])
        index += count


def _lines_of_record(lines: Sequence[str], first: int) -> int:
    if re.search(r'(?:^|[,;\t|])"(?:[^"]|"")*$', lines[first]):
        for count, line in enumerate(lines[first + 1 : first + _MOST_LINES_IN_A_CELL], 2):
            if line.count('"') % 2:
                return count if re.match(r'(?:[^"]|"")*"(?:$|[,;\t|])', line) else 1
    return 1


def trimmed(cells: list[str]) -> list[str]:
    """Without the empty cells that trailing separators make."""
    width = len(cells)
    while width and not cells[width - 1]:
        width -= 1
    return cells[:width]


def is_value(cell: str) -> bool:
    """Whether it is a number, with or without a unit, or a date or time."""
    if (parts := split_number(cell)) and is_number(parts[0]):
        return not parts[1] or parts[1] == "%" or find_unit(parts[1]) is not None
    return any(map(str.isdigit, bare(cell))) and read_stamp(cell) is not None
