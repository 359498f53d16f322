# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_backend.analysis import answer
from boardyard_schemas.analysis.datasets import Dataset, Reading, RunRecord
from boardyard_schemas.analysis.exhibits import Exhibit


class Runs:
    """A dataset in the making."""

    def __init__(self):
        self.runs = []

    def add(self, *values, boot=None, state="passed", unit="s", origin="measured", **factors):
        """A run for each value, which is t's or a mapping of metrics. Returns their ids."""
        first = len(self.runs) + 1
        for run, value in enumerate(values, first):
            named = value if isinstance(value, dict) else {"t": value}
            metrics = {name: Reading(v, unit, origin) for name, v in named.items()}
            facts = {"campaign_id": 1, "state": state, "boot": boot, "metrics": metrics}
            self.runs.append(RunRecord(id=run, factors={**factors, "run": run}, **facts))
        return tuple(range(first, len(self.runs) + 1))

    def add_boots(self, boots, first, **factors):
        for boot, values in enumerate(boots, first):
            self.add(*values, boot=boot, **factors)

    def data(self, **more):
        return Dataset(runs=self.runs, **more)

    def ask(self, data=None, **exhibit):
        return answer(Exhibit(**{"metrics": ["t"]} | exhibit), data or self.data())

    def cell(self, **exhibit):
        return self.ask(**exhibit).pivot.cells[0][0]

    def change(self, relation, **exhibit):
        """Of the runs with side="ours", against those with side="base"."""
        baseline = {"where": {"side": "base"}, "relation": relation}
        return self.cell(where={"side": ["ours"]}, baseline=baseline, **exhibit).change


@pytest.fixture(scope="session")
def new_runs():
    return Runs


@pytest.fixture
def runs():
    return Runs()
