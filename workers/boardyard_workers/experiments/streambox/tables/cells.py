# SPDX-License-Identifier: Apache-2.0
"""Cells as times, values and keys. One that is none raises ValueError, which says what it is."""

import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.stamps import DAY_NS, read_stamp
from boardyard_workers.experiments.streambox.wire import LEAST_VALUE, MOST_VALUE

_MS_IN = {"s": Decimal(1000), "ms": Decimal(1), "us": Decimal("1e-3"), "ns": Decimal("1e-6")}
_MOST_TIME_MS = 10**14
"""The year 5138. Today's date in the next smaller unit lies beyond it."""
_DAY_AND_MONTH = re.compile(r"(?<![\d./:-])(\d\d?)[./-](\d\d?)[./-]\d")
_ZONE_NAME = re.compile(r"[\dMm] (?![AaPp][Mm]$)[A-Za-z]{2,5}$")
_WHOLE = re.compile(r"0|-?[1-9][0-9]{0,9}")


class Numbers:
    """Of one column, whose cells show its decimal mark."""

    def __init__(self, cells: Iterable[str], mark: str | None) -> None:
        marked = (cell for cell in cells if "." in cell or "," in cell)
        spellings = [parts[0] for cell in islice(marked, 1000) if (parts := _split(cell))]
        marks = {mark} if mark else numbers.marks_that_fit(spellings)
        if len(marks) > 1 and (unclear := [each for each in spellings if "," in each]):
            message = f"The comma in {unclear[0]} may mark decimals or thousands."
            raise refusal(message, "Give columns.decimal_mark.")
        self._mark = max(marks)

    def read(self, cell: str) -> Decimal:
        if not (parts := _split(cell)):
            raise ValueError("is not a number")
        try:
            numbers.to_float(parts[0], self._mark)
        except ValueError as error:
            raise ValueError(f"is not {error}") from None
        digits = re.sub(rf"[^-+\deE{self._mark}]", "", parts[0]).replace(",", ".")
        if re.search(r"[eE][-+]?\d{3}", digits):
            raise ValueError("is out of range")
        return Decimal(digits)

    def value(self, cell: str, decimals: int) -> int:
        scaled = self.read(cell).scaleb(decimals)
        if scaled != scaled.to_integral_value():
            raise ValueError(f"has more decimal places than columns.decimals, which is {decimals}")
        if not LEAST_VALUE <= scaled <= MOST_VALUE:
            raise ValueError(f"is beyond ±{Decimal(MOST_VALUE).scaleb(-decimals)}")
        return int(scaled)


def _split(cell: str) -> tuple[str, str] | None:
    parts = numbers.split_number(cell)
    return parts if parts and not parts[1] else None


class Clock:
    """Of one column, which holds either numbers or dates with times of day."""

    def __init__(self, cells: Sequence[str], unit: str, mark: str | None) -> None:
        sample = cells[:100]
        self.has_dates = 2 * sum(":" in cell or not _split(cell) for cell in sample) > len(sample)
        self._numbers = Numbers(() if self.has_dates else cells, mark)
        self._ms = _MS_IN[unit]
        self._cells = cells

    def time_ms(self, cell: str) -> int:
        """Rounded down."""
        if not self.has_dates:
            time_ms = self._numbers.read(cell) * self._ms
            if abs(time_ms) > _MOST_TIME_MS:
                raise ValueError("is thousands of years away, so columns.time_unit may be wrong")
            return int(time_ms.to_integral_value("ROUND_FLOOR"))
        stamp = read_stamp(cell)
        if not stamp or not stamp.days:
            raise ValueError("is neither a number nor a date and time")
        if not stamp.zoned and _ZONE_NAME.search(cell):
            raise ValueError("names its zone, where only UTC or an offset such as +01:00 will do")
        if len(stamp.days) > 1 and self._is_day_first is None:
            raise refusal(f"{cell!r} may have its day or its month first.", "Write YYYY-MM-DD.")
        day = stamp.days[len(stamp.days) > 1 and bool(self._is_day_first)]
        return (day * DAY_NS + (stamp.clock_ns or 0)) // 10**6

    @cached_property
    def _is_day_first(self) -> bool | None:
        """As the dates with a day past the 12th have it, if there are some and they agree."""
        dates = (found for cell in self._cells if (found := _DAY_AND_MONTH.search(cell)))
        orders = {int(each[1]) > 12 for each in dates if max(int(each[1]), int(each[2])) > 12}
        return orders.pop() if len(orders) == 1 else None


class Keys:
    """Whole numbers stand for themselves if all are within range. Otherwise all are names, and
    are numbered in their sorted order."""

    def __init__(self, cells: Iterable[str], allowed: range) -> None:
        names = sorted(set(cells))
        self.are_names = not all(_WHOLE.fullmatch(name) and int(name) in allowed for name in names)
        if self.are_names and len(names) > allowed.stop:
            message = (
                f"There are {len(names):,} keys, and with subkeys at most {allowed.stop:,} fit."
            )
            raise refusal(message, "Leave out columns.subkey, or split the file.")
        self._names = names
        self.numbers = {name: n if self.are_names else int(name) for n, name in enumerate(names)}

    def name_of(self, number: int) -> str | int:
        return self._names[number] if self.are_names else number
