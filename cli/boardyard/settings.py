# SPDX-License-Identifier: Apache-2.0
"""Reads a part's settings from the environment, and says which variable is wrong."""

from typing import TypeVar

from pydantic import ValidationError
from pydantic_settings import BaseSettings

from boardyard_schemas.problems import BadInputError, problems_of

_S = TypeVar("_S", bound=BaseSettings)


def from_environment(settings: type[_S]) -> _S:
    try:
        return settings()
    except ValidationError as error:
        problems = [
            problem.model_copy(update={"path": (f"BOARDYARD_{problem.field.upper()}",)})
            for problem in problems_of(error, settings)
        ]
        raise BadInputError(problems, "the environment") from error
