# SPDX-License-Identifier: Apache-2.0
"""From keyword arguments, as a person writes them, to an exhibit."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypedDict, TypeVar

import numpy as np
from pydantic import BaseModel, JsonValue, ValidationError

from boardyard_schemas.analysis.exhibits import Direction, Exhibit, Reference, Relation
from boardyard_schemas.analysis.requests import FactorSurvey, Survey
from boardyard_schemas.problems import BadInputError, Problem, problems_of, suggest

_M = TypeVar("_M", bound=BaseModel)

_Value = str | float | bool | None

_PLAINER = {
    "statistic": {
        "message": "There is no such statistic.",
        "fix": "Use mean, median, geomean, or a percentile such as p95.",
    },
    "confidence": {"fix": "Give a share, such as 0.95."},
    "reason": {"message": "This is empty or too long.", "fix": "Say why, in up to 500 characters."},
}


class Options(TypedDict, total=False):
    """docs/reference/python.md describes each."""

    name: str
    title: str
    rows: str | Sequence[str]
    columns: str | Sequence[str]
    where: Mapping[str, _Value | Iterable[JsonValue]]
    statistic: str
    confidence: float
    baseline: Mapping[str, JsonValue] | None
    relation: Relation
    better: Mapping[str, Direction]
    mark_best: bool
    intervals: bool
    decimals: int | None
    labels: Mapping[str, str]
    log_x: bool
    log_y: bool
    references: Sequence[float | Reference]
    observed: str | None
    marker: str | None
    span_s: tuple[float, float] | None
    wide: bool


def checked(model: type[_M], /, **fields: object) -> _M:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise BadInputError(list(map(_plainer, problems_of(error, model)))) from error


def _plainer(problem: Problem) -> Problem:
    return problem.model_copy(update=_PLAINER.get(problem.field, {}))


def exhibit_from(start: Mapping[str, Any], options: Options) -> Exhibit:
    """`start` holds an exhibit's fields, and the options replace some. Rows and columns are one."""
    known = Options.__annotations__
    if unknown := next((key for key in options if key not in known), None):
        raise BadInputError.at((unknown,), "There is no such option.", suggest(unknown, known))
    given: dict[str, Any] = {k: _plain(v) for k, v in options.items() if k != "name"}
    relation = given.pop("relation", None)
    for key in given.keys() & {"rows", "columns", "references"}:
        given[key] = _listed(given[key])
    if isinstance(where := given.get("where"), dict):
        given["where"] = {factor: _listed(values) for factor, values in where.items()}
    if "references" in given:
        lines = given["references"]
        given["references"] = [{"value": r} if isinstance(r, int | float) else r for r in lines]
    if given.get("baseline") is not None:
        given["baseline"] = {"where": given["baseline"]}
    layout: dict[str, Any] = {"rows": (), "columns": ()}
    fields = {**start, **(layout if given.keys() & layout else {}), **given}
    if relation is not None:
        if fields.get("baseline") is None:
            raise BadInputError.at(("relation",), "This needs a baseline.", "Give one.")
        fields["baseline"] = {**dict(fields["baseline"]), "relation": relation}
    return checked(Exhibit, **fields)


def laid_out(exhibit: Exhibit, survey: Survey) -> Exhibit:
    """Places the campaigns and what they sweep, so that no cell pools those unasked."""
    varied = {factor.name: factor for factor in survey.factors if factor.count > 1}
    ways = [name for name in ("campaign", "campaign_id") if name in varied]
    campaigns = sorted(ways, key=lambda name: -varied[name].count)[:1]  # names, if they differ
    compared = exhibit.baseline.where if exhibit.baseline else {}
    wanted = [*campaigns, *(name for name in varied if varied[name].swept), *compared]
    pinned = {"metric", *(factor for factor, values in exhibit.where.items() if len(values) == 1)}
    placed = [name for name in dict.fromkeys(wanted) if name not in pinned]
    across = _across(exhibit, placed, varied)
    down = [name for name in placed if name not in across]
    return checked(Exhibit, **dict(exhibit) | {"rows": down, "columns": across})


def _across(exhibit: Exhibit, placed: list[str], varied: Mapping[str, FactorSurvey]) -> list[str]:
    """Along a figure's x goes the factor with the most values, and across a table the last."""
    if exhibit.kind in ("cdf", "trace"):
        return []
    if exhibit.kind == "table":
        return placed[-1:] if len(exhibit.metrics) == 1 and len(placed) > 1 else []
    return sorted(placed, key=lambda name: -varied[name].count if name in varied else 0)[:1]


def _listed(given: object) -> list[object]:
    return given if isinstance(given, list) else [given]


def _plain(given: object) -> object:
    """In a notebook, values come as NumPy's numbers, ranges and a data frame's columns."""
    if isinstance(given, np.generic):
        return given.item()
    if isinstance(given, Mapping):
        return {key: _plain(value) for key, value in given.items()}
    if isinstance(given, Iterable) and not isinstance(given, str | bytes | BaseModel):
        values = sorted(given, key=str) if isinstance(given, set | frozenset) else given
        return list(map(_plain, values))
    return given
