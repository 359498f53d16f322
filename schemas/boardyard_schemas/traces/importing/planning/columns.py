# SPDX-License-Identifier: Apache-2.0
"""Gives each column a role, from its heading and cells, or from the user's word."""

from collections.abc import Sequence
from dataclasses import dataclass

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import suggest
from boardyard_schemas.traces.importing.cells import headings
from boardyard_schemas.traces.importing.cells.headings import Meaning, words_of
from boardyard_schemas.traces.importing.cells.units import Unit, find_unit, symbols
from boardyard_schemas.traces.importing.models import ColumnChoice, ColumnPreview, ColumnRole
from boardyard_schemas.traces.importing.planning.spelling import Spelling
from boardyard_schemas.traces.importing.source import Column, Source

READINGS = (ColumnRole.CURRENT, ColumnRole.VOLTAGE, ColumnRole.POWER)


@dataclass(eq=False)
class Use:
    """What is made of one column. Planning goes on to settle its role and its rail."""

    spelling: Spelling
    role: ColumnRole
    unit: Unit | None
    rail: str
    unit_column: Column | None = None
    """The column that gives the unit, row by row."""
    choice: ColumnChoice | None = None

    @property
    def column(self) -> Column:
        return self.spelling.column

    def ignore(self) -> None:
        self.role = ColumnRole.IGNORE

    def preview(self) -> ColumnPreview:
        has_unit = self.role is ColumnRole.TIME or self.role in READINGS
        return ColumnPreview(
            number=self.column.index + 1,
            name=self.column.name,
            role=self.role,
            unit=self.unit.symbol if self.unit and has_unit else None,
            rail=self.rail or None if self.role in READINGS else None,
            chosen=self.choice is not None,
        )


def recognise_columns(source: Source) -> list[Use]:
    spellings = [Spelling(column) for column in source.columns]
    unit_columns = _find_unit_columns(spellings)
    uses = [_recognise(spelling, unit_columns.get(spelling)) for spelling in spellings]
    lettered = {tuple(words_of(use.column.name)) for use in uses}
    for use in uses:
        *stem, last = words_of(use.column.name) or [""]
        if last == "a" and (*stem, "b") in lettered and use.column.name[-1] not in ")]":
            # Beside "Current B", "Current A" names a channel and not a unit.
            use.role, use.unit, use.rail = _named(use.column.name), None, "A"
    return uses


def _named(heading: str) -> ColumnRole:
    return headings.named_role(heading) or ColumnRole.IGNORE


def _find_unit_columns(spellings: list[Spelling]) -> dict[Spelling, Spelling]:
    """For a column of numbers, the one beside it that names their unit."""
    found = {}
    for at, units in enumerate(spellings):
        if units.filled and {"unit", "units", "einheit"} & set(words_of(units.column.name)):
            beside = [
                s for s in spellings[max(at - 1, 0) : at + 2] if s.is_numeric and s not in found
            ]
            plain = [s for s in beside if not headings.rail_name(s.column.name)]
            owners = plain or [s for s in beside if s.column.index < at]
            if owners and find_unit(units.filled[0]):
                found[owners[0]] = units
    return found


def _recognise(spelling: Spelling, units: Spelling | None) -> Use:
    column, unit, unit_column = spelling.column, spelling.unit_in_cells, None
    if unit and _is_setting(spelling, unit):
        return Use(spelling, *headings.IGNORED)
    if units and not unit:
        unit, unit_column = find_unit(units.filled[0]), units.column
    meaning = column.known or headings.read_heading(column.name, unit)
    if spelling.stamps:
        meaning = Meaning(ColumnRole.TIME)
    elif meaning.role is ColumnRole.DIGITAL:
        if not all(set(cell.lower()) <= set("01x-.truefalse") for cell in spelling.filled):
            meaning = headings.IGNORED
    elif not spelling.is_numeric and (meaning.unit is None or meaning.role is ColumnRole.TIME):
        meaning = headings.IGNORED
    return Use(spelling, *meaning, unit_column)


def _is_setting(spelling: Spelling, unit: Unit) -> bool:
    """Such as `2W` under `Sense`, which is two wires, or `10V` for a range."""
    is_round = all(digits.isdigit() and len(digits) <= 2 for digits, _ in spelling.numbers)
    is_round &= len(set(spelling.filled)) <= 2
    return is_round and headings.read_heading(spelling.column.name).role is not unit.role


def apply_choices(uses: Sequence[Use], choices: Sequence[ColumnChoice], line: int | None) -> None:
    for choice in choices:
        use = _find(uses, choice.column, line)
        if use.unit is None and words_of(str(choice.column)) != words_of(use.column.name):
            use.unit = headings.split_unit(str(choice.column))[1]
        if choice.unit and (choice.role is ColumnRole.TIME or choice.role in READINGS):
            use.unit, use.unit_column = find_unit(choice.unit), None
            if use.unit is None or use.unit.role is not choice.role:
                fix = f"Use one of: {', '.join(symbols(choice.role))}."
                raise refusal(f"{choice.unit!r} is not a unit of {choice.role}.", fix)
        elif use.unit and use.unit.role is not choice.role:
            use.unit, use.unit_column = None, None
        if choice.rail:
            use.rail = choice.rail
        elif use.role not in READINGS:
            alone = sum(other.role is choice.role for other in choices) == 1
            use.rail = "" if alone else headings.rail_name(headings.split_unit(use.column.name)[0])
        use.role, use.choice = choice.role, choice


def _find(uses: Sequence[Use], wanted: int | str, line: int | None) -> Use:
    """A name may be given in any case, without its unit, or with one that the heading lacks."""
    if isinstance(wanted, int):
        if wanted > len(uses):
            raise refusal(f"There is no column {wanted}.", f"Count from 1 to {len(uses)}.", line)
        return uses[wanted - 1]
    tests = (
        lambda name: name == wanted,
        lambda name: words_of(name) == words_of(wanted),
        lambda name: words_of(headings.split_unit(name)[0]) == words_of(wanted),
        lambda name: words_of(name) == words_of(headings.split_unit(wanted)[0]),
    )
    for test in tests:
        found = [use for use in uses if test(use.column.name)]
        if len(found) > 1:
            listed = " or ".join(str(use.column.index + 1) for use in found)
            raise refusal(f"Several columns are named {wanted!r}.", f"Give {listed}.", line)
        if found:
            return found[0]
    names = [use.column.name for use in uses]
    raise refusal(f"No column is named {wanted!r}.", suggest(wanted, names), line)


def flag(role: ColumnRole, use: Use, unit: str | None = None) -> str:
    """The option that would say so on the command line."""
    return f"--column {role}={use.column.index + 1}" + (f":{unit}" if unit else "")
