# SPDX-License-Identifier: Apache-2.0
from types import SimpleNamespace

from boardyard_schemas.campaigns.spec import CampaignSpec
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import RunState
from boardyard_workers.experiments.cell_means import summarize_by_cell


def run(value, origin="measured", state=RunState.PASSED, **cell):
    metrics = {"p": Quantity(value=value, unit="W", origin=origin)}
    return SimpleNamespace(state=state, cell=cell, metrics=metrics)


def means(*runs, **matrix):
    spec = CampaignSpec(name="x", experiment="x", matrix=matrix)
    summary = summarize_by_cell(SimpleNamespace(spec=spec, runs=runs))
    return [(name, figure.value) for name, figure in summary.figures.items()]


def test_only_passed_runs_count():
    assert means(run(1), run(2), run(100, state=RunState.INVALID)) == [("p", 1.5)]


def test_cells_stay_apart_and_in_the_matrixs_order():
    assert means(run(5, n=2), run(1, n=9), run(3, n=9), n=[9, 2]) == [("p[n=9]", 2), ("p[n=2]", 5)]


def test_origins_are_never_averaged_together():
    assert means(run(1), run(3, "modelled")) == [("p[measured,W]", 1), ("p[modelled,W]", 3)]
