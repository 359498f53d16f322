# SPDX-License-Identifier: Apache-2.0
"""Reads a file of windows, which become a trace's phases."""

import json
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from boardyard_schemas.files import blocks
from boardyard_schemas.files.errors import refusal
from boardyard_schemas.files.packing import Unpacker
from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.headings import split_unit, words_of
from boardyard_schemas.traces.importing.cells.readers import LATEST_NS
from boardyard_schemas.traces.importing.cells.units import Unit, find_unit
from boardyard_schemas.traces.importing.models import MAX_MARKS_BYTES, ColumnRole
from boardyard_schemas.traces.importing.planning import clock as clocks
from boardyard_schemas.traces.importing.planning.clock import Clock, Zero
from boardyard_schemas.traces.importing.planning.columns import Use, recognise_columns
from boardyard_schemas.traces.importing.planning.spelling import decimal_mark
from boardyard_schemas.traces.importing.text import splitting
from boardyard_schemas.traces.importing.text.table import TextTable
from boardyard_schemas.traces.models import MAX_TIME_NS, Marker, MarkerKind

MAX_WINDOWS = 100_000
_UNNAMED = "window"
_STARTS, _ENDS = {"start", "begin", "from"}, {"end", "stop", "finish", "to"}
_NAMES, _COUNTS = {"name", "phase", "label"}, {"operations", "ops", "count", "inferences"}
_SHAPE = "Give a table of 'name,start (s),end (s)', or a JSON list of [start, end] in seconds."


class Span(NamedTuple):
    name: str
    start_ns: int
    end_ns: int
    operations: int | None = None


@dataclass
class Marks:
    spans: list[Span]
    zero: Zero = "own"
    warnings: list[str] = field(default_factory=list)

    def markers(self, first_ns: int, zero: Zero, operations: int | None) -> list[Marker]:
        """`first_ns` is the first sample's time, on a clock that counts from `zero`."""
        if {zero, self.zero} == {"utc", "local"}:
            self.warnings.append("Dates with no time zone are taken as UTC, to place the windows.")
        if zero == "own" != self.zero:
            message = "The windows have dates, but the samples have none."
            raise refusal(message, "Give the windows on the samples' own clock.")
        shift_ns = 0 if self.zero == "own" != zero else first_ns
        markers = []
        for span in self.spans:
            edges = {
                MarkerKind.BEGIN: span.start_ns - shift_ns,
                MarkerKind.END: span.end_ns - shift_ns,
            }
            if max(map(abs, edges.values())) > MAX_TIME_NS:
                raise refusal("A window lies months from the samples.", "Check its unit.")
            count = operations or span.operations
            markers += [
                Marker(kind=kind, name=span.name, time_ns=time_ns, operations=count)
                for kind, time_ns in edges.items()
            ]
        return markers


def read_marks(path: Path, usual_unit: Unit | None) -> Marks:
    """`usual_unit` is that of the samples' stamps, for times that have none."""
    if path.stat().st_size > MAX_MARKS_BYTES:
        message = f"It is larger than the limit of {MAX_MARKS_BYTES:,} bytes."
        raise refusal(message, "Mark fewer windows.")
    with ExitStack() as stack:
        unpacker = Unpacker(stack, 2 * MAX_MARKS_BYTES)
        lines = b"".join(blocks.read_blocks(unpacker.file(path, path.name))).splitlines()
        texts = [blocks.decode(line) for line in lines]
        if "".join(texts[:20]).lstrip().startswith(("[", "{")):
            marks = _from_json("\n".join(texts))
        else:
            marks = _from_table(TextTable(unpacker.file(path, path.name), False), texts, usual_unit)
    if not 0 < len(marks.spans) <= MAX_WINDOWS:
        message = f"It holds {len(marks.spans):,} windows."
        raise refusal(message, f"Give from 1 to {MAX_WINDOWS:,}.")
    return marks


def _from_json(text: str) -> Marks:
    try:
        found = json.loads(text, parse_int=float)
    except (ValueError, RecursionError) as error:
        raise refusal("This is not JSON.", _SHAPE, getattr(error, "lineno", None)) from error
    if isinstance(found, list) and all(isinstance(item, float) for item in found):
        # EEMBC's runner marks the start of the capture, and then both ends of each window.
        if len(found) % 2 == 0:
            message = f"It holds {len(found)} times, so it is unclear which of them start windows."
            raise refusal(message, "Write each window as [start, end].")
        found = [found[at : at + 2] for at in range(1, len(found), 2)]
    if not isinstance(found, list) or not all(map(_is_pair, found)):
        raise refusal("This is not a list of windows that each end after they start.", _SHAPE)
    spans = [Span(_UNNAMED, round(start * 1e9), round(end * 1e9)) for start, end in found]
    is_dated = any(span.start_ns > MAX_TIME_NS for span in spans)
    return Marks(spans, "utc" if is_dated else "own")


def _is_pair(item: object) -> bool:
    match item:
        case [float(start), float(end)]:
            return -LATEST_NS < start * 1e9 <= end * 1e9 < LATEST_NS
    return False


def _from_table(table: TextTable, texts: list[str], usual_unit: Unit | None) -> Marks:
    source, layout = table.source, table.layout
    uses = recognise_columns(source)
    start, end, name, count = (_headed(uses, w) for w in (_STARTS, _ENDS, _NAMES, _COUNTS))
    if start is None or end is None:
        raise refusal("No columns are headed 'start' and 'end'.", _SHAPE, source.heading_line or 1)
    marks = Marks([])
    edges = [_clock(table, uses, use, usual_unit, marks.warnings) for use in (start, end)]
    marks.zero = edges[0].zero
    # A column such as "inference_index" names the windows that it counts.
    counters = (words_of(use.column.name) for use in uses)
    usual_name = next((" ".join(w[:-1]) for w in counters if w[1:] and w[-1] == "index"), _UNNAMED)
    for index, text in splitting.records(texts[layout.first_row :]):
        cells, line = layout.split(text), layout.first_row + index + 1
        if (
            not any(cells)
            or text.startswith("#")
            or splitting.trimmed(cells) in layout.heading_rows
        ):
            continue
        cells += [""] * len(uses)
        start_ns, end_ns = (_time(cells, edge, line) for edge in edges)
        if end_ns < start_ns:
            raise refusal("This window ends before it starts.", "Correct it.", line)
        label = cells[name.column.index] if name else ""
        operations = _count(cells[count.column.index], line) if count else None
        marks.spans.append(Span((label or usual_name)[:200], start_ns, end_ns, operations))
    return marks


def _headed(uses: list[Use], words: set[str]) -> Use | None:
    return next((use for use in uses if words.intersection(words_of(use.column.name))), None)


def _clock(
    table: TextTable, uses: list[Use], use: Use, usual_unit: Unit | None, warnings: list[str]
) -> Clock:
    if use.spelling.stamps:
        return clocks.stamp_clock(use, None, table.source)
    unit = split_unit(use.column.name)[1] or use.spelling.unit_in_cells
    use.unit = unit if unit and unit.role is ColumnRole.TIME else None
    mark = decimal_mark(use.spelling, [other.spelling for other in uses], table.source)
    clock = clocks.number_clock(use, mark, is_users_unit=False)
    if clock is None:
        use.unit = usual_unit or find_unit("s")
        clock = clocks.number_clock(use, mark, is_users_unit=True)
        assert clock is not None
        assert use.unit is not None
        warnings.append(f"The windows' times have no unit, and are read in {use.unit.symbol}.")
    return clock


def _time(cells: list[str], clock: Clock, line: int) -> int:
    [(use, reader)] = clock.parts.items()
    cell = cells[use.column.index]
    try:
        return int(reader.parse(cell))
    except ValueError as error:
        message = f"{cell!r:.60} under {use.column} is not {error}."
        raise refusal(message, "Correct it.", line) from error


def _count(cell: str, line: int) -> int | None:
    text = numbers.bare(cell).removesuffix(".0")
    if text and not (text.isascii() and text.isdigit() and len(text) < 16 and int(text)):
        raise refusal(f"{cell!r:.60} is not a count of operations.", "Give 1 or more.", line)
    return int(text) if text else None
