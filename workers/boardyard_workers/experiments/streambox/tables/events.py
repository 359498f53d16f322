# SPDX-License-Identifier: Apache-2.0
"""CSV files as streams of events."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, TypeVar

import numpy as np

from boardyard_schemas.files.errors import naming, refusal
from boardyard_workers.experiments.streambox.params import Columns
from boardyard_workers.experiments.streambox.tables.cells import Clock, Keys, Numbers
from boardyard_workers.experiments.streambox.tables.lines import Line, read_lines
from boardyard_workers.experiments.streambox.wire import (
    END_OF_TIME,
    LEAST_VALUE,
    MOST_VALUE,
    SUBKEY_BITS,
    Events,
)

_WHOLE_WITH_A_POINT = re.compile(r"(-?\d+)\.0")
_Cell = TypeVar("_Cell")
MOST_WINDOWS = 20_000
_MEND_OR_SKIP = "Correct the line, or count such lines as malformed with columns.skip_bad_lines."


@dataclass(frozen=True)
class Legend:
    """What the numbers of events stand for in the user's files."""

    origin_ms: int = 0
    """The start of window 0."""
    has_dates: bool = False
    keys: Keys | None = None
    subkeys: Keys | None = None


@dataclass(frozen=True)
class Tables:
    streams: list[Events]
    legend: Legend
    bad_lines: list[str] = field(default_factory=list)
    """Those that were left out, each with its place and its fault."""


class _Event(NamedTuple):
    time_ms: int
    key: str
    value: int
    subkey: str


def read_tables(paths: Sequence[Path], columns: Columns, window_ms: int) -> Tables:
    """Raises BadInputError. The files share their keys and their clock."""
    files = [_File(path, columns) for path in paths]
    events = [event for file in files for event in file.events]
    times_ms = [event.time_ms for event in events]
    with naming(" and ".join(path.name for path in paths)):
        if len({file.has_dates for file in files}) > 1:
            raise refusal("One has dates and the other numbers.", "Give their times alike.")
        origin_ms = min(times_ms) // window_ms * window_ms
        if max(times_ms) - origin_ms >= END_OF_TIME:
            raise refusal("The times span over 49 days.", "Check columns.time_unit, or split it.")
        if (windows := len({time_ms // window_ms for time_ms in times_ms})) > MOST_WINDOWS:
            message = f"The events fill {windows:,} windows, and the limit is {MOST_WINDOWS:,}."
            raise refusal(message, "Raise window_ms.")
        half = 2**SUBKEY_BITS // 2
        key_range = range(-half, half) if columns.subkey else range(LEAST_VALUE, MOST_VALUE + 1)
        keys = Keys((event.key for event in events), key_range)
        subkeys = Keys((event.subkey for event in events), range(2**SUBKEY_BITS))

    def stream_of(file: _File) -> Events:
        rows = [
            (time_ms - origin_ms, keys.numbers[key], value, subkeys.numbers[subkey])
            for time_ms, key, value, subkey in file.events
        ]
        if columns.sort:
            rows.sort(key=lambda row: row[0])
        return np.array(rows)[:, : 4 if columns.subkey else 3].astype(np.int32)

    return Tables(
        [stream_of(file) for file in files],
        Legend(origin_ms, files[0].has_dates, keys, subkeys),
        [line for file in files for line in file.bad_lines],
    )


def _name(cell: str) -> str:
    if not cell:
        raise ValueError("is empty")
    return match[1] if (match := _WHOLE_WITH_A_POINT.fullmatch(cell)) else cell


class _File:
    def __init__(self, path: Path, columns: Columns) -> None:
        self.events: list[_Event] = []
        self.bad_lines: list[str] = []
        named = (columns.time, columns.key, columns.value, columns.subkey)
        self._headings = [name for name in named if name]
        with naming(path.name):
            lines = list(read_lines(path, self._headings))
            clock = Clock(self._cells(lines, columns.time), columns.time_unit, columns.decimal_mark)
            values = Numbers(self._cells(lines, columns.value), columns.decimal_mark)
            self.has_dates = clock.has_dates
            self._time = cache(clock.time_ms)
            self._value = cache(partial(values.value, decimals=columns.decimals))
            for line in lines:
                try:
                    self.events.append(self._event(line, columns))
                except ValueError as error:
                    if not columns.skip_bad_lines:
                        raise refusal(str(error), _MEND_OR_SKIP, line.number) from None
                    self.bad_lines.append(f"{path.name}, line {line.number}: {error}")
            if not self.events:
                first = f" {self.bad_lines[0]}" if self.bad_lines else ""
                raise refusal(f"It has no events.{first}", "Give one a line, under the headings.")

    def _cells(self, lines: Sequence[Line], heading: str | None) -> list[str]:
        if not heading:
            return []
        place = self._headings.index(heading)
        return [line.cells[place] for line in lines if not line.fault]

    def _event(self, line: Line, columns: Columns) -> _Event:
        if line.fault:
            raise ValueError(line.fault)
        return _Event(
            self._read(line, columns.time, self._time),
            self._read(line, columns.key, _name) if columns.key else "0",
            self._read(line, columns.value, self._value) if columns.value else 10**columns.decimals,
            self._read(line, columns.subkey, _name) if columns.subkey else "0",
        )

    def _read(self, line: Line, heading: str, reader: Callable[[str], _Cell]) -> _Cell:
        cell = line.cells[self._headings.index(heading)]
        try:
            return reader(cell)
        except ValueError as error:
            raise ValueError(f"{cell!r:.60} under {heading!r} {error}.") from None
