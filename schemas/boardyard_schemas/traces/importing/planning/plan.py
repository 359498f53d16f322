# SPDX-License-Identifier: Apache-2.0
"""All that is decided about a file before its rows are read."""

from collections.abc import Callable
from functools import cache
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.traces.importing.cells.headings import digital_lines, split_unit
from boardyard_schemas.traces.importing.cells.readers import (
    LabelReader,
    LevelsReader,
    NumberReader,
    Reader,
    UnitReader,
)
from boardyard_schemas.traces.importing.errors import NoTimeBaseError
from boardyard_schemas.traces.importing.models import ColumnRole, ImportOptions
from boardyard_schemas.traces.importing.planning import rails as railing
from boardyard_schemas.traces.importing.planning.columns import (
    Use,
    apply_choices,
    recognise_columns,
)
from boardyard_schemas.traces.importing.planning.devices import check_one_device
from boardyard_schemas.traces.importing.planning.rails import CURRENT, POWER, VOLTAGE, Rail
from boardyard_schemas.traces.importing.planning.spelling import decimal_mark, head_values
from boardyard_schemas.traces.importing.planning.time_base import (
    TimeBase,
    find_time_base,
)
from boardyard_schemas.traces.importing.planning.total import find_total
from boardyard_schemas.traces.importing.source import Source
from boardyard_schemas.traces.intake import MAX_VALUE

_T = TypeVar("_T")

MAX_CHANNELS, MAX_DIGITAL_LINES = 64, 32
_COMPARED_ROWS = 500


class Plan:
    """Goes as far as it can, so that a preview can show it. `check` raises what it met."""

    def __init__(self, source: Source, options: ImportOptions) -> None:
        self.source = source
        self.options = options
        self.problems: list[Problem] = []
        self.rails: list[Rail] = []
        self.total_rail: str | None = None
        self.time_base: TimeBase | None = None
        self._lacks_time = False
        self._head_of = cache(self._head_values)
        source.decimal_mark = source.decimal_mark or options.decimal_mark
        self.uses = recognise_columns(source)
        self._attempt(lambda: apply_choices(self.uses, options.columns, source.heading_line))
        if not self.problems:
            self._attempt(self._find_rails)
            self.time_base = self._attempt(
                lambda: find_time_base(source, self.uses, options, self._mark_of)
            )
            clock = self.time_base.clock if self.time_base else None
            self._attempt(lambda: check_one_device(source, self.uses, clock))
        self.digital = self._find_digital()
        """The names of the lines that each column holds."""

    def check(self) -> None:
        if self._lacks_time and len(self.problems) == 1:
            raise NoTimeBaseError(self.problems)
        if self.problems:
            raise BadInputError(self.problems)

    def readers(self) -> dict[int, Reader]:
        clock = self.time_base.clock if self.time_base else None
        readers = {use.column.index: part for use, part in clock.parts.items()} if clock else {}
        for rail in self.rails:
            for use in rail.uses.values():
                readers[use.column.index] = self._reader(use, 1 if use.unit_column else None)
                if use.unit_column:
                    readers[use.unit_column.index] = UnitReader(use.role)
        for use, lines in self.digital.items():
            readers[use.column.index] = LevelsReader(len(lines))
        if clock is None and self.source.separator:
            readers.setdefault(0, LabelReader(self.uses[0].spelling.arrow_type(".")))
        for at, reader in readers.items():
            if isinstance(reader, NumberReader) and not self.source.decimal_mark:
                reader.expects_thousands = not self.uses[at].spelling.is_small
        return readers

    def _attempt(self, step: Callable[[], _T]) -> _T | None:
        try:
            return step()
        except BadInputError as error:
            self._lacks_time |= isinstance(error, NoTimeBaseError)
            self.problems += [problem for problem in error.problems if problem not in self.problems]
            return None

    def _find_rails(self) -> None:
        source, options = self.source, self.options
        railing.ignore_empty_columns(source, self.uses)
        railing.check_units(source, self.uses)
        self.rails = railing.find_rails(source, self.uses, options.voltage_v, self._head_of)
        try:
            if sum(len(rail.uses) + bool(rail.voltage_v) for rail in self.rails) > MAX_CHANNELS:
                message = f"It has more than the limit of {MAX_CHANNELS} columns of readings."
                raise refusal(message, "Ignore some (--column ignore=NAME).", source.heading_line)
            total = find_total(source, self.rails, options.total_rail, self._head_of)
        finally:
            railing.name_rails(self.rails)
        self.total_rail = total.name if total else None
        for rail in self.rails:
            self._compare_powers(rail)

    def _compare_powers(self, rail: Rail) -> None:
        for use in rail.uses.values():
            self._mark_of(use)
        if len(rail.uses) == 3:
            amperes, volts, watts = (self._head_of(rail.uses[r]) for r in (CURRENT, VOLTAGE, POWER))
            known = np.isfinite(amperes * volts + watts)
            own, product = watts[known].sum(), (amperes * volts)[known].sum()
            if product and abs(own / product - 1) > 0.1 and abs(product) > 0.01 * known.sum():
                self.source.warnings.append(
                    f"{rail.uses[POWER].column} is used, but it is {own / product:.3g} times "
                    "current times voltage. Check the units."
                )

    def _find_digital(self) -> dict[Use, list[str]]:
        found, taken = {}, set[str]()
        for use in self.uses:
            if use.role is ColumnRole.DIGITAL:
                lines = digital_lines(use.column.name)
                if taken.isdisjoint(lines) and len(taken) + len(lines) <= MAX_DIGITAL_LINES:
                    found[use] = lines
                    taken.update(lines)
                else:
                    use.ignore()
        return found

    def _mark_of(self, use: Use) -> str:
        return decimal_mark(use.spelling, [other.spelling for other in self.uses], self.source)

    def _reader(self, use: Use, size: float | None = None) -> NumberReader:
        assert use.unit is not None
        spelling, mark = use.spelling, self._mark_of(use)
        if size is None and (not spelling.unit_in_cells or use.choice or _heads_a_unit(use)):
            size = use.unit.size
        return NumberReader(use.role, size, mark, spelling.arrow_type(mark))

    def _head_values(self, use: Use) -> NDArray[np.float64]:
        values = head_values(use.column, self._reader(use), _COMPARED_ROWS)
        return np.where(np.abs(values) < MAX_VALUE, values, np.nan)


def _heads_a_unit(use: Use) -> bool:
    return split_unit(use.column.name)[1] is not None
