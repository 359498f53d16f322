# SPDX-License-Identifier: Apache-2.0
"""Finds the rail that includes the others, so that it is never added to them."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import suggest
from boardyard_schemas.traces.importing.cells.headings import words_of
from boardyard_schemas.traces.importing.planning.rails import (
    CURRENT,
    POWER,
    UNNAMED,
    VOLTAGE,
    HeadOf,
    Rail,
)
from boardyard_schemas.traces.importing.source import Source

SUM = "sum"
"""In place of a rail's name, says that none includes another."""

_TOTALS = frozenset(["total", "tot", "sum", "all", "overall", "combined", "gesamt", "summe"])
_INPUTS = frozenset(
    ["in", "vin", "input", "board", "system", "platform", "psys", "wall", "mains", "psu", "battery"]
)
_FEEDS = frozenset(["main", "supply", "usb", "bus", "vbus", "5v", "12v", "soc", "package", "pkg"])
"""Names of a rail that feeds the others on some boards, and stands beside them on others."""
_PACKAGES = frozenset(["package", "pkg"])
_CORES = frozenset(["core", "cores", "cor", "pp0"])
_FIX = (
    f"Name the rail that includes the others (--total-rail NAME), or add all (--total-rail {SUM})."
)


def find_total(
    source: Source, rails: Sequence[Rail], wanted: str | None, head_of: HeadOf
) -> Rail | None:
    if wanted is not None:
        return _named(rails, wanted)
    if len(rails) == 1:
        return None
    if known := [rail for rail in rails if rail.name == source.total_rail]:
        return known[0]
    powers = {rail: _head_power(rail, head_of) for rail in rails}
    total = _by_name(source, powers) or _by_readings(powers)
    if total is not None:
        source.warnings.append(
            f"{_label(total)} is taken as the whole board, so the other rails are not added to it. "
            f"To add them, give --total-rail {SUM}."
        )
        return total
    words = {word for rail in rails for word in words_of(rail.name)}
    if words & _PACKAGES and words & _CORES:
        message = "A package's power includes its cores', so the rails cannot be added."
        raise refusal(
            message, f"Ignore the parts (--column ignore=NAME). Or: {_FIX}", source.heading_line
        )
    if feeds := [rail for rail in rails if _may_feed_the_rest(powers, rail)]:
        message = f"It is unclear whether {_label(feeds[0])} includes the other rails."
        raise refusal(message, _FIX, source.heading_line)
    if all(rail.has_power for rail in rails):
        source.warnings.append(
            f"The whole board is taken as the sum of its {len(rails)} rails. "
            "If one includes the others, name it (--total-rail)."
        )
    return None


def _named(rails: Sequence[Rail], wanted: str) -> Rail | None:
    for rail in rails:
        names = [rail.name or UNNAMED, *(use.column.name for use in rail.uses.values())]
        if wanted.casefold() in map(str.casefold, names):
            return rail
    if wanted.casefold() == SUM:
        return None
    fix = suggest(wanted, [rail.name or UNNAMED for rail in rails])
    raise refusal(f"There is no rail named {wanted!r}.", fix)


def _by_name(source: Source, powers: dict[Rail, NDArray[np.float64]]) -> Rail | None:
    totals = [rail for rail in powers if _TOTALS & set(words_of(rail.name))]
    inputs = [rail for rail in powers if _may_be_input(set(words_of(rail.name)))]
    for named in (totals, inputs):
        # The sensors of the parts are not exact, and may read a little more than the whole.
        whole = [
            rail for rail in named if not _mean(powers[rail]) < 0.85 * _mean(_rest(powers, rail))
        ]
        if len(whole) == 1 and (len(named) == 1 or len(powers) > 2):
            return whole[0]
        if named and (named is totals or whole):
            labels = " or ".join(map(_label, named))
            message = f"It is unclear whether {labels} includes the other rails."
            raise refusal(message, _FIX, source.heading_line)
    return None


def _may_be_input(words: set[str]) -> bool:
    """A Jetson's VIN_SYS_5V0 feeds only its peripherals."""
    return not words or (bool(words & _INPUTS) and not words >= {"vin", "sys"})


def _by_readings(powers: dict[Rail, NDArray[np.float64]]) -> Rail | None:
    """A rail that follows the sum of two or more others, row by row."""
    for rail, power in powers.items():
        is_sum = _mean(np.abs(power - _rest(powers, rail))) < 0.01 * _mean(power)
        if is_sum and _count_parts(powers, rail) > 1:
            return rail
    return None


def _may_feed_the_rest(powers: dict[Rail, NDArray[np.float64]], rail: Rail) -> bool:
    """By its name, and by covering two or more others and following their changes."""
    power, rest = powers[rail], _rest(powers, rail)
    if _FEEDS.isdisjoint(words_of(rail.name)) or _count_parts(powers, rail) < 2:
        return False
    swing, rest_swing = power - _mean(power), rest - _mean(rest)
    follows = _mean(swing * rest_swing) > 0.9 * np.sqrt(_mean(swing**2) * _mean(rest_swing**2))
    return bool(follows and _mean(power) > _mean(rest))


def _count_parts(powers: dict[Rail, NDArray[np.float64]], rail: Rail) -> int:
    return sum(_mean(other) > 0.02 * _mean(powers[rail]) for other in powers.values()) - 1


def _head_power(rail: Rail, head_of: HeadOf) -> NDArray[np.float64]:
    if POWER in rail.uses:
        return head_of(rail.uses[POWER])
    volts = head_of(rail.uses[VOLTAGE]) if VOLTAGE in rail.uses else rail.voltage_v or np.nan
    return head_of(rail.uses[CURRENT]) * volts


def _rest(powers: dict[Rail, NDArray[np.float64]], rail: Rail) -> NDArray[np.float64]:
    return np.asarray(np.sum([p for other, p in powers.items() if other is not rail], axis=0))


def _mean(values: NDArray[np.float64]) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if known.size else np.nan


def _label(rail: Rail) -> str:
    return repr(rail.name) if rail.name else str(next(iter(rail.uses.values())).column)
