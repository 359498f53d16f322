# SPDX-License-Identifier: Apache-2.0
import pytest
from e2e.harness.streambox import pipeline

from boardyard_schemas.problems import BadInputError, validated
from boardyard_workers.experiments.streambox.params import StreamBoxParams
from boardyard_workers.experiments.streambox.plan import plan_of

FILE = f"sha256:{'0' * 64}/events.csv"


def ops(*names):
    return {"pipeline": [{"op": name} for name in names]}


@pytest.mark.parametrize(
    ("params", "said"),
    [
        (ops("top_k_per_key"), "pipeline[0]: top_k_per_key needs k. Add it."),
        ({"pipeline": [{"op": "distinct", "k": 2}]}, "distinct takes no k"),
        ({"pipeline": [{"op": "filter", "low": 2, "high": 1}]}, "would keep nothing"),
        (ops("sum_by_window", "distinct"), "Operator 2, distinct, cannot follow"),
        (ops("distinct", "sum_by_key"), "cannot follow one that gives keys"),
        (ops("sort_by_key", "union"), "Put it first"),
        (ops("count_by_key", "temp_join"), "needs both streams apart"),
        (ops("drop_subkey"), "finds no subkey"),
        ({"pipeline": [{"op": "group_by_key", "subkey": True}]}, "needs subkeys"),
        ({"benchmark": "join", "csv": FILE}, "Give second_csv"),
        ({"csv": FILE, "second_csv": FILE}, "takes one stream"),
        ({"windows": 41}, "over 40,000,000 events"),
    ],
)
def test_what_cannot_run_is_refused_with_the_reason(params, said):
    with pytest.raises(BadInputError) as raised:
        validated(StreamBoxParams, **params)
    assert said in str(raised.value)


def test_a_filters_bounds_are_in_the_units_of_what_it_is_given():
    band = {"op": "filter", "low": 0.07, "high": 20.555}
    plan = plan_of(pipeline(band, "count_by_key", band), 60_000, decimals=2)
    assert str(plan) == (
        "segment 60000, filter_band 2 7 2055, key_by 0, sort, sum_count, merge 0, counts, "
        "filter_band 2 1 20"
    )
