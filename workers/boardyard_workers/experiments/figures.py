# SPDX-License-Identifier: Apache-2.0
"""One figure from a metric of many runs."""

from collections.abc import Callable, Iterable, Sequence

from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import Run


def combined(
    runs: Sequence[Run], metric: str, combine: Callable[[Iterable[float]], float]
) -> Quantity | None:
    """None if no run has the metric."""
    found = [run.metrics[metric] for run in runs if metric in run.metrics]
    if len({each.origin for each in found}) > 1:
        raise ValueError(f"{metric} has several origins. Hold the campaign to one kind of board.")
    if not found:
        return None
    value = combine(each.value for each in found)
    return Quantity(value=value, unit=found[0].unit, origin=found[0].origin)
