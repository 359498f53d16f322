# SPDX-License-Identifier: Apache-2.0
from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from boardyard_schemas.campaigns.matrix import plan_runs
from boardyard_schemas.campaigns.spec import CampaignSpec

values = st.lists(st.integers(), min_size=1, max_size=4, unique=True)


@given(values, values, st.integers(1, 3), st.sampled_from(["sequential", "shuffled"]))
def test_every_cell_is_run_once_for_each_repeat(levels, sizes, repeats, order):
    spec = CampaignSpec(
        name="x",
        experiment="x",
        params={"env": {"KEPT": 1, "LEVEL": "overridden"}},
        matrix={"env.LEVEL": levels, "size": sizes},
        repeats=repeats,
        order=order,
    )
    runs = plan_runs(spec)
    planned = Counter((run.params["env"]["LEVEL"], run.params["size"], run.repeat) for run in runs)
    assert planned == {(a, b, n + 1): 1 for a in levels for b in sizes for n in range(repeats)}
    assert all(run.params["env"]["KEPT"] == 1 for run in runs)
    assert spec.params["env"]["LEVEL"] == "overridden"


def test_the_seed_decides_the_shuffle():
    def order(seed):
        matrix = {"n": list(range(20))}
        spec = CampaignSpec(name="x", experiment="x", matrix=matrix, order="shuffled", seed=seed)
        return [run.cell["n"] for run in plan_runs(spec)]

    assert order(1) == order(1) != order(2)
    assert order(1) != sorted(order(1))
