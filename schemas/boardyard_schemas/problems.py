# SPDX-License-Identifier: Apache-2.0
"""Bad input, described so that a person can mend it: the place, the fault and the fix."""

import difflib
from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails

from boardyard_schemas.base import Model

_M = TypeVar("_M", bound=BaseModel)

FieldPath = tuple[str | int, ...]


class Problem(Model):
    path: FieldPath = ()
    """The keys and list positions that lead to the field at fault."""
    line: int | None = None
    message: str
    fix: str

    @property
    def field(self) -> str:
        steps = (f"[{step}]" if isinstance(step, int) else f".{step}" for step in self.path)
        return "".join(steps).removeprefix(".")

    def describe(self, source: str | None = None) -> str:
        line = f"line {self.line}" if self.line else None
        place = ", ".join(filter(None, [source, line, self.field]))
        return f"{place}: {self.message} {self.fix}".removeprefix(": ")


class BadInputError(Exception):
    """Something a user gave cannot be used. `source` names the file, if there is one."""

    def __init__(self, problems: Sequence[Problem], source: str | None = None) -> None:
        super().__init__("\n".join(problem.describe(source) for problem in problems))
        self.problems = tuple(problems)
        self.source = source

    @classmethod
    def at(
        cls, path: FieldPath, message: str, fix: str, source: str | None = None
    ) -> "BadInputError":
        return cls([Problem(path=path, message=message, fix=fix)], source)


class ApiError(Model):
    """The body of every HTTP error."""

    message: str
    problems: tuple[Problem, ...] = ()
    request_id: str


def suggest(given: str, choices: Iterable[str]) -> str:
    """The fix for a name that is not among the choices."""
    names = sorted(choices)
    folded = {name.casefold(): name for name in names}
    if close := difflib.get_close_matches(given.casefold(), folded, n=1):
        return f"Did you mean '{folded[close[0]]}'?"
    return f"Use one of: {', '.join(names)}." if names else "Remove it."


def validated(model: type[_M], /, **fields: object) -> _M:
    """Raises BadInputError in place of Pydantic's own."""
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        raise BadInputError(problems_of(error, model)) from error


def problems_of(error: ValidationError, model: type[BaseModel]) -> list[Problem]:
    return [explain(details, model) for details in error.errors()]


_FIX_BY_ERROR = {
    "string_type": "Put the value in quotes.",
    "dict_type": "Write it as 'key: value' pairs.",
    "model_type": "Write it as 'key: value' pairs.",
    "list_type": "Write it as a list, such as [a, b].",
    "tuple_type": "Write it as a list, such as [a, b].",
    "too_short": "Give at least one value.",
}


def explain(details: ErrorDetails, model: type[BaseModel] | None = None) -> Problem:
    """One of Pydantic's errors, in a user's words. The model supplies the keys to suggest."""
    path = tuple(step for step in details["loc"] if step != "[key]")
    kind = details["type"]
    if kind == "missing":
        return Problem(path=path, message="This is required.", fix="Add it.")
    if details["input"] is None and path and kind != "extra_forbidden":
        return Problem(path=path, message="This is empty.", fix="Give it a value, or remove it.")
    if kind == "extra_forbidden":
        fix = suggest(str(path[-1]), _keys_at(model, path[:-1]))
        return Problem(path=path, message="There is no such key.", fix=fix)
    if kind == "value_error":
        # Our own validators say "Fault. Fix."
        message, _, fix = str(details["ctx"]["error"]).partition(". ")
        return Problem(path=path, message=message.rstrip(".") + ".", fix=fix or "Correct it.")
    expectation = details["msg"].replace("Input should", "This should", 1)
    if kind in ("model_type", "dict_type"):
        expectation = "This should be a mapping"
    elif kind == "tuple_type":
        expectation = "This should be a list"
    return Problem(
        path=path,
        message=f"{expectation}, but it is {details['input']!r:.60}.",
        fix=_FIX_BY_ERROR.get(kind, "Correct the value."),
    )


def _keys_at(annotation: Any, path: FieldPath) -> list[str]:
    model = _model_within(annotation)
    if model is None:
        return []
    for position, step in enumerate(path):
        # Steps that name no field are list positions or a mapping's keys.
        if field := model.model_fields.get(str(step)):
            return _keys_at(field.annotation, path[position + 1 :])
    return list(model.model_fields)


def _model_within(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_within, get_args(annotation))), None)
