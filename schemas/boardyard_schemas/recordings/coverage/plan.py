# SPDX-License-Identifier: Apache-2.0
"""A record campaign in its templates' terms, found by matching the names of parameters."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from boardyard_schemas.campaigns.spec import Params
from boardyard_schemas.recordings.coverage.models import CellRun, CoverageStatus
from boardyard_schemas.recordings.layout import ALL_BITS

Point = Mapping[str, int | str]
"""Values of templates' parameters and properties."""


@dataclass(frozen=True)
class Plan:
    schemas: Mapping[str, Any] = field(default_factory=dict)
    """The JSON Schema of each of the experiment's parameters."""
    given: Params = field(default_factory=dict)
    swept: Collection[str] = ()
    runs: Sequence[tuple[CellRun, Params]] = ()

    def values_of(self, name: str) -> list[Any]:
        """Those that its runs have."""
        found = (self._value(params, name) for _, params in self.runs)
        return list(dict.fromkeys(value for value in found if isinstance(value, int | str)))

    def limits(self, name: str) -> tuple[int, int] | None:
        """The least and the greatest value that the experiment takes, if it has this parameter."""
        schema = self._schema(name)
        if schema.get("type") == "boolean":
            return 0, 1
        if schema.get("type") != "integer":
            return None
        choices = schema.get("enum", ())
        low = schema.get("minimum", schema.get("exclusiveMinimum", -1) + 1)
        high = schema.get("maximum", schema.get("exclusiveMaximum", ALL_BITS + 1) - 1)
        return max(int(min(choices, default=low)), 0), min(
            int(max(choices, default=high)), ALL_BITS
        )

    def statuses(
        self, properties: Point, axes: Sequence[str], points: Sequence[Point]
    ) -> Iterator[CoverageStatus]:
        """Of points that no template covers. Each has a value for every axis."""
        matched = {name: value for name, value in properties.items() if name in self.schemas}
        can_record = bool(axes) and all(map(self.limits, axes))
        runs: dict[tuple[object, ...], CellRun] = {}
        for run, params in self.runs if can_record else ():
            if all(str(self._value(params, name)) == value for name, value in matched.items()):
                key = tuple(self._value(params, name) for name in axes)
                if key not in runs or runs[key].state.ended:
                    runs[key] = run
        for point in points:
            if found := runs.get(tuple(point[name] for name in axes)):
                ended = found.state.ended
                yield CoverageStatus(
                    state="failed" if ended else "recording", run=found, record=None
                )
            else:
                wanted = {**matched, **{name: point[name] for name in axes}}
                cell = self._cell(wanted) if can_record else None
                yield CoverageStatus(state="uncovered", run=None, record=cell)

    def _cell(self, point: Point) -> Params | None:
        cell: Params = {}
        for name, value in point.items():
            limits = self.limits(name)
            number = int(value) if limits and str(value).isdecimal() else None
            if limits and (number is None or not limits[0] <= number <= limits[1]):
                return None
            typed = value if number is None else number
            typed = bool(typed) if self._schema(name).get("type") == "boolean" else typed
            # A number stays, so that whoever records a gap may change it.
            if name in self.swept or type(typed) is int or typed != self._value(self.given, name):
                cell[name] = typed
        return cell

    def _schema(self, name: str) -> Mapping[str, Any]:
        schema = self.schemas.get(name)
        return schema if isinstance(schema, dict) else {}

    def _value(self, params: Params, name: str) -> object:
        value = params.get(name, self._schema(name).get("default"))
        if isinstance(value, bool | float) and value == int(value):
            return int(value)
        return value if isinstance(value, int | str) else None


NO_PLAN = Plan()
