# SPDX-License-Identifier: Apache-2.0
"""A template's variables and constraints, and what each value depends on."""

from collections import defaultdict
from functools import cache, cached_property
from typing import Any

import numpy as np

from boardyard_schemas.recordings import expressions, layout
from boardyard_schemas.recordings.inspecting.address_space import buffers_of
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.rows import Rows
from boardyard_schemas.recordings.layout import Records
from boardyard_schemas.recordings.models import Constraint, Formula, Template, Variable

FIELDS = {"address": "address", "value": "value", "extent": "size", "constraint": "constraint"}
"""An event's fields that may be expressions, and their roles."""
_MOST_USES = 50
_MOST_DEPENDENCIES = 50


class Dependencies:
    """Expressions and variables go by their refs."""

    def __init__(self, index: EventIndex, rows: Rows) -> None:
        self._index, self._rows, self._recording = index, rows, index.recording
        self.named_in = cache(self._named_in)

    def _named_in(self, expression: int) -> list[int]:
        return [v.ref for v in expressions.variables_of(self._recording.expression(expression))]

    def recorded(self, expression: int) -> int | None:
        terms = self._recording.expression(expression)
        return expressions.evaluate(terms, self._recording.recorded_values)

    def users(self, field: str) -> dict[int, Records]:
        """For each expression in this field, the events that have it there."""
        refs = self._recording.events[field]
        is_expression = (
            self._index.flags & layout.EXPRESSION_FLAGS[field] if field != "constraint" else refs
        )
        events = np.flatnonzero(is_expression)
        events = events[np.argsort(refs[events], kind="stable")]
        different, firsts = np.unique(refs[events], return_index=True)
        return dict(zip(different.tolist(), np.split(events, firsts[1:]), strict=False))

    @cached_property
    def _uses(self) -> dict[int, list[Records]]:
        uses = defaultdict(list)
        for field in FIELDS if len(self._recording.sections["terms"]) else ():
            for expression, events in self.users(field).items():
                for variable in self.named_in(expression):
                    uses[variable].append(events)
        return uses

    def variable(self, ref: int) -> Variable:
        name, event_ref, recorded = self._recording.sections["variables"][ref - 1].tolist()
        users = np.unique(np.concatenate([np.zeros(0, np.intp), *self._uses.get(ref, ())]))
        return Variable(
            name=self._recording.text(name),
            event=event_ref - 1 if event_ref else None,
            recorded=hex(recorded),
            uses=len(users),
            used_by=users[:_MOST_USES].tolist(),
        )

    def formulas(self, index: int) -> list[Formula]:
        record, formulas = self._rows.record(index), []
        for field in FIELDS:
            if expression := record.expression_for(field):
                role: Any = FIELDS[field]
                value = self.recorded(expression)
                formula = Formula(
                    role=role,
                    text=expressions.spell(self._recording.expression(expression)),
                    recorded=None if value is None else hex(value),
                    depends_on=[self.variable(ref) for ref in self._behind(expression)],
                )
                formulas.append(formula)
        return formulas

    def _behind(self, expression: int) -> list[int]:
        """A result depends on where and how much its event read, and not on what it expected."""
        found = list(self.named_in(expression))
        for ref in found:
            event_ref = int(self._recording.sections["variables"]["event"][ref - 1])
            if event_ref and len(found) < _MOST_DEPENDENCIES:
                record = self._rows.record(event_ref - 1)
                for earlier in filter(None, map(record.expression_for, ("address", "extent"))):
                    found += [other for other in self.named_in(earlier) if other not in found]
        return found

    def template(self) -> Template:
        recording = self._recording
        variables = [self.variable(variable.ref) for variable in recording.recorded_values]
        return Template(
            parameters=[variable for variable in variables if variable.event is None],
            results=[variable for variable in variables if variable.event is not None],
            constraints=[
                Constraint(
                    text=expressions.spell(recording.expression(expression)),
                    holds=bool(self.recorded(expression)),
                    depends_on=[recording.variable(ref).name for ref in self.named_in(expression)],
                    source=recording.source(source),
                )
                for expression, source in recording.sections["constraints"].tolist()
            ],
            buffers=buffers_of(recording),
        )
