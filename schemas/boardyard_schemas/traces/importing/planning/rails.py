# SPDX-License-Identifier: Apache-2.0
"""Sorts the columns of readings into rails."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.traces.importing.cells.headings import named_role, words_of
from boardyard_schemas.traces.importing.cells.numbers import is_missing
from boardyard_schemas.traces.importing.cells.units import symbols
from boardyard_schemas.traces.importing.models import ColumnRole
from boardyard_schemas.traces.importing.planning.columns import READINGS, Use, flag
from boardyard_schemas.traces.importing.source import HEAD_ROWS, Source

CURRENT, VOLTAGE, POWER = READINGS
UNNAMED = "main"
_SMOOTHED = frozenset(["avg", "average", "mean", "filtered", "smoothed", "rolling"])

HeadOf = Callable[[Use], NDArray[np.float64]]
"""Gives a column's first readings, in amperes, volts or watts."""


@dataclass(eq=False)
class Rail:
    name: str
    """Empty until planning ends, if no heading names it."""
    uses: dict[ColumnRole, Use] = field(default_factory=dict)
    voltage_v: float | None = None
    """The user's, for want of a column."""

    @property
    def has_power(self) -> bool:
        return POWER in self.uses or VOLTAGE in self.uses or self.voltage_v is not None


def ignore_empty_columns(source: Source, uses: Sequence[Use]) -> None:
    if len(source.head_lines) == HEAD_ROWS:
        return  # they may fill up later
    for use in uses:
        if use.role in READINGS and not use.choice and all(map(is_missing, use.column.cells)):
            use.ignore()
            source.warnings.append(f"{use.column} is empty, so it is left out.")


def check_units(source: Source, uses: Sequence[Use]) -> None:
    readings = [use for use in uses if use.role in READINGS]
    has_load = any(use.unit and use.role is not VOLTAGE for use in readings)
    rails = {use.rail.casefold() for use in readings if use.unit}
    unitless = []
    for use in readings:
        if (
            use.unit is None
            and use.rail
            and use.rail.casefold() not in rails
            and has_load
            and not use.choice
        ):
            use.ignore()
            source.warnings.append(f"{use.column} has no unit, so it is left out.")
        elif use.unit is None:
            unitless.append(use)
    if unitless:
        names = ", ".join(str(use.column) for use in unitless)
        flags = " ".join(flag(use.role, use, symbols(use.role)[1]) for use in unitless)
        message = f"{names} {'has' if len(unitless) == 1 else 'have'} no unit."
        fix = f"Give each column's unit (such as {flags}), or ignore it."
        raise refusal(message, fix, source.heading_line)
    if not any(use.role in (CURRENT, POWER) for use in uses):
        raise _no_readings(source, uses)


def _no_readings(source: Source, uses: Sequence[Use]) -> BadInputError:
    names = ", ".join(str(use.column) for use in uses[:12]) + (", ..." if len(uses) > 12 else "")
    problem = Problem(
        line=source.heading_line or next(iter(source.head_lines), None),
        message=f"None of its columns is known to be a current or a power: {names}.",
        fix="Say which is, and its unit (such as --column current=2:mA).",
    )
    return BadInputError([problem])


def find_rails(
    source: Source, uses: Sequence[Use], voltage_v: float | None, head_of: HeadOf
) -> list[Rail]:
    rails: dict[str, Rail] = {}
    for use in sorted(uses, key=lambda use: use.choice is None):
        if use.role in READINGS:
            rail = rails.setdefault(use.rail.casefold(), Rail(use.rail))
            _add(source, rail, use, head_of)
    found = sorted(rails.values(), key=lambda rail: min(u.column.index for u in rail.uses.values()))
    loaded = _join_unnamed([rail for rail in found if rail.uses.keys() - {VOLTAGE}])
    spare = [rail.uses[VOLTAGE] for rail in found if rail.uses.keys() == {VOLTAGE}]
    if len(loaded) == 1 and VOLTAGE not in loaded[0].uses and spare:
        _pair_voltage(source, loaded[0], spare, voltage_v)
    for use in spare:
        if not any(use in rail.uses.values() for rail in loaded):
            use.ignore()
    _supply(source, loaded, voltage_v)
    return loaded


def _add(source: Source, rail: Rail, use: Use, head_of: HeadOf) -> None:
    first = rail.uses.setdefault(use.role, use)
    if first is use:
        said = named_role(use.column.name)
        if said in READINGS and said is not use.role and not use.choice:
            source.warnings.append(f"By its unit, {use.column} is a {use.role}.")
        return
    is_overruled = first.choice and not use.choice
    if not is_overruled and not use.choice and _is_smoothed(use, first):
        source.warnings.append(f"{use.column} is left out, in favour of {first.column}.")
        use.ignore()
        return
    if not is_overruled and not np.allclose(head_of(first), head_of(use), 0.01, 0, equal_nan=True):
        raise refusal(
            f"{first.column} and {use.column} are both the {use.role} of one rail, and differ.",
            f"Ignore one ({flag(ColumnRole.IGNORE, use)}), or name its rail "
            f"({flag(use.role, use)}@RAIL).",
            source.heading_line,
        )
    use.ignore()
    if not is_overruled:
        source.warnings.append(f"{use.column} is left out, as it repeats {first.column}.")


def _is_smoothed(use: Use, plain: Use) -> bool:
    """As `avg_power_w` is, beside `power_w`."""
    words, plain_words = (set(words_of(each.column.name)) for each in (use, plain))
    return plain_words < words and words - plain_words <= _SMOOTHED


def _join_unnamed(loaded: list[Rail]) -> list[Rail]:
    """`Main current` and `Power` are of one rail."""
    if len(loaded) == 2 and not all(rail.name for rail in loaded):
        first, second = loaded
        if first.uses.keys().isdisjoint(second.uses):
            return [Rail(first.name or second.name, first.uses | second.uses)]
    return loaded


def _pair_voltage(source: Source, rail: Rail, spare: list[Use], voltage_v: float | None) -> None:
    chosen = [use for use in spare if use.choice]
    usual = [use for use in spare if set(words_of(use.rail)) <= {"bus", "vbus", "supply"}]
    candidates = chosen or usual or ([] if voltage_v or POWER in rail.uses else spare)
    if len(candidates) > 1 and POWER not in rail.uses:
        flags = " or ".join(flag(VOLTAGE, use) for use in candidates)
        message = f"Several voltages could go with {rail.uses[CURRENT].column}."
        raise refusal(message, f"Say which does ({flags}).", source.heading_line)
    if len(candidates) == 1:
        rail.uses[VOLTAGE] = candidates[0]
        if not chosen and not usual:
            source.warnings.append(
                f"{rail.uses[CURRENT].column} and {candidates[0].column} are taken as one rail."
            )


def _supply(source: Source, rails: Sequence[Rail], voltage_v: float | None) -> None:
    lacking = [rail for rail in rails if not rail.has_power]
    for rail in lacking:
        rail.voltage_v = voltage_v
        if voltage_v is None:
            source.warnings.append(
                f"{rail.uses[CURRENT].column} has no voltage, so it has no power or energy. "
                "Give the supply's voltage (--voltage)."
            )
    if voltage_v is not None and not lacking:
        source.warnings.append(
            "The voltage given is not used, as the file has its own voltage or power. "
            "To use it, ignore those columns (--column ignore=NAME)."
        )


def name_rails(rails: Sequence[Rail]) -> None:
    taken = {rail.name for rail in rails}
    for rail in rails:
        rail.name = rail.name or next(
            n for n in (UNNAMED, "unnamed", "unnamed rail") if n not in taken
        )
        for use in rail.uses.values():
            use.rail = rail.name
