# SPDX-License-Identifier: Apache-2.0
"""For the inventory's validators, so that each fault keeps its field and its line."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

from pydantic import ValidationError

from boardyard_schemas.base import Model
from boardyard_schemas.problems import Problem, problems_of, suggest

_M = TypeVar("_M", bound=Model)


def parse_variant(
    given: dict[str, object], key: str, models: Mapping[str, type[_M]], noun: str
) -> _M:
    """By the model that `key` names. Pydantic's unions would put that name in a fault's path."""
    name = str(given[key])
    if (model := models.get(name)) is None:
        message = f"There is no such {noun}."
        raise refusal([Problem(path=(key,), message=message, fix=suggest(name, models))])
    try:
        return model.model_validate(given)
    except ValidationError as error:
        raise refusal(problems_of(error, model)) from error


def refusal(problems: Iterable[Problem]) -> ValidationError:
    """Raised from a validator, it puts each problem at its own field, and so on its own line."""
    return ValidationError.from_exception_data(
        "inventory",
        [
            {
                "type": "value_error",
                "loc": problem.path,
                "input": "",
                "ctx": {"error": f"{problem.message} {problem.fix}".strip()},
            }
            for problem in problems
        ],
    )
