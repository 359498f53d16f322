# SPDX-License-Identifier: Apache-2.0
"""The cells of a CSV file that stand under some of its headings."""

import csv
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import suggest
from boardyard_schemas.text_files import decode_text
from boardyard_schemas.traces.importing.cells.numbers import bare

MOST_BYTES = 64 << 20
_SEPARATORS = ",;\t|"
_MOST_LINES_BEFORE_HEADINGS = 50


class Line(NamedTuple):
    number: int
    cells: list[str]
    fault: str | None = None


def read_lines(path: Path, wanted: Sequence[str]) -> Iterator[Line]:
    """Leaves out what stands above the headings, repeats of them, empty lines and comments."""
    if path.stat().st_size > MOST_BYTES:
        raise refusal(f"It is larger than the limit of {MOST_BYTES >> 20} MiB.", "Split it.")
    text = decode_text(path.read_bytes()).rstrip("\x1a\0")
    separator, start, headings = _find_headings(text, wanted)
    places = [headings.index(_plain(name)) for name in wanted]
    for number, cells in _rows(text, separator, start):
        is_usual = len(cells) >= len(headings) and cells[places[0]][:1].isdigit()
        if not is_usual and _is_no_event(number, cells, headings):
            continue
        if len(cells) < len(headings) or any(map(str.strip, cells[len(headings) :])):
            fault = f"There are {len(headings)} headings, but this line has {len(cells)} cells."
            yield Line(number, [], fault)
        elif any("\n" in cell and cell.count(separator) >= len(headings) - 1 for cell in cells):
            raise refusal(
                "A quote here swallows the lines after it.", "Remove or double it.", number
            )
        else:
            yield Line(number, [bare(cells[place]) for place in places])


def _is_no_event(number: int, cells: Sequence[str], headings: Sequence[str]) -> bool:
    found = _headings_of(cells)
    if found != headings and sorted(found) == sorted(headings):
        raise refusal("The columns change their order here.", "Split the file.", number)
    is_comment = len(cells) < len(headings) and "".join(cells).startswith("#")
    return is_comment or found in ([], headings)


def _rows(text: str, separator: str, start: int = 0) -> Iterator[tuple[int, list[str]]]:
    """From the line after `start`, each with the number of its first line."""
    lines = islice(io.StringIO(text, newline=""), start, None)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=start > 0)
    number = start + 1
    try:
        for cells in reader:
            yield number, cells
            number = start + reader.line_num + 1
    except csv.Error as error:
        if start:
            raise refusal(f"This is not CSV: {error}.", "Check its quotes.", number) from None


def _plain(heading: str) -> str:
    return " ".join(heading.strip("#\ufeff \t").casefold().split())


def _headings_of(cells: Sequence[str]) -> list[str]:
    headings = [_plain(cell) for cell in cells]
    while headings and not headings[-1]:
        headings.pop()
    return headings


def _find_headings(text: str, wanted: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator, the number of the headings' last line, and the headings."""
    names = [_plain(name) for name in wanted]
    tries = [
        (separator, number, cells)
        for separator in _SEPARATORS
        for number, cells in islice(_rows(text[: 2**16], separator), _MOST_LINES_BEFORE_HEADINGS)
        if any(cells)
    ]
    if not tries:
        raise refusal("It is empty.", "Give a table with headings, and one event a line.")

    # The first line with all of the names, or for the message the widest with the most.
    def fitness(cells: list[str]) -> tuple[int, int]:
        found = set(names) & set(_headings_of(cells))
        return len(found), 0 if found == set(names) else len(cells)

    separator, number, cells = max(tries, key=lambda each: fitness(each[2]))
    headings = _headings_of(cells)
    for given, name in zip(wanted, names, strict=True):
        if name not in headings:
            fix = suggest(given, (each[:40] for each in headings[:20] if each.isprintable()))
            raise refusal(f"No column is headed {given!r}.", f"Name yours in `columns`. {fix}")
        if headings.count(name) > 1:
            raise refusal(f"Two columns are headed {given!r}.", "Rename one.", number)
    return separator, number + "".join(cells).count("\n"), headings
