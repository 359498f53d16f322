# SPDX-License-Identifier: Apache-2.0
"""Makes a clock of a column, or of several that add up."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.importing.cells import numbers
from boardyard_schemas.traces.importing.cells.headings import words_of
from boardyard_schemas.traces.importing.cells.readers import (
    LATEST_NS,
    Reader,
    StampReader,
    TimeReader,
)
from boardyard_schemas.traces.importing.cells.stamps import DAY_NS, HOUR_NS, SECOND_NS
from boardyard_schemas.traces.importing.cells.units import Unit, find_unit
from boardyard_schemas.traces.importing.models import ColumnRole
from boardyard_schemas.traces.importing.planning.columns import Use
from boardyard_schemas.traces.importing.planning.spelling import head_values
from boardyard_schemas.traces.importing.source import Source

_EPOCH_FROM_NS = 1.2e18  # 2008
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d{1,9})?(Z|[+-]\d\d:?\d\d)?")

Zero = Literal["utc", "local", "own"]
"""Whether a clock counts from 1970 in UTC, from 1970 in an unknown zone, or from elsewhere."""


@dataclass(eq=False)
class Clock:
    """The sum of its parts' columns."""

    parts: dict[Use, Reader]
    zero: Zero = "own"
    wrap_ns: int | None = None
    """After this long it shows zero again."""
    warnings: list[str] = field(default_factory=list)

    @cached_property
    def head_ns(self) -> NDArray[np.float64]:
        parts = [head_values(use.column, reader) for use, reader in self.parts.items()]
        return np.asarray(np.sum(parts, axis=0))

    def __str__(self) -> str:
        return " + ".join(
            f"{use.column} in {use.unit.symbol}" if use.unit else str(use.column)
            for use in self.parts
        )


def stamp_clock(use: Use, time_unit: str | None, source: Source) -> Clock:
    stamps, filled = use.spelling.stamps, use.spelling.filled
    dated = [stamp for stamp in stamps if stamp.days]
    reader = StampReader(dated[0].days if 2 * len(dated) > len(stamps) else ())
    if not reader.first_days:
        is_short = all(stamp.short for stamp in stamps)
        if is_short and not re.search("[.,]", filled[0]) and time_unit not in ("s", "min"):
            raise refusal(
                f"{filled[0]!r} under {use.column} may be hours:minutes or minutes:seconds.",
                "Give the unit of its last part (--time-unit min or --time-unit s).",
                source.head_lines[0],
            )
        reader.short_scale = 60 if is_short and time_unit == "min" else 1
        return Clock({use: reader}, wrap_ns=HOUR_NS if is_short and time_unit != "min" else DAY_NS)
    if all(map(_ISO.fullmatch, filled)):
        reader.arrow_type = pa.timestamp("ns", "UTC" if stamps[0].zoned else None)
    in_utc = stamps[0].zoned or not {"utc", "gmt"}.isdisjoint(words_of(use.column.name))
    return Clock({use: reader}, "utc" if in_utc and len(reader.first_days) == 1 else "local")


def number_clock(use: Use, mark: str, is_users_unit: bool) -> Clock | None:
    """None if its unit cannot be known."""
    first, stated = _first_number(use, mark), use.unit
    epoch_unit = next(
        filter(None, (_epoch_unit(first, unit) for unit in ("s", "ms", "us", "ns"))), None
    )
    warnings = []
    if epoch_unit and epoch_unit != stated and not is_users_unit:
        when = datetime.fromtimestamp(first * epoch_unit.size / 1e9, UTC)
        since = f"{epoch_unit.symbol} since 1970 (it starts on {when:%Y-%m-%d})"
        if stated is None or first * stated.size >= LATEST_NS:
            use.unit = epoch_unit
            despite = ", whatever its heading says" if stated else ""
            warnings.append(f"{use.column} is read as {since}{despite}.")
        else:
            warnings.append(
                f"{use.column} is read in {stated.symbol}, but could be {since}. "
                "If so, give the time unit (--time-unit)."
            )
    if use.unit is None:
        return None
    reader = TimeReader(ColumnRole.TIME, use.unit.size, mark, use.spelling.arrow_type(mark))
    is_epoch = use.unit == epoch_unit
    reader.grain_ns = 1000 if abs(first) * use.unit.size > 2**53 else 1
    return Clock({use: reader}, "utc" if is_epoch else "own", warnings=warnings)


def _first_number(use: Use, mark: str) -> float:
    for digits, _ in use.spelling.numbers:
        with suppress(ValueError):
            return numbers.to_float(digits, mark)
    return 0.0


def _epoch_unit(value: float, symbol: str) -> Unit | None:
    unit = find_unit(symbol)
    return unit if unit and _EPOCH_FROM_NS <= value * unit.size < LATEST_NS else None


def join_parts(clocks: Sequence[Clock]) -> list[Clock]:
    """Adds a time of day to a date, and a fraction of a second to a clock of whole ones."""
    dates = [clock for clock in clocks if _is_date(clock)]
    times = [clock for clock in clocks if clock.wrap_ns == DAY_NS]
    joined = list(clocks)
    for date, time in zip(dates, times, strict=False):
        joined[joined.index(time)] = add_clocks([date, time])
        joined.remove(date)
    fractions = [clock for clock in joined if _is_fraction(clock)]
    wholes = [clock for clock in joined if clock not in fractions and _is_in_whole_seconds(clock)]
    if fractions and wholes:
        joined[joined.index(wholes[0])] = add_clocks([wholes[0], fractions[0]])
        joined.remove(fractions[0])
    return joined


def add_clocks(clocks: Sequence[Clock]) -> Clock:
    parts = {use: reader for clock in clocks for use, reader in clock.parts.items()}
    zero = max(clocks, key=lambda clock: clock.zero != "own").zero
    wrap_ns = max(clock.wrap_ns or 0 for clock in clocks) or None if zero == "own" else None
    return Clock(parts, zero, wrap_ns, [text for clock in clocks for text in clock.warnings])


def is_named_fraction(use: Use) -> bool:
    return any(word.startswith(("frac", "subsec")) for word in words_of(use.column.name))


def _is_date(clock: Clock) -> bool:
    stamps = next(iter(clock.parts)).spelling.stamps
    return bool(stamps) and all(stamp.days and not stamp.clock_ns for stamp in stamps)


def _is_fraction(clock: Clock) -> bool:
    use = next(iter(clock.parts))
    if is_named_fraction(use):
        return True
    if use.spelling.stamps or len(words_of(use.column.name)) > 1 or use.unit == find_unit("s"):
        return False
    return not ((clock.head_ns < 0) | (clock.head_ns >= SECOND_NS)).any()


def _is_in_whole_seconds(clock: Clock) -> bool:
    use = next(iter(clock.parts))
    seconds = np.nan_to_num(clock.head_ns) / SECOND_NS
    is_whole = np.allclose(seconds, seconds.round(), rtol=0, atol=1e-5)
    return bool(use.spelling.stamps or use.unit == find_unit("s")) and is_whole
