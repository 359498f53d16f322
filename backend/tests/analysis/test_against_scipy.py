# SPDX-License-Identifier: Apache-2.0
"""Every statistic, asked for as a user does, beside SciPy's or NumPy's own."""

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

pytestmark = pytest.mark.filterwarnings("ignore::RuntimeWarning")

signed = st.integers(-(10**6), 10**6).map(lambda n: n / 997)
positive = st.integers(1, 10**6).map(lambda n: n / 997)
confidences = st.sampled_from([0.8, 0.9, 0.95, 0.99])


def boots_of(values, count=None):
    boots = st.lists(values, min_size=1, max_size=4)
    return st.lists(boots, min_size=count or 2, max_size=count or 12)


def pairs_of(values):
    return st.integers(2, 10).flatmap(lambda n: st.tuples(*[boots_of(values, n)] * 2))


def means(boots, of=np.asarray):
    found = np.array([np.mean(of(values)) for values in boots])
    assume(np.ptp(found) > 1e-6)  # SciPy gives NaN for no spread at all
    return found


def close(expected):
    return pytest.approx(tuple(map(float, expected)), rel=1e-8, abs=1e-8)


def triple(estimate):
    return estimate.value, estimate.low, estimate.high


def two_sides(new_runs, ours, base, *, paired):
    runs = new_runs()
    runs.add_boots(ours, 1, side="ours")
    runs.add_boots(base, 1 if paired else 100, side="base")
    return runs


def t_test(a, b, *, paired):
    return stats.ttest_rel(a, b) if paired else stats.ttest_ind(a, b, equal_var=False)


sides = st.one_of(
    st.tuples(st.tuples(boots_of(positive), boots_of(positive)), st.just(False)),
    st.tuples(pairs_of(positive), st.just(True)),
)


@given(boots=boots_of(signed), confidence=confidences)
def test_a_mean_is_that_of_its_boots_with_students_interval(new_runs, boots, confidence):
    (runs := new_runs()).add_boots(boots, 1)
    cell, each = runs.cell(confidence=confidence), means(boots)
    ends = stats.ttest_1samp(each, 0).confidence_interval(confidence)
    assert triple(cell.estimate) == close([each.mean(), *ends])
    assert (len(cell.runs), cell.boots) == (sum(map(len, boots)), len(boots))


@given(boots=boots_of(positive), confidence=confidences)
def test_a_geometric_mean(new_runs, boots, confidence):
    (runs := new_runs()).add_boots(boots, 1)
    ends = stats.ttest_1samp(means(boots, np.log), 0).confidence_interval(confidence)
    value = stats.gmean([stats.gmean(values) for values in boots])
    found = runs.cell(statistic="geomean", confidence=confidence).estimate
    assert triple(found) == close([value, *np.exp(ends)])


@given(
    values=st.integers(2, 150).flatmap(lambda n: st.lists(signed, min_size=n, max_size=n)),
    percent=st.sampled_from([0.1, 5, 25, 50, 90, 95, 99.9]),
    confidence=confidences,
)
def test_a_percentile_and_its_order_statistics(new_runs, values, percent, confidence):
    (runs := new_runs()).add(*values)
    statistic = "median" if percent == 50 else f"p{percent}"
    found = runs.cell(statistic=statistic, confidence=confidence).estimate
    assert found.value == pytest.approx(np.percentile(values, percent), abs=1e-9)
    low, high = stats.quantile_test(values, p=percent / 100).confidence_interval(confidence)
    if np.isfinite([low, high]).all():
        assert (found.state, found.low, found.high) == ("ok", low, high)
    elif np.isnan([low, high]).all():
        assert (found.low, found.high) == (min(values), max(values))
        chance = stats.binom(len(values), percent / 100)
        assert found.state == "weak"
        assert found.confidence == pytest.approx(1 - chance.pmf(0) - chance.pmf(len(values)))
    else:
        assert found.low == min(values) if np.isnan(low) else found.high == max(values)


@given(values=st.lists(signed, min_size=6, max_size=30), copies=st.integers(2, 9))
def test_repeating_a_value_within_its_boot_narrows_no_interval(new_runs, values, copies):
    (alone := new_runs()).add(*values)
    (shared := new_runs()).add_boots([[value] * copies for value in values], 1)
    for statistic in ("mean", "median"):
        expected, found = (each.cell(statistic=statistic).estimate for each in (alone, shared))
        assert triple(found) == close(triple(expected))


@given(sides=sides, confidence=confidences)
def test_a_difference_is_welchs_or_paired_by_boot(new_runs, sides, confidence):
    (ours, base), paired = sides
    a, b = means(ours), means(base)
    assume(not paired or np.ptp(a - b) > 1e-6)
    ends = t_test(a, b, paired=paired).confidence_interval(confidence)
    runs = two_sides(new_runs, ours, base, paired=paired)
    found = runs.change("difference", confidence=confidence)
    assert triple(found) == close([a.mean() - b.mean(), *ends])


@given(sides=sides, confidence=confidences)
def test_a_ratios_ends_are_where_a_t_test_turns(new_runs, sides, confidence):
    (ours, base), paired = sides
    base = [[value + 300 for value in boot] for boot in base]  # so that most are clear of 0
    a, b = means(ours), means(base)
    runs = two_sides(new_runs, ours, base, paired=paired)
    found, ratio = runs.change("ratio", confidence=confidence), a.mean() / b.mean()
    assert found.value == pytest.approx(ratio)
    critical = stats.t.ppf((1 + confidence) / 2, t_test(a, ratio * b, paired=paired).df)
    if b.mean() / stats.sem(b) < critical:
        assert (found.state, found.low) == ("unbounded", None)
        return
    assume(found.high - found.low > 1e-6)
    turns = [t_test(a, end * b, paired=paired).statistic for end in (found.low, found.high)]
    assert turns == pytest.approx([critical, -critical], rel=1e-6)
    percent = runs.change("percent", confidence=confidence)
    assert triple(percent) == close(100 * (np.array(triple(found)) - 1))


@given(sides=sides)
def test_a_ratio_of_geometric_means(new_runs, sides):
    (ours, base), paired = sides
    a, b = means(ours, np.log), means(base, np.log)
    assume(not paired or np.ptp(a - b) > 1e-6)
    ends = t_test(a, b, paired=paired).confidence_interval()
    found = two_sides(new_runs, ours, base, paired=paired).change("ratio", statistic="geomean")
    assert triple(found) == close(np.exp([a.mean() - b.mean(), *ends]))


@pytest.mark.parametrize(
    ("statistic", "relation", "truth"),
    [
        ("mean", None, np.exp(1 + 0.05 / 2)),
        ("median", None, np.e),
        ("median", "ratio", np.e),
        ("median", "difference", np.e - 1),
        ("geomean", "difference", np.e - 1),
    ],
)
def test_intervals_hold_the_truth_as_often_as_they_claim_when_boots_differ(
    new_runs, statistic, relation, truth
):
    """SciPy has no counterpart of most of these. Those from order statistics are cautious."""
    random, held = np.random.default_rng(1), 0
    for _ in range(300):
        logs = random.normal(0, 0.2, (2, 12, 1)) + random.normal(0, 0.1, (2, 12, 5))
        runs = two_sides(new_runs, np.exp(1 + logs[0]), np.exp(logs[1]), paired=False)
        asked = {"statistic": statistic, "confidence": 0.8}
        ours = runs.cell(where={"side": ["ours"]}, **asked).estimate
        found = runs.change(relation, **asked) if relation else ours
        held += found.low <= truth <= found.high
    assert stats.binomtest(int(held), 300, 0.8, alternative="less").pvalue > 0.01
    assert held < 300
