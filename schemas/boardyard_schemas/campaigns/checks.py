# SPDX-License-Identifier: Apache-2.0
"""Checks a campaign against the experiment that it names."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from jsonschema import ValidationError
from jsonschema.exceptions import best_match

from boardyard_schemas.campaigns.cell_validator import cell_validator
from boardyard_schemas.campaigns.matrix import cells, params_of
from boardyard_schemas.campaigns.spec import MAX_RUNS, BoardRequest, CampaignSpec, Params
from boardyard_schemas.campaigns.sweep_checks import sweep_problems
from boardyard_schemas.experiments import ExperimentInfo
from boardyard_schemas.problems import BadInputError, FieldPath, Problem, suggest

_FIX_BY_TYPE = {
    "string": "Put the value in quotes.",
    "array": "Write it as a list, such as [a, b].",
    "object": "Write it as 'key: value' pairs.",
}


def check_campaign(
    spec: CampaignSpec, experiments: Mapping[str, ExperimentInfo]
) -> dict[FieldPath, str]:
    """Raises BadInputError unless every cell suits the experiment.

    Returns the values that stand for files, by their place in the campaign.
    """
    try:
        spec.model_dump_json()
    except ValueError:  # JSON and YAML can spell half of a surrogate pair, but UTF-8 cannot
        message = "Some text holds an escape that is no character, such as \\ud800."
        raise BadInputError.at((), message, "Remove it.") from None
    experiment = experiments.get(spec.experiment)
    if experiment is None:
        message = f"There is no experiment named '{spec.experiment}'."
        raise BadInputError.at(("experiment",), message, suggest(spec.experiment, experiments))
    if spec.most_runs > MAX_RUNS:
        message = f"This makes {spec.most_runs:,} runs, and the limit is {MAX_RUNS:,}."
        raise BadInputError.at(("matrix",), message, "Split the campaign.")
    files: dict[FieldPath, str] = {}
    problems = [*_role_problems(spec, experiment), *sweep_problems(spec)]
    for cell, error in _schema_errors(spec, experiment):
        if error.validator == "format":
            places = _places(spec, cell, tuple(error.absolute_path))
            files |= dict.fromkeys(places, str(error.instance))
        else:
            problems += [
                problem.model_copy(update={"path": place})
                for problem in _explain(error)
                for place in _places(spec, cell, problem.path)
            ]
    if problems:
        raise BadInputError(list(dict.fromkeys(problems)))
    return files


def requests_by_role(spec: CampaignSpec, experiment: ExperimentInfo) -> dict[str, BoardRequest]:
    return {role: spec.board or spec.boards.get(role, BoardRequest()) for role in experiment.roles}


def _role_problems(spec: CampaignSpec, experiment: ExperimentInfo) -> Iterator[Problem]:
    if spec.board and len(experiment.roles) != 1:
        roles = ", ".join(experiment.roles)
        yield Problem(
            path=("board",),
            message=f"This experiment takes {len(experiment.roles)} boards.",
            fix=f"Use 'boards', with the roles {roles}." if roles else "Remove it.",
        )
    for role in spec.boards.keys() - experiment.roles.keys():
        message = "The experiment has no such role."
        yield Problem(path=("boards", role), message=message, fix=suggest(role, experiment.roles))


def _schema_errors(
    spec: CampaignSpec, experiment: ExperimentInfo
) -> Iterator[tuple[Params, ValidationError]]:
    validator = cell_validator(experiment.params_schema)
    for cell in cells(spec):
        for error in validator.iter_errors(params_of(spec, cell)):
            yield from ((cell, cause) for cause in _causes(error))


def _causes(error: ValidationError) -> list[ValidationError]:
    """For a union, the errors of the branch that the value was meant for."""
    if not error.context:
        return [error]
    branches: dict[Any, list[ValidationError]] = {}
    for cause in error.context:
        branches.setdefault(cause.relative_schema_path[0], []).append(cause)
    for causes in branches.values():
        if not any(cause.validator == "type" and not cause.relative_path for cause in causes):
            return [leaf for cause in causes for leaf in _causes(cause)]
    return [best_match(error.context)]


def _explain(error: ValidationError) -> Iterator[Problem]:
    path = tuple(error.absolute_path)
    schema: Any = error.schema
    given: Any = error.instance
    if error.validator == "required":
        for key in schema["required"]:
            if key not in given:
                yield Problem(path=(*path, key), message="This is required.", fix="Add it.")
    elif error.validator == "additionalProperties":
        known, patterns = schema.get("properties", {}), schema.get("patternProperties", {})
        for key in given:
            if key not in known and not any(re.search(pattern, key) for pattern in patterns):
                fix = f"Match {' or '.join(patterns)}." if patterns else suggest(key, known)
                yield Problem(path=(*path, key), message="There is no such parameter.", fix=fix)
    else:
        fix = "Correct the value."
        if error.validator == "enum":
            fix = suggest(str(given), map(str, schema["enum"]))
        elif error.validator == "type":
            fix = _FIX_BY_TYPE.get(str(schema["type"]), fix)
        yield Problem(path=path, message=f"{error.message:.200}.", fix=fix)


def _places(spec: CampaignSpec, cell: Params, path: FieldPath) -> list[FieldPath]:
    """Where the campaign gives the parameter at `path`: in its sweep, or else in its params."""
    for key, value in reversed(cell.items()):
        steps = tuple(key.split("."))
        if path[: len(steps)] == steps:
            return [(*place, *path[len(steps) :]) for place in _listings(spec, key, value)]
        if path and steps[: len(path)] == path:
            return [place[:-1] for place in _listings(spec, key, value)]
    return [("params", *path)]


def _listings(spec: CampaignSpec, key: str, value: object) -> Iterator[FieldPath]:
    for place, matrix in spec.matrices:
        for position, listed in enumerate(matrix.get(key, ())):
            if listed is value:
                yield (*place, key, position)
