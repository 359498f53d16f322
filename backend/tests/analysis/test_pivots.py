# SPDX-License-Identifier: Apache-2.0
import itertools
import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_backend.analysis.selection import frozen_for
from boardyard_schemas.analysis.datasets import Dataset, Exclusion, parameter_factors
from boardyard_schemas.problems import BadInputError


def texts(found):
    return [[cell.shown.text for cell in row] for row in found.pivot.cells]


def test_a_table_of_192_cells_keeps_the_campaigns_order_and_sorts_numbers(runs):
    order = {"board": ["odroid", "jetson"], "task": ["sst2", "rte", "qnli", "qqp"]}
    order |= {"deadline": [400, 150, 1000], "method": list("hgfedcba")}
    for n, cell in enumerate(itertools.product(*map(sorted, order.values()))):
        runs.add(n - 1, n + 1, **dict(zip(order, cell, strict=True)))
    found = runs.ask(runs.data(order=order), rows=["method"], columns=["board", "task", "deadline"])
    assert [key for (key,) in found.pivot.rows.values] == order["method"]
    assert found.pivot.columns.values[:4] == (
        *(("odroid", "sst2", deadline) for deadline in ("150", "400", "1000")),
        ("odroid", "rte", "150"),
    )
    cells = [cell for row in found.pivot.cells for cell in row]
    assert sorted(cell.estimate.value for cell in cells) == list(range(192))
    assert cells[0].estimate.value == 96 + 3 * 24 + 7
    assert found.method == (
        "Mean of n = 2 runs, with 95% confidence intervals (t). Values are measured."
    )
    assert found.notes == ()


def test_a_filter_orders_renames_and_takes_9_and_its_text_alike(runs):
    for level in (9, "9", 9.0, 1, 5):
        runs.add(float(level), level=level)
    found = runs.ask(rows=["level"], where={"level": ["9", 1, 7]}, labels={"level=9": "best"})
    assert found.pivot.rows.labels == (("best",), ("1",))
    assert [row[0].runs for row in found.pivot.cells] == [(1, 2, 3), (4,)]
    assert "No run here has level = 7." in found.notes


def test_cells_without_runs_that_count_are_missing_and_say_why(runs):
    runs.add(1, 2, a=1, b=1)
    failed = runs.add(5, 5, a=1, b=2, state="invalid")
    runs.add({"other": 3}, a=2, b=1)
    found = runs.ask(rows=["a"], columns=["b"])
    assert texts(found) == [["1.50", "missing"], ["missing", "missing"]]
    cell = found.pivot.cells[0][1]
    assert (cell.estimate.value, cell.origin, cell.left_out) == (None, None, {"invalid": failed})
    assert cell.estimate.why == "No run counts here: 2 invalid."
    assert found.notes == (
        "3 of 4 cells are missing.",
        "Runs left out: 2 invalid and 1 with no value.",
    )


def test_an_excluded_run_counts_nowhere_and_is_listed_even_from_a_hidden_baseline(runs):
    runs.add(4, 4, side="ours")
    *_, outlier = runs.add(2, 2, 900, side="base")
    [elsewhere] = runs.add(1, side="other")
    why = [Exclusion(run=run, reason="hot", by="admin", at=0) for run in (outlier, elsewhere)]
    baseline = {"where": {"side": "base"}}
    found = runs.ask(runs.data(exclusions=why), where={"side": ["ours"]}, baseline=baseline)
    assert found.pivot.cells[0][0].change.value == 2
    assert found.exclusions == (why[0],)


def test_origins_and_units_get_rows_of_their_own_and_are_never_compared(runs):
    runs.add(1, 3, side="ours", origin="measured")
    runs.add(100, 300, side="ours", origin="modelled")
    runs.add(4, 4, side="base", origin="measured")
    runs.add(7, side="base", state="failed")
    found = runs.ask(rows=["side"], baseline={"where": {"side": "base"}})
    assert found.pivot.rows.values == (
        ("base", "measured"),
        ("ours", "measured"),
        ("ours", "modelled"),
    )
    assert [row[0].estimate.value for row in found.pivot.cells] == [4, 2, 200]
    assert [row[0].change.state for row in found.pivot.cells] == ["baseline", "ok", "missing"]
    assert "The baseline is measured in s" in found.pivot.cells[2][0].change.why
    assert runs.cell(where={"origin": ["modelled"]}).estimate.value == 200
    runs.add(2000, side="ours", origin="measured", unit="ms")
    assert runs.ask().pivot.rows.factors == ("origin", "unit")
    with pytest.raises(BadInputError, match="cannot mix origins"):
        runs.ask(kind="number")


def test_a_thousand_runs_of_one_boot_give_no_interval(runs):
    runs.add(*range(1000), boot=1)
    for statistic in ("mean", "median", "p99"):
        found = runs.ask(statistic=statistic)
        cell = found.pivot.cells[0][0]
        assert (cell.estimate.state, cell.estimate.low, cell.boots) == ("single", None, 1)
        assert "n = 1,000 runs of one boot." in found.method


def test_a_long_boot_has_one_vote(runs):
    runs.add_boots([[10] * 98, [20], [30]], 1)
    assert [runs.cell(statistic=s).estimate.value for s in ("mean", "median")] == [20, 20]


@pytest.mark.parametrize(
    ("ours", "base", "relation", "statistic", "state", "text"),
    [
        ([1, 2], [0, 0], "ratio", "mean", "inf", "∞"),
        ([-1, -2], [0, 0], "percent", "mean", "-inf", "-∞"),
        ([0, 0], [0, 0], "ratio", "median", "nan", "NaN"),
        ([1, -2], [1, 2], "difference", "geomean", "nan", "NaN"),
        ([1, 2], [1, -2], "ratio", "geomean", "nan", "NaN"),
        ([1e308, 1.7e308], [-1e308, -1.7e308], "difference", "mean", "inf", "∞"),
        ([3], [1, 2], "ratio", "mean", "single", "2"),
        ([3, 3], [-1, 4], "ratio", "mean", "unbounded", "2"),
        ([-1, -1], [-2, -2], "percent", "mean", "ok", "+50"),
    ],
)
def test_odd_changes_show_for_what_they_are(runs, ours, base, relation, statistic, state, text):
    runs.add(*ours, side="ours")
    runs.add(*base, side="base")
    found = runs.change(relation, statistic=statistic)
    assert (found.state, found.text, bool(found.why)) == (state, text, state != "ok")


@pytest.mark.parametrize(("unit", "scale"), [("%", 1), ("fraction", 0.01)])
def test_percentage_points_are_not_percent(runs, unit, scale):
    runs.add(59 * scale, 61 * scale, side="ours", unit=unit)
    runs.add(50 * scale, 50 * scale, side="base", unit=unit)
    found = [runs.change(relation) for relation in ("points", "percent")]
    assert [(each.value, each.unit) for each in found] == [
        (pytest.approx(10), "pp"),
        (pytest.approx(20), "%"),
    ]


def test_one_metric_may_be_anothers_baseline_and_is_paired_by_run(runs):
    runs.add(*({"t": idle + 1, "idle": idle} for idle in (1, 50, 900)))
    change = runs.cell(baseline={"where": {"metric": "idle"}, "relation": "difference"}).change
    assert (change.low, change.value, change.high) == pytest.approx((1, 1, 1))


def test_pooling_is_pointed_out_and_the_best_is_marked_by_direction(runs):
    for method, size, value in [("a", 1, 1), ("a", 2, 2), ("b", 1, 5), ("c", 1, 5)]:
        runs.add(value, method=method, size=size, repeat=value)

    def best(data=None, **more):
        found = runs.ask(data, rows=["method"], mark_best=True, **more)
        assert "Cells pool runs that differ in size; each setting weighs the same." in found.notes
        assert ("Better is taken to mean lower t." in found.notes) == (not data)
        return [row[0].best for row in found.pivot.cells]

    higher = runs.data(better={"t": "higher"})
    assert best() == best(higher, better={"t": "lower"}) == [True, False, False]
    assert best(higher) == [False, True, True]


@pytest.mark.parametrize(
    ("cells", "printed"),
    [
        ([[78.8, 78.8], [9.25, 9.25]], ["78.8", "9.2"]),
        ([[40000, 40000], [12, 12]], ["40000", "12"]),
        ([[1000.101, 1000.102], [1000.401, 1000.402]], ["1000.10", "1000.40"]),
        ([[0.403, 0.405], [500, 548], [60, 70]], ["0.40", "524.00", "65.00"]),
        ([[1.5e-9] * 2, [2500.5] * 2], ["1.50e-09", "2500"]),
        ([[0.00123, 0.00124], [0.0456, 0.0457]], ["0.00123", "0.04565"]),
    ],
)
def test_digits_suit_the_column(runs, cells, printed):
    for row, values in enumerate(cells):
        runs.add(*values, row=row)
    assert texts(runs.ask(rows=["row"])) == [[text] for text in printed]


def test_a_margin_never_prints_as_nothing(runs):
    runs.add(100.001, 100.002)
    found = runs.cell(decimals=0).estimate
    assert (found.text, found.margin_text) == ("100", "0.006")
    runs.add(*[100.3] * 30, row=1)
    runs.add(100.31, row=1)
    found = runs.cell(decimals=0, where={"row": [1]}).estimate
    assert (found.low_text, found.high_text) == ("100", "101")


def test_a_hidden_baseline_and_what_else_sets_it_apart_are_told(runs):
    runs.add(*range(20), side="ours", commit="new")
    runs.add(1, 2, side="base", commit="old")
    runs.add(1, side="base", state="failed")
    found = runs.ask(kind="number", where={"side": ["ours"]}, baseline={"where": {"side": "base"}})
    assert found.method.startswith("Mean of n = 20 runs, against 2 of the baseline.")
    assert "Cells and their baselines also differ in commit." in found.notes
    assert "Runs left out: 1 failed." in found.notes


def test_a_baseline_without_a_parameter_serves_for_each_of_its_values(runs):
    runs.add(4, method="plain")
    runs.add(1, method="quantised", bits=2)
    runs.add(3, method="quantised", bits=6)
    found = runs.ask(rows=["method", "bits"], baseline={"where": {"method": "plain"}})
    assert [row[0].change.value for row in found.pivot.cells] == [1, 0.25, 0.75]


def test_captions_claim_no_interval_that_is_not_there_and_no_tail_of_samples(runs):
    runs.add(*({"t": t, "t_samples": 100} for t in (1, 2, 3)))
    assert "interval" not in runs.ask(kind="heatmap").method
    found = runs.ask(statistic="p99")
    assert "with weak intervals" in found.method
    assert any("p99 of the runs' means" in note for note in found.notes)


def test_the_best_ratio_to_a_negative_baseline_is_that_of_the_best_value(runs):
    for method, value in [("a", -20), ("b", -5), ("base", -10)]:
        runs.add(value, method=method)
    asked = {"baseline": {"where": {"method": "base"}}, "better": {"t": "higher"}}
    found = runs.ask(rows=["method"], mark_best=True, **asked)
    assert [row[0].best for row in found.pivot.cells] == [False, True, False]


@pytest.mark.parametrize(
    ("exhibit", "words"),
    [
        ({"rows": ["metod"]}, r"rows\[0\]: There is no factor 'metod'. Did you mean 'method'"),
        ({"metrics": ["tt"]}, r"metrics\[0\]: No run has the metric 'tt'. Did you mean 't'"),
        ({"better": {"tt": "higher"}}, "better.tt: No run has the metric 'tt'"),
        ({"where": {"origin": ["measurd"]}}, "Did you mean 'measured'"),
        ({"where": {"method": ["our"]}}, "where.method: No run has method = our. Did you mean"),
        ({"where": {"method": ["ours"], "n": [200]}}, "No run has all of these"),
        ({"baseline": {"where": {"method": "plain"}}}, "Each cell would hold its own baseline"),
        ({"rows": ["method"], "baseline": {"where": {"method": "x"}}}, "No run has method = x"),
        (
            {"rows": ["n"], "baseline": {"where": {"n": 1}, "relation": "points"}},
            "Percentage points need a share, and t is in s",
        ),
        ({"rows": ["n"], "columns": ["run"]}, "10,404 cells, and the limit is 10,000"),
        ({"kind": "bar", "rows": ["n"]}, "102 series, and the limit is 24"),
    ],
)
def test_a_mistake_is_named_with_its_fix(runs, exhibit, words):
    for n in range(101):
        runs.add(1, method="ours", n=n)
    runs.add(1, method="plain", n=200)
    with pytest.raises(BadInputError, match=words):
        runs.ask(**exhibit)


def test_parameters_are_flattened_and_never_hide_a_fact():
    params = {"board": "x", "env": {"A": 1, "deep": {"b": [2]}}}
    assert parameter_factors(params) == {"param.board": "x", "env.A": 1, "env.deep.b": [2]}


numbers = st.floats(allow_nan=False, allow_infinity=False) | st.sampled_from([0, 1, 2, -1])
levels = st.sampled_from([None, 0, 1, "x"])
some_runs = st.lists(
    st.fixed_dictionaries(
        {
            "values": st.lists(st.dictionaries(st.sampled_from("tu"), numbers), min_size=1),
            "boot": st.sampled_from([None, None, 1, 2]),
            "state": st.sampled_from(["passed"] * 5 + ["failed"]),
            "origin": st.sampled_from(["measured"] * 3 + ["modelled"]),
            "unit": st.sampled_from(["%"] * 9 + ["s"]),
            "a": levels,
            "b": levels,
        }
    ),
    min_size=1,
    max_size=8,
)
exhibits = st.fixed_dictionaries(
    {
        "kind": st.sampled_from(["table", "bar", "line", "heatmap", "scatter", "cdf"]),
        "rows": st.sampled_from([[], ["a"], ["origin", "a"]]),
        "columns": st.sampled_from([[], ["b"], ["unit"]]),
        "where": st.sampled_from([{}, {}, {"b": [0, 1]}, {"origin": ["modelled"]}]),
        "statistic": st.sampled_from(["mean", "median", "geomean", "p99"]),
        "relation": st.sampled_from([None, None, "ratio", "percent", "points", "difference"]),
        **dict.fromkeys(("log_x", "log_y", "mark_best"), st.booleans()),
    }
)


@given(batches=some_runs, asked=exhibits)
def test_any_runs_give_a_clear_error_or_an_answer_that_freezing_keeps(new_runs, batches, asked):
    runs = new_runs()
    for batch in batches:
        runs.add(*batch["values"], **{key: v for key, v in batch.items() if key != "values"})
    asked = {**asked, "metrics": ["t", "u"] if asked["kind"] == "scatter" else ["t"]}
    if (relation := asked.pop("relation")) and asked["kind"] != "cdf":
        asked["baseline"] = {"where": {"a": batches[0]["a"]}, "relation": relation}
    try:
        found = runs.ask(**asked)
    except BadInputError:
        return
    by_id = {run.id: run for run in runs.runs}
    for cell in (cell for row in found.pivot.cells for cell in row):
        kinds = {by_id[run].metrics[cell.metric][1:] for run in cell.runs + cell.baseline_runs}
        assert kinds <= {(cell.estimate.unit, cell.origin)}
        for each in filter(None, [cell.estimate, cell.change]):
            assert each.state == "ok" or each.why
            assert each.low is None or -math.inf < each.low <= each.value <= each.high < math.inf
    frozen = frozen_for(found.exhibit, runs.data()).model_dump_json()
    assert runs.ask(Dataset.model_validate_json(frozen), **asked) == found
