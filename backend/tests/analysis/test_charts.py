# SPDX-License-Identifier: Apache-2.0
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from boardyard_schemas.analysis.datasets import TraceCurve
from boardyard_schemas.problems import BadInputError


def test_a_line_has_numbers_along_x_and_breaks_where_a_cell_is_missing(runs):
    for size in (100, 1, 10):
        runs.add(size, size + 2, size=size, level=1)
    runs.add(7, size=1, level=9)
    runs.add(-1, -3, size=100, level=9)
    found = runs.ask(kind="line", rows=["level"], columns=["size"], log_x=True, log_y=True)
    first, second = found.chart.series
    assert (first.name, found.chart.y.label) == ("level = 1", "t (s, measured)")
    assert [(point.x, point.y) for point in first.points] == [(1, 2), (10, 11), (100, 101)]
    assert first.points[2].high == pytest.approx(101 + stats.t.ppf(0.975, 1))
    assert [(p.y, p.gap, p.single) for p in second.points] == [
        (7, "", True),
        (None, "missing", False),
        (None, "≤ 0", False),
    ]
    [(row, column)] = second.points[0].cells
    assert found.pivot.cells[row][column].runs == (7,)


def test_no_series_joins_two_origins_and_no_axis_two_units(runs):
    runs.add(1, kind="pi")
    runs.add(2, kind="virt", origin="emulated")
    chart = runs.ask(kind="bar", columns=["kind"]).chart
    assert [(s.name, [p.x for p in s.points]) for s in chart.series] == [
        ("measured", [0]),
        ("emulated", [1]),
    ]
    runs.add(3, kind="other", unit="ms")
    with pytest.raises(BadInputError, match="One axis cannot show ms and s"):
        runs.ask(kind="bar", columns=["kind"])


@given(
    places=st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5)), min_size=1, max_size=15),
    signs=st.tuples(*[st.sampled_from([1, -1])] * 2),
)
def test_the_front_is_the_points_that_no_other_of_their_origin_beats(new_runs, places, signs):
    runs = new_runs()
    for n, (x, y) in enumerate(places):
        runs.add({"x": x, "y": y}, n=n, origin="modelled" if n % 2 else "measured")
    better = {m: "higher" if sign > 0 else "lower" for m, sign in zip("xy", signs, strict=True)}
    chart = runs.ask(kind="scatter", metrics=["x", "y"], columns=["n"], better=better).chart
    assert len(chart.series) == len(chart.fronts) == min(len(places), 2)
    for series, front in zip(chart.series, chart.fronts, strict=True):
        gains = np.array([(p.x, p.y) for p in series.points]) * signs
        beaten = [((gains >= own).all(1) & (gains > own).any(1)).any() for own in gains]
        assert [not point.on_front for point in series.points] == beaten
        assert set(front[::2]) == {(p.x, p.y) for p in series.points if p.on_front}
        assert all((np.array(a) * signs <= np.array(b) * signs).all() for a, b in _corners(front))


def _corners(front):
    """Each corner with the points on either side, neither of which it may beat."""
    return [(front[n], front[n + side]) for n in range(1, len(front), 2) for side in (-1, 1)]


@pytest.mark.parametrize("log_x", [False, True])
def test_a_cdf_of_many_samples_is_thinned_to_exact_steps_with_its_tail(runs, log_x):
    samples = np.random.default_rng(1).lognormal(0, 2, (4, 25_000))
    ids = runs.add(*samples.mean(1))
    data = runs.data(samples={run: {"t": own} for run, own in zip(ids, samples, strict=True)})
    found = runs.ask(data, kind="cdf", log_x=log_x)
    [curve], exact = found.chart.curves, stats.ecdf(samples.ravel()).cdf
    assert (curve.samples, found.pivot.cells[0][0].runs) == (100_000, ids)
    assert len(curve.x) < 2000
    assert curve.y == pytest.approx(exact.evaluate(curve.x))
    assert (curve.x[0], curve.x[-1], curve.y[-1]) == (samples.min(), samples.max(), 1)
    assert np.diff(curve.y).max() < 0.003


def test_a_cdf_weighs_boots_alike_and_falls_back_on_the_runs_values(runs):
    ids = runs.add(1, 2, boot=1) + runs.add(3, boot=2)
    [curve] = runs.ask(kind="cdf").chart.curves
    assert (curve.x, curve.y, curve.samples) == ((1, 2, 3), (0.25, 0.5, 1), None)
    data = runs.data(samples={ids[0]: {"t": [1] * 999}, ids[2]: {"t": [3]}})
    found = runs.ask(data, kind="cdf")
    assert found.chart.curves[0].y == pytest.approx((0.5, 1))
    assert "Runs that kept no samples are not drawn: 1." in found.notes


def test_an_overlay_draws_one_run_for_each_group_and_misses_those_without_a_trace(runs):
    _, drawn, spare = runs.add(1, 1, 1, method="a")
    runs.add(1, method="b")
    line = {"time_s": [0, 1], "low": [1, None], "mean": [2, None], "high": [3, None]}
    trace = TraceCurve(quantity="power", unit="W", origin="modelled", average=2, **line)
    data = runs.data(traces={drawn: trace, spare: trace})
    found = runs.ask(data, kind="trace", metrics=[], rows=["method"])
    [curve] = found.chart.curves
    assert (curve.name, curve.y, found.chart.y.label) == ("a", (2, None), "power (W, modelled)")
    assert [(row[0].runs, row[0].estimate.text) for row in found.pivot.cells] == [
        ((drawn,), "2"),
        ((), "missing"),
    ]


def test_a_legend_leaves_out_a_value_whose_label_is_empty(runs):
    runs.add(1, method="plain")
    runs.add(2, method="packed", bits=4)
    chart = runs.ask(kind="bar", rows=["method", "bits"], labels={"bits=(unset)": ""}).chart
    assert [series.name for series in chart.series] == ["packed, bits = 4", "plain"]
