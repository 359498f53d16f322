# SPDX-License-Identifier: Apache-2.0
"""From a campaign's matrix to its runs."""

import copy
import itertools
import json
import random
from dataclasses import dataclass

from pydantic import JsonValue

from boardyard_schemas.campaigns.spec import CampaignSpec, Params


@dataclass(frozen=True)
class PlannedRun:
    cell: Params
    params: Params
    repeat: int


def cells(spec: CampaignSpec) -> list[Params]:
    """Every combination of the matrix's values; one empty cell if there is no matrix."""
    combinations = itertools.product(*spec.matrix.values())
    return [dict(zip(spec.matrix, values, strict=True)) for values in combinations]


def params_of(spec: CampaignSpec, cell: Params) -> Params:
    params = copy.deepcopy(spec.params)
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
    """The runs in the order they start. Unshuffled, each repeat passes over all cells."""
    filled = [(cell, params_of(spec, cell)) for cell in cells(spec)]
    runs = [
        PlannedRun(cell, params, repeat)
        for repeat in range(1, spec.repeats + 1)
        for cell, params in filled
    ]
    if spec.order == "shuffled":
        random.Random(spec.seed).shuffle(runs)
    return runs


def value_text(value: JsonValue) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def cell_label(cell: Params) -> str:
    return ",".join(f"{key}={value_text(value)}" for key, value in cell.items())


def figure_name(metric: str, label: str) -> str:
    """The name of a summary figure that holds for one cell: power_w[level=9]."""
    return f"{metric}[{label}]" if label else metric
