# SPDX-License-Identifier: Apache-2.0
"""Mistakes in a campaign's matrix, cases and exclusions that would silently change what runs."""

from collections.abc import Iterator

from boardyard_schemas.campaigns.matrix import (
    Exclusion,
    cell_label,
    cells,
    combinations,
    identity,
    value_text,
)
from boardyard_schemas.campaigns.spec import CampaignSpec, Matrix, Params
from boardyard_schemas.problems import FieldPath, Problem, suggest

_NOT_SWEPT = "This parameter is not in the matrix or in any case."


def sweep_problems(spec: CampaignSpec) -> list[Problem]:
    """Only the first kind found, since the later ones may follow from it."""
    for check in (_repeated_values, _repeated_cells, _idle_exclusions, _unknown_holds):
        if problems := list(check(spec)):
            return problems
    return []


def _repeated_values(spec: CampaignSpec) -> Iterator[Problem]:
    for place, matrix in spec.matrices:
        for key, values in matrix.items():
            if len(set(map(identity, values))) < len(values):
                fix = "List each value once, and use 'repeats' to run cells again."
                yield Problem(path=(*place, key), message="A value is listed twice.", fix=fix)
            if matrix is not spec.matrix and key in spec.matrix:
                message = "This parameter is in the matrix too."
                yield Problem(path=(*place, key), message=message, fix="Keep it in one of them.")


def _repeated_cells(spec: CampaignSpec) -> Iterator[Problem]:
    seen: set[str] = set()
    for number, case in enumerate(spec.cases):
        made = {identity(cell): cell for cell in combinations(case)}
        if twice := [cell for key, cell in made.items() if key in seen]:
            message = f"An earlier case also makes {cell_label(twice[0]) or 'this empty cell'}."
            yield Problem(path=("cases", number), message=message, fix="Remove it from one.")
        seen.update(made)


def _idle_exclusions(spec: CampaignSpec) -> Iterator[Problem]:
    if not spec.exclude:
        return
    every = cells(spec.model_copy(update={"exclude": []}))
    for number, rule in enumerate(spec.exclude):
        place = ("exclude", number)
        if unknown := list(_unknown_values(spec, rule, place)):
            yield from unknown
        elif not _excludes_any(rule, every):
            yield Problem(path=place, message="No cell has all of these values.", fix="Remove it.")
    if not cells(spec):
        yield Problem(path=("exclude",), message="Every cell is excluded.", fix="Exclude fewer.")


def _excludes_any(rule: Matrix, every: list[Params]) -> bool:
    return any(map(Exclusion(rule).covers, every))


def _unknown_values(spec: CampaignSpec, rule: Matrix, place: FieldPath) -> Iterator[Problem]:
    for key, values in rule.items():
        if key not in spec.swept:
            yield Problem(path=(*place, key), message=_NOT_SWEPT, fix=suggest(key, spec.swept))
            continue
        swept = {identity(v) for _, matrix in spec.matrices for v in matrix.get(key, ())}
        for value in values:
            if identity(value) not in swept:
                message = f"No cell has the value {value_text(value):.60}."
                fix = suggest(identity(value), sorted(swept)[:20])
                yield Problem(path=(*place, key), message=message, fix=fix)


def _unknown_holds(spec: CampaignSpec) -> Iterator[Problem]:
    for number, key in enumerate([] if isinstance(spec.same_board, bool) else spec.same_board):
        if key not in spec.swept:
            fix = suggest(key, spec.swept)
            yield Problem(path=("same_board", number), message=_NOT_SWEPT, fix=fix)
