# SPDX-License-Identifier: Apache-2.0
"""Tells a last line that was cut off from one that only lacks its line break.

A number cut short is still a number, so the line is held against those before it.
"""

import re
from collections.abc import Sequence

from boardyard_schemas.traces.importing.source import Readers
from boardyard_schemas.traces.importing.text.layout import Layout
from boardyard_schemas.traces.importing.text.splitting import trimmed

_FRACTION = re.compile(r"[.,]9*")
_ENOUGH_DIGITS = 4
"""A fraction cut after this many significant digits is out by less than a part in a thousand."""


def is_cut_off(layout: Layout, readers: Readers, lines: Sequence[str], ended: bool) -> bool:
    """Of the last of `lines`. `ended` says that a line break follows it."""
    *earlier, cells = map(layout.split, lines)
    earlier = [row for row in earlier if len(row) > max(readers) and layout.is_row(row)]
    if not earlier or not any(cells):
        return False
    if len(cells) <= max(readers):
        return not ended or any(map(str.isdigit, cells[0][:3]))
    if ended:
        return False
    if len(trimmed(cells)) < min(len(trimmed(row)) for row in earlier) or lines[-1].count('"') % 2:
        return True
    at = len(cells) - 1
    if at not in readers:
        return False
    try:
        readers[at].parse(cells[at])
    except ValueError:
        return layout.is_row(cells[:at] + earlier[-1][at:])
    return _may_be_cut(cells[at], [row[at] for row in earlier])


def _may_be_cut(cell: str, earlier: list[str]) -> bool:
    if cell == earlier[-1]:
        return False
    shape, shapes = _shape(cell), set(map(_shape, earlier))
    fractions = {match[0] if (match := _FRACTION.search(other)) else "" for other in shapes}
    if len(fractions) > 1:
        # Trailing zeros are not written, so a short fraction is no sign in itself.
        if _significant(cell) < min(_ENOUGH_DIGITS, *map(_significant, earlier)):
            return True
        shape, shapes = _FRACTION.sub("", shape), {_FRACTION.sub("", other) for other in shapes}
    return any(other != shape and other.startswith(shape) for other in shapes)


def _shape(cell: str) -> str:
    return re.sub(r"\d", "9", cell.lstrip("+-"))


def _significant(cell: str) -> int:
    return len(re.sub(r"\D", "", cell).lstrip("0"))
