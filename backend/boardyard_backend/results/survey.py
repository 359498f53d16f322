# SPDX-License-Identifier: Apache-2.0
"""What some runs offer to be asked: their factors and metrics, and a first table."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import prod

from pydantic import JsonValue

from boardyard_backend.analysis.factors import in_order, text_of
from boardyard_schemas.analysis.datasets import RUN_FACTS, Dataset
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.requests import (
    MAX_VALUES_LISTED,
    FactorSurvey,
    MetricSurvey,
    Survey,
)
from boardyard_schemas.base import Origin

_MOST_SUGGESTED = {"rows": 200, "columns": 30}
_MOST_METRICS = 12


def survey(data: Dataset) -> Survey:
    metrics, factors = _metrics(data), _factors(data)
    origins = [origin for origin in Origin if any(origin in each.origins for each in metrics)]
    units = sorted({unit for each in metrics for unit in each.units})
    of_values = [_listing("origin", origins, data), _listing("unit", units, data)]
    return Survey(
        runs=len(data.runs),
        passed=sum(run.state == "passed" for run in data.runs),
        factors=(*factors, *of_values),
        metrics=metrics,
        suggested=_suggested(factors, metrics) if metrics else None,
    )


def _factors(data: Dataset) -> list[FactorSurvey]:
    """Swept parameters first, then the other parameters, then facts."""
    present = dict.fromkeys(name for run in data.runs for name in run.factors)
    swept = [name for name in data.order if name in present and name not in RUN_FACTS]
    fixed = sorted(present.keys() - {*swept, *RUN_FACTS})
    found = []
    for name in (*swept, *fixed, *RUN_FACTS):
        # Runs share their long values, so each is turned into text only once.
        distinct = {id(value := run.factors.get(name)): value for run in data.runs}.values()
        values = {text_of(value): value for value in distinct}
        ordered = in_order(values, data.order.get(name, ()))
        found.append(_listing(name, [values[text] for text in ordered], data))
    return found


def _listing(name: str, values: Sequence[JsonValue], data: Dataset) -> FactorSurvey:
    parameter = name not in (*RUN_FACTS, "origin", "unit")
    return FactorSurvey(
        name=name,
        parameter=parameter,
        swept=parameter and bool(data.order.get(name)),
        count=len(values),
        values=tuple(values[:MAX_VALUES_LISTED]),
    )


def _metrics(data: Dataset) -> tuple[MetricSurvey, ...]:
    """In the order in which runs reported them."""
    passed = (run.metrics for run in data.runs if run.state == "passed")
    counts = Counter((name, *reading[1:]) for found in passed for name, reading in found.items())
    kinds = defaultdict(list)
    for (name, unit, origin), count in counts.items():
        kinds[name].append((unit, origin, count))
    return tuple(
        MetricSurvey(
            name=name,
            units=tuple(sorted({unit for unit, _, _ in found})),
            origins=tuple(sorted({origin for _, origin, _ in found})),
            better=data.better.get(name),
            runs=sum(count for _, _, count in found),
        )
        for name, found in kinds.items()
    )


def _suggested(factors: Sequence[FactorSurvey], metrics: Sequence[MetricSurvey]) -> Exhibit:
    """The factor with the most values goes down, and the others across while they fit."""
    varied = [f for f in factors if f.count > 1 and (f.swept or f.name == "campaign")]
    if not varied:
        names = tuple(metric.name for metric in metrics[:_MOST_METRICS])
        return Exhibit(metrics=names, rows=("metric",))
    longest = max(varied, key=lambda factor: factor.count)
    placed: dict[str, list[FactorSurvey]] = {"columns": [], "rows": []}
    for factor in (longest, *(each for each in varied if each is not longest)):
        for side in ("rows",) if factor is longest else placed:
            size = prod(each.count for each in (*placed[side], factor))
            if size <= _MOST_SUGGESTED[side] and len(placed[side]) < 6:
                placed[side].append(factor)
                break
    rows, columns = (tuple(f.name for f in placed[side]) for side in ("rows", "columns"))
    return Exhibit(metrics=(metrics[0].name,), rows=rows, columns=columns)
