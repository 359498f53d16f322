# SPDX-License-Identifier: Apache-2.0
"""Readers turn a column's cells into numbers, one at a time or from PyArrow's arrays.

Both ways do the same arithmetic, so which one a row takes never shows in the trace.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.stamps import DAY_NS, read_stamp
from boardyard_schemas.traces.importing.cells.units import Unit, find_unit
from boardyard_schemas.traces.importing.models import ColumnRole

LATEST_NS = 4.2e18  # just past the year 2100, and small enough to subtract within an int64
_SUMMARIES = frozenset(["total", "totals", "sum", "average", "avg", "mean", "min", "max"])


class Reader:
    """A cell that cannot be read raises ValueError, whose text says what was expected."""

    dtype: ClassVar[type[np.generic]] = np.float64
    is_clock: ClassVar[bool] = False
    arrow_type: Any = pa.string()
    """What PyArrow may parse the cells as."""

    def parse(self, cell: str) -> float:
        raise NotImplementedError

    def from_numbers(self, values: NDArray[Any]) -> NDArray[Any]:
        return self.from_arrow(pa.array(values).cast(pa.string()))

    def from_arrow(self, array: Any) -> NDArray[Any]:
        kind = array.type
        if self.is_clock and array.null_count:
            raise ValueError("a time")
        if pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
            in_ns = pa.timestamp("ns", kind.tz) if hasattr(kind, "tz") else pa.duration("ns")
            times_ns = array.cast(in_ns).cast(pa.int64()).to_numpy()
            _check_times(times_ns)
            return np.asarray(times_ns)
        if pa.types.is_floating(kind) or pa.types.is_integer(kind):
            return self.from_numbers(array.to_numpy(zero_copy_only=False))
        coded = array.cast(pa.string()).fill_null("").dictionary_encode()
        distinct = np.array([self.parse(cell) for cell in coded.dictionary.to_pylist()], self.dtype)
        return np.asarray(distinct[coded.indices.to_numpy()])


@dataclass
class NumberReader(Reader):
    """Gives amperes, volts or watts. A unit in a cell outweighs the column's."""

    role: ColumnRole
    size: float | None
    """The column's unit; None if every cell must have its own."""
    decimal_mark: str = "."
    arrow_type: Any = Reader.arrow_type
    expects_thousands: bool = True
    """If not, `1,234` among decimal points is more likely a change of decimal mark."""

    def parse(self, cell: str) -> float:
        if numbers.is_missing(cell):
            return math.nan
        value, size = self._value_and_size(cell)
        return value * size

    def from_numbers(self, values: NDArray[Any]) -> NDArray[Any]:
        return values if self.size == 1 else np.multiply(values, self.size or 0, dtype=np.float64)

    def _value_and_size(self, cell: str) -> tuple[float, float]:
        if (parts := numbers.split_number(cell)) is None:
            raise ValueError("a number")
        value = numbers.to_float(parts[0], self.decimal_mark)
        is_sudden = abs(value) >= 1000 and not self.expects_thousands
        if is_sudden and numbers.reads_either_way(parts[0]):
            raise ValueError("spelt like the numbers above it, so it needs --decimal-mark")
        if parts[1]:
            return value, _unit_of(self.role, parts[1]).size
        if self.size is None and value:
            raise ValueError("a number with a unit, as the cells above it are")
        return value, self.size or 1


class TimeReader(NumberReader):
    """Gives nanoseconds."""

    dtype = np.int64
    is_clock = True
    grain_ns = 1
    """What times are rounded to. A float64 holds an epoch time only to the microsecond."""

    def parse(self, cell: str) -> float:
        value, size = self._value_and_size(cell)
        if not abs(value * size) < LATEST_NS:
            raise ValueError("a time that a clock could show")
        return round(value * (size / self.grain_ns)) * self.grain_ns

    def from_numbers(self, values: NDArray[Any]) -> NDArray[Any]:
        grains = np.multiply(values, (self.size or 0) / self.grain_ns, dtype=np.float64)
        _check_times(grains, self.grain_ns)
        times_ns = np.rint(grains, out=grains).astype(np.int64)
        return np.asarray(times_ns if self.grain_ns == 1 else times_ns * self.grain_ns)


@dataclass
class StampReader(Reader):
    """Gives nanoseconds since 1970, or since midnight if the column has no dates."""

    dtype = np.int64
    is_clock = True

    first_days: tuple[int, ...]
    """The readings of the first date that the column allows."""
    short_scale: int = 1
    """60 if `12:34` is hours and minutes."""
    arrow_type: Any = Reader.arrow_type

    def parse(self, cell: str) -> float:
        stamp = read_stamp(cell)
        if stamp is None or bool(stamp.days) != bool(self.first_days):
            raise ValueError("a date or time like those above it")
        clock_ns = (stamp.clock_ns or 0) * (self.short_scale if stamp.short else 1)
        if not stamp.days:
            return clock_ns
        # Whether 03/04 is in March or April, a recording's days are those that lie close together.
        pairs = ((first, day) for first in self.first_days for day in stamp.days)
        first, day = min(pairs, key=lambda pair: abs(pair[1] - pair[0]))
        return (self.first_days[0] + day - first) * DAY_NS + clock_ns


@dataclass
class UnitReader(Reader):
    """Gives the size of the unit that a cell names, for the number in the cell before it."""

    role: ColumnRole

    def parse(self, cell: str) -> float:
        return math.nan if numbers.is_missing(cell) else _unit_of(self.role, cell).size


@dataclass
class LevelsReader(Reader):
    """Gives digital lines as the bits of a word, the first character lowest."""

    dtype = np.int64

    lines: int

    def parse(self, cell: str) -> float:
        text = numbers.bare(cell).lower().removesuffix(".0")
        text = {"true": "1", "false": "0", "nan": "0"}.get(text, text)
        if len(text) > self.lines or text.strip("01x-"):
            raise ValueError("a 0 or 1 for each digital line")
        # A spreadsheet drops leading zeros.
        return sum(1 << line for line, level in enumerate(text.zfill(self.lines)) if level == "1")

    def from_numbers(self, values: NDArray[Any]) -> NDArray[Any]:
        return (values > 0).astype(np.int64) if self.lines == 1 else super().from_numbers(values)


@dataclass
class LabelReader(Reader):
    """Stops a row of totals passing for a sample, in a table with no time to tell it by."""

    arrow_type: Any = Reader.arrow_type

    def parse(self, cell: str) -> float:
        if cell.strip(" :").lower() in _SUMMARIES:
            raise ValueError("a sample")
        return 0

    def from_numbers(self, values: NDArray[Any]) -> NDArray[Any]:
        return values


def _unit_of(role: ColumnRole, text: str) -> Unit:
    unit = find_unit(text)
    if unit is None or unit.role is not role:
        raise ValueError(f"in a unit of {role}")
    return unit


def _check_times(times: NDArray[Any], grain_ns: int = 1) -> None:
    limit = LATEST_NS / grain_ns
    if len(times) and not (-limit < times.min() and times.max() < limit):
        raise ValueError("a time that a clock could show")
