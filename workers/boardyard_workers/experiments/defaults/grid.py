# SPDX-License-Identifier: Apache-2.0
"""A campaign's cells, and the ways to lay their factors out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Self

from pydantic import JsonValue

from boardyard_schemas.analysis.datasets import parameter_factors
from boardyard_schemas.campaigns.matrix import identity
from boardyard_schemas.runs import Run

METRIC = "metric"
_LEAST_FILL = 0.6
_LEAST_LINE_POINTS = 3

Factors = tuple[str, ...]


@dataclass(frozen=True)
class Grid:
    values: dict[str, list[JsonValue]]
    """For each factor that varies, its value in each cell."""

    @classmethod
    def of(cls, runs: Iterable[Run]) -> Self:
        one_of_each = {identity(run.cell): run for run in runs}.values()
        swept = {name: None for run in one_of_each for name in parameter_factors(run.cell)}
        cells = [parameter_factors(run.params) for run in one_of_each]
        values = {name: [cell.get(name) for cell in cells] for name in swept}
        return cls({name: v for name, v in values.items() if len(set(map(identity, v))) > 1})

    @property
    def factors(self) -> Factors:
        return tuple(self.values)

    def crossed_with(self, metrics: Sequence[str]) -> "Grid":
        if len(metrics) == 1:
            return self
        cells = len(next(iter(self.values.values()), [None]))
        values = {name: column * len(metrics) for name, column in self.values.items()}
        return Grid(values | {METRIC: [metric for metric in metrics for _ in range(cells)]})

    def without_twins(self) -> "Grid":
        """Of factors that only ever change together, one tells the cells apart."""
        kept: dict[str, list[JsonValue]] = {}
        for name, column in self.values.items():
            alone = self.count([name])
            if not any(alone == self.count([other]) == self.count([name, other]) for other in kept):
                kept[name] = column
        return Grid(kept)

    def count(self, factors: Sequence[str]) -> int:
        """How many rows or columns these make."""
        columns = (map(identity, self.values[name]) for name in factors)
        return len(set(zip(*columns, strict=True))) or 1

    def others(self, *factors: str) -> Factors:
        return tuple(name for name in self.values if name not in factors)

    def crossing(self) -> list[str]:
        """The factors that make a well-filled pivot against all the others."""
        cells = self.count(self.factors)
        return [
            name
            for name in self.values
            if cells >= _LEAST_FILL * self.count([name]) * self.count(self.others(name))
        ]

    def scale(self, factor: str) -> list[float]:
        """Its values in order, if they are numbers and enough for a line."""
        values = self.values[factor]
        numbers = [v for v in values if isinstance(v, int | float) and not isinstance(v, bool)]
        if len(numbers) < len(values) or len(set(numbers)) < _LEAST_LINE_POINTS:
            return []
        return sorted(set(numbers))
