# SPDX-License-Identifier: Apache-2.0
"""A JSON Schema validator for the cells of one campaign, which share most of their values."""

from collections.abc import Callable, Iterator
from typing import Any

from jsonschema import Draft202012Validator, FormatChecker, ValidationError
from jsonschema.protocols import Validator
from jsonschema.validators import extend
from referencing import Registry

from boardyard_schemas.experiments import FILE_FORMAT

_Keyword = Callable[[Validator, Any, Any, Any], Iterator[ValidationError]]


def cell_validator(schema: dict[str, Any]) -> Validator:
    """Refuses every file, so that its errors say where each one stands."""
    files = FormatChecker(formats=[])
    files.checks(FILE_FORMAT)(lambda value: not isinstance(value, str))
    keywords = {name: _skipping_what_passed(name) for name in ("properties", "patternProperties")}
    kind: type[Validator] = extend(Draft202012Validator, keywords)  # type: ignore[no-untyped-call]
    # The empty registry keeps a schema's $ref from being fetched.
    return kind(schema, format_checker=files, registry=Registry())


def _skipping_what_passed(keyword: str) -> _Keyword:
    check = Draft202012Validator.VALIDATORS[keyword]
    passed: dict[tuple[int, str, int], object] = {}  # holding a value keeps its id from reuse

    def check_each(
        validator: Validator, rules: Any, instance: Any, schema: Any
    ) -> Iterator[ValidationError]:
        for key, value in instance.items() if isinstance(instance, dict) else ():
            if (mark := (id(rules), key, id(value))) in passed:
                continue
            if errors := list(check(validator, rules, {key: value}, schema)):
                yield from errors
            else:
                passed[mark] = value

    return check_each
