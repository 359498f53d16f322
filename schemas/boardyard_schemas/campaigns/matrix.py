# SPDX-License-Identifier: Apache-2.0
"""From a campaign's matrix to its runs."""

import hashlib
import itertools
import json
import random
from dataclasses import dataclass

from pydantic import JsonValue

from boardyard_schemas.campaigns.spec import CampaignSpec, Matrix, Params, Sweep


@dataclass(frozen=True)
class PlannedRun:
    cell: Params
    params: Params
    repeat: int
    board_group: str | None


class Exclusion:
    def __init__(self, rule: Matrix) -> None:
        self._values = {key: set(map(identity, values)) for key, values in rule.items()}

    def covers(self, cell: Params) -> bool:
        return all(key in cell and identity(cell[key]) in v for key, v in self._values.items())


def identity(value: JsonValue) -> str:
    """Equal for values that mean the same. A browser cannot tell 1.0 from 1."""
    return json.dumps(_plain(value), sort_keys=True, ensure_ascii=False)


def _plain(value: JsonValue) -> JsonValue:
    if isinstance(value, dict):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    return int(value) if isinstance(value, float) and value.is_integer() else value


def combinations(matrix: Matrix) -> list[Params]:
    return [dict(zip(matrix, row, strict=True)) for row in itertools.product(*matrix.values())]


def cells(sweep: Sweep) -> list[Params]:
    """Each case crossed with the matrix, less what is excluded. With neither, one empty cell."""
    exclusions = list(map(Exclusion, sweep.exclude))
    every = (cell for case in sweep.cases or [{}] for cell in combinations(case | sweep.matrix))
    return [cell for cell in every if not any(rule.covers(cell) for rule in exclusions)]


def with_cell(sweep: Sweep, cell: Params) -> Sweep:
    """All of its cells, and this one crossed with the rest of the matrix."""
    moved = {key: values for key, values in sweep.matrix.items() if key in cell}
    rest = {key: values for key, values in sweep.matrix.items() if key not in cell}
    cases, added = [case | moved for case in sweep.cases or [{}]], _case(cell)
    exclude = sweep.exclude
    if any(Exclusion(rule).covers(new) for rule in exclude for new in combinations(added | rest)):
        # No rule can spare one cell, so the others are listed instead.
        cases, added, rest, exclude = list(map(_case, cells(sweep))), added | rest, {}, []
    update = {"matrix": rest, "cases": [*cases, added], "exclude": exclude}
    return Sweep.model_validate(update | {"repeats": sweep.repeats})


def _case(cell: Params) -> Matrix:
    return {key: [value] for key, value in cell.items()}


def board_group(spec: CampaignSpec, cell: Params) -> str | None:
    """The same for cells that must share a board."""
    if not spec.same_board:
        return None
    compared = cell.keys() if spec.same_board is True else spec.same_board
    rest = {key: value for key, value in cell.items() if key not in compared}
    return hashlib.sha256(identity(rest).encode()).hexdigest()[:16]


def params_of(spec: CampaignSpec, cell: Params) -> Params:
    """What the cell does not change is shared with the campaign, not copied."""
    params = dict(spec.params)
    for key, value in cell.items():
        *parents, leaf = key.split(".")
        mapping = params
        for parent in parents:
            child = mapping.get(parent)
            mapping[parent] = child = dict(child) if isinstance(child, dict) else {}
            mapping = child
        mapping[leaf] = value
    return params


def plan_runs(spec: CampaignSpec) -> list[PlannedRun]:
    """The runs in the order they start. Each repeat passes over all cells, unless each cell has
    a boot of its own: then its repeats stay together, and a shuffle moves whole cells.
    """
    filled = [(cell, params_of(spec, cell), board_group(spec, cell)) for cell in cells(spec)]
    repeats = range(1, spec.repeats + 1)
    if spec.reboot == "cell":
        blocks = [[PlannedRun(c, params, n, group) for n in repeats] for c, params, group in filled]
    else:
        blocks = [[PlannedRun(c, params, n, group)] for n in repeats for c, params, group in filled]
    if spec.order == "shuffled":
        random.Random(spec.seed).shuffle(blocks)
    return [run for block in blocks for run in block]


def trial_of(spec: CampaignSpec) -> CampaignSpec:
    """One run of the first cell. Bounds may need other cells, so it has none."""
    one_run = dict(Sweep(matrix=_case(cells(spec)[0]))) | {"same_board": False, "expect": {}}
    return spec.model_copy(update=one_run | {"description": "A trial of the first cell."})


def value_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def cell_label(cell: Params) -> str:
    return ",".join(f"{key}={value_text(value)}" for key, value in cell.items())


def figure_name(metric: str, label: str) -> str:
    """The name of a summary figure that holds for one cell: power_w[level=9]."""
    return f"{metric}[{label}]" if label else metric
