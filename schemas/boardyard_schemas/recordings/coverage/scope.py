# SPDX-License-Identifier: Apache-2.0
"""What one template says of the requests that it serves."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING

from boardyard_schemas.recordings.coverage.models import TemplateLink
from boardyard_schemas.recordings.coverage.ranges import Region, region_of
from boardyard_schemas.recordings.expressions import Expression, evaluate, spell, variables_of

if TYPE_CHECKING:
    from boardyard_schemas.recordings.reader import Recording

_GROUPED_BY = ("medium", "device")
_COUNTED_BY = {"sector": "blocks_in_all"}
"""For a parameter, the property that says how many values it could have."""


@dataclass(frozen=True)
class Scope:
    link: TemplateLink
    is_signed: bool
    properties: Mapping[str, str]
    recorded: Mapping[str, int]
    """Its parameters, with the values that they had."""
    constraints: tuple[Expression, ...]
    region: Region | None

    @classmethod
    def of(cls, recording: Recording, link: TemplateLink) -> Scope:
        text, sections = recording.text, recording.sections
        pairs = reversed(sections["properties"].tolist())  # so that a key's first value stays
        variables = sections["variables"].tolist()
        recorded = {text(name): value for name, event, value in variables if not event}
        constraints = tuple(
            recording.expression(ref) for ref, _ in sections["constraints"].tolist()
        )
        return cls(
            link=link,
            is_signed=recording.is_signed,
            properties={text(key): text(value) for key, value in pairs},
            recorded=recorded,
            constraints=constraints,
            region=region_of(recorded, constraints),
        )

    @property
    def group(self) -> tuple[str | None, str]:
        known = ((key, self.properties[key]) for key in _GROUPED_BY if key in self.properties)
        return next(known, (None, ""))

    @property
    def is_reset(self) -> bool:
        return self.properties.get("role") == "reset"

    def count_of(self, parameter: str) -> int | None:
        count = self.properties.get(_COUNTED_BY[parameter], "") if parameter in _COUNTED_BY else ""
        return (int(count) or None) if count.isdecimal() else None

    def unmet(self, request: Mapping[str, int]) -> list[str]:
        """The constraints that the request breaks, judged as a replayer would."""
        return [_as_asked(each) for each in self.constraints if not self._holds(each, request)]

    def _holds(self, constraint: Expression, request: Mapping[str, int]) -> bool:
        variables = variables_of(constraint)
        if any(variable.name not in self.recorded for variable in variables):
            return False  # a result is not known when a template is chosen
        return bool(evaluate(constraint, {each: request[each.name] for each in variables}))


def _as_asked(constraint: Expression) -> str:
    """In decimal, as requests are written, unless it is about bits."""
    if any(symbol in constraint for symbol in "&|^~"):
        return spell(constraint)
    return re.sub(r"\b0x[0-9a-f]+\b", lambda number: str(int(number[0], 16)), spell(constraint))
