# SPDX-License-Identifier: Apache-2.0
"""One figure from a metric of many runs."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from boardyard_schemas.base import Model, Origin
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import Run


def combined(
    runs: Sequence[Run], metric: str, combine: Callable[[Iterable[float]], float]
) -> Quantity | None:
    """None if no run has the metric."""
    found = [run.metrics[metric] for run in runs if metric in run.metrics]
    if not found:
        return None
    value = combine(each.value for each in found)
    return Quantity(value=value, unit=found[0].unit, origin=origin_of(runs, metric))


def origin_of(runs: Iterable[Run], metric: str) -> Origin:
    """Of a metric that some of the runs have. Raises ValueError if they differ in it."""
    origins = {run.metrics[metric].origin for run in runs if metric in run.metrics}
    if len(origins) > 1:
        raise ValueError(f"{metric} has several origins. Hold the campaign to one kind of board.")
    return origins.pop()


@dataclass(frozen=True)
class RunFilter:
    """Runs by their parameters, including those that the campaign left at their defaults."""

    params: type[Model]

    def of(self, run: Run, name: str) -> object:
        return run.params.get(name, self.params.model_fields[name].default)

    def where(self, runs: Sequence[Run], **wanted: object) -> list[Run]:
        return [run for run in runs if all(self.of(run, key) == wanted[key] for key in wanted)]
