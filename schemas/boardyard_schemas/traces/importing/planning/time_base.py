# SPDX-License-Identifier: Apache-2.0
"""Chooses where the samples' times come from: one of the file's clocks, or a rate."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import Problem
from boardyard_schemas.traces.importing.cells.headings import named_role, words_of
from boardyard_schemas.traces.importing.cells.readers import TimeReader
from boardyard_schemas.traces.importing.cells.stamps import SECOND_NS
from boardyard_schemas.traces.importing.cells.units import find_unit
from boardyard_schemas.traces.importing.errors import NoTimeBaseError
from boardyard_schemas.traces.importing.models import ColumnRole, ImportOptions
from boardyard_schemas.traces.importing.planning import clock as clocks
from boardyard_schemas.traces.importing.planning.clock import Clock
from boardyard_schemas.traces.importing.planning.columns import Use, flag
from boardyard_schemas.traces.importing.planning.spelling import head_values
from boardyard_schemas.traces.importing.source import Source
from boardyard_schemas.units import counted, duration_text

_COUNTERS = frozenset(["sample", "samples", "index", "idx", "n", "no", "nr", "number", "point"])

MarkOf = Callable[[Use], str]
"""Gives a column's decimal mark."""


@dataclass
class TimeBase:
    description: str
    clock: Clock | None = None
    rate_hz: float | None = None
    """Null if there is a clock."""
    first_line: int = 0
    """Earlier rows are stale."""


def find_time_base(
    source: Source, uses: Sequence[Use], options: ImportOptions, mark_of: MarkOf
) -> TimeBase:
    found = _clocks(source, uses, options, mark_of)
    if not found:
        source.is_timed_by_rate = True
        return _from_rate(source, uses, options, mark_of)
    stale = _count_stale_rows(source, found)
    clock = _choose(source, found, stale)
    for use in uses:
        if use.role is ColumnRole.TIME and use not in clock.parts:
            use.ignore()
    source.warnings += clock.warnings
    if options.rate_hz:
        source.warnings.append(
            f"The rate is not used, as {clock} gives the times. To use it, ignore that column "
            f"({flag(ColumnRole.IGNORE, next(iter(clock.parts)))})."
        )
    return TimeBase(str(clock), clock, first_line=source.head_lines[stale] if stale else 0)


def _clocks(
    source: Source, uses: Sequence[Use], options: ImportOptions, mark_of: MarkOf
) -> list[Clock]:
    found, unitless = [], []
    timed = [use for use in uses if use.role is ColumnRole.TIME]
    for use in uses:
        if timed and not use.choice and use.spelling.is_numeric and clocks.is_named_fraction(use):
            use.role, use.unit = ColumnRole.TIME, use.unit or find_unit("s")
        if use.role is not ColumnRole.TIME:
            continue
        if use.spelling.stamps:
            found.append(clocks.stamp_clock(use, options.time_unit, source))
            continue
        is_users_unit = bool(use.choice and use.choice.unit)
        if options.time_unit and not is_users_unit and not clocks.is_named_fraction(use):
            use.unit, is_users_unit = find_unit(options.time_unit), True
        if clock := clocks.number_clock(use, mark_of(use), is_users_unit):
            found.append(clock)
        else:
            unitless.append(use)
    found = clocks.join_parts(found)
    found = [clock for clock in found if _is_chosen(clock) or not _stands_still(clock)] or (
        [] if unitless or options.rate_hz or source.rate_hz else found
    )
    needed = [use for use in unitless if use.choice]
    if needed or (unitless and not (found or options.rate_hz or source.rate_hz)):
        raise refusal(
            f"{(needed or unitless)[0].column} has no unit.",
            "Give the time unit (--time-unit ns, us, ms, s, min, h or d).",
            source.heading_line,
        )
    return found


def _is_chosen(clock: Clock) -> bool:
    return any(use.choice for use in clock.parts)


def _stands_still(clock: Clock) -> bool:
    """As a date alone does. A coarse clock may too, but only for so many rows."""
    stamps = next(iter(clock.parts)).spelling.stamps
    has_seconds = any(stamp.clock_ns for stamp in stamps) or len(clock.parts) > 1
    return not has_seconds and len(set(next(iter(clock.parts)).column.cells)) == 1


def _choose(source: Source, found: list[Clock], stale: int) -> Clock:
    if chosen := [clock for clock in found if _is_chosen(clock)]:
        if len(chosen) > 1 and sum(_advances(clock) for clock in chosen) > 1:
            names = " and ".join(map(str, chosen))
            raise refusal(f"{names} are each a whole clock.", "Choose one.", source.heading_line)
        return clocks.add_clocks(chosen)
    if len(found) == 1:
        return found[0]
    running = [clock for clock in found if _advances(clock)] or found
    # The finest, and of those a meter's own before the computer's, which stamps rows late.
    best = max(running, key=lambda clock: (len(np.unique(clock.head_ns)), clock.zero == "own"))
    for other in running:
        spans_ns = _late_steps_ns(best, stale).sum(), _late_steps_ns(other, stale).sum()
        tick_ns = min(_late_steps_ns(other, stale).max(initial=0), SECOND_NS)
        if abs(spans_ns[0] - spans_ns[1]) > 0.05 * max(spans_ns) + tick_ns:
            flags = " or ".join(flag(ColumnRole.TIME, next(iter(c.parts))) for c in (best, other))
            raise refusal(
                f"Its clocks disagree: rows that take {duration_text(spans_ns[0])} by {best} "
                f"take {duration_text(spans_ns[1])} by {other}.",
                f"Say which is the time ({flags}).",
                source.heading_line,
            )
    return best


def _advances(clock: Clock) -> bool:
    steps = np.diff(clock.head_ns)
    return bool((steps > 0).sum() > 4 * (steps < 0).sum())


def _late_steps_ns(clock: Clock, stale: int) -> NDArray[np.float64]:
    """Over the later half of the first rows, which is past any that waited in a buffer."""
    steps = np.diff(clock.head_ns[(len(clock.head_ns) + stale) // 2 :])
    return steps[steps > 0]


def _count_stale_rows(source: Source, found: Sequence[Clock]) -> int:
    """Rows left in a port's buffer reach the computer at once, and then the meter's clock jumps."""
    meters = [clock for clock in found if clock.zero == "own" and not clock.wrap_ns]
    hosts = [clock for clock in found if clock not in meters]
    if not meters or not hosts or len(source.head_lines) < 3:
        return 0
    meter, host = np.diff(meters[0].head_ns), np.diff(hosts[0].head_ns)
    meter, host = np.nan_to_num(meter), np.nan_to_num(host)
    jumps = np.flatnonzero((meter > 5 * np.median(meter)) & (meter > 5 * host + SECOND_NS))
    if not jumps.size or host[: jumps[0]].sum() > meter[: jumps[0]].sum() / 5:
        return 0
    stale = int(jumps[0]) + 1
    source.warnings.append(
        f"Left out as stale: the first {counted(stale, 'row')}, which reached the computer at "
        f"once. The meter's clock then jumps by {duration_text(meter[stale - 1])}, at line "
        f"{source.head_lines[stale]}."
    )
    return stale


def _refuse_unreadable_times(source: Source, uses: Sequence[Use]) -> None:
    for use in uses:
        is_text = use.spelling.filled and not use.spelling.is_numeric and not use.spelling.stamps
        if is_text and not use.choice and named_role(use.column.name) is ColumnRole.TIME:
            cell = use.spelling.filled[0]
            raise refusal(
                f"{cell!r:.60} under {use.column} is not a date or time in a known spelling.",
                "Write it as 2025-04-17 22:31:08.5, or give the sample rate (--rate).",
                source.head_lines[use.column.cells.index(cell)],
            )


def _from_rate(
    source: Source, uses: Sequence[Use], options: ImportOptions, mark_of: MarkOf
) -> TimeBase:
    for use in uses:
        if use.role is ColumnRole.TIME:
            use.ignore()
    rate_hz = options.rate_hz or source.rate_hz
    if rate_hz is None:
        _refuse_unreadable_times(source, uses)
        problem = Problem(
            line=source.heading_line or source.head_lines[0],
            message="Nothing in the file says when the samples were taken.",
            fix="Give the sample rate (--rate), or a time column (--column time=NAME:UNIT).",
        )
        raise NoTimeBaseError([problem])
    if not 1e-5 <= rate_hz <= 1e9:
        raise refusal(f"Its rate of {rate_hz:g} Hz is not possible.", "Give the rate (--rate).")
    if source.rate_hz not in (None, rate_hz):
        source.warnings.append(f"The rate given replaces the file's own {source.rate_hz:g} Hz.")
    description = f"{rate_hz:.9g} Hz, " + ("as given" if options.rate_hz else "as the file says")
    # A count of samples shows where rows are missing, which a rate alone would close up.
    for use in uses:
        words = set(words_of(use.column.name))
        if words and words <= _COUNTERS and use.spelling.is_numeric and not use.choice:
            mark = mark_of(use)
            reader = TimeReader(ColumnRole.TIME, 1e9 / rate_hz, mark, use.spelling.arrow_type(mark))
            steps = np.abs(np.diff(head_values(use.column, reader, 200))) * rate_hz / 1e9
            if len(steps) and (not options.rate_hz or abs(np.median(steps) - 1) < 0.1):
                use.role = ColumnRole.TIME
                return TimeBase(f"{use.column} at {description}", Clock({use: reader}))
    return TimeBase(description, rate_hz=rate_hz)
