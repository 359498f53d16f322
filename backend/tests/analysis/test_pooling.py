# SPDX-License-Identifier: Apache-2.0
"""Cells that pool settings, as a paper's average over its benchmarks does."""

import itertools

import numpy as np
import pytest
from scipy import stats

TASKS = {"easy": 90, "fair": 70, "hard": 45, "odd": 30}


def sweep(runs, random, *, repeats, runs_per_boot, boot_noise=0.0, noise=0.1):
    """In shuffled order. Ours is 3 better on every task."""
    planned = list(itertools.product(["ours", "base"], TASKS, range(repeats)))
    drifts = random.normal(0, boot_noise, len(planned))
    for position, index in enumerate(random.permutation(len(planned))):
        (side, task, _), boot = planned[index], position // runs_per_boot
        value = TASKS[task] + 3 * (side == "ours") + drifts[boot] + random.normal(0, noise)
        runs.add(value, side=side, task=task, boot=boot + 1)
    return runs


def values_of(runs, **factors):
    return [r.metrics["t"].value for r in runs.runs if factors.items() <= r.factors.items()]


def test_a_balanced_cell_of_separate_boots_is_the_plain_mean_with_its_plain_interval(runs):
    sweep(runs, np.random.default_rng(1), repeats=3, runs_per_boot=1)
    found, values = runs.cell(where={"side": ["ours"]}).estimate, values_of(runs, side="ours")
    ends = stats.ttest_1samp(values, 0).confidence_interval()
    assert (found.value, found.low, found.high) == pytest.approx((np.mean(values), *ends))


def test_a_change_is_the_mean_of_each_settings_own_with_satterthwaites_interval(runs):
    sweep(runs, np.random.default_rng(1), repeats=3, runs_per_boot=1)
    each = np.array([[values_of(runs, side=s, task=t) for t in TASKS] for s in ("ours", "base")])
    variances = (stats.sem(each, axis=2) / len(TASKS)) ** 2
    freedom = variances.sum() ** 2 / (variances**2 / 2).sum()
    ends = stats.t.interval(0.95, freedom, each[0].mean() - each[1].mean(), variances.sum() ** 0.5)
    found = runs.change("difference")
    assert (found.low, found.high) == pytest.approx(ends)


@pytest.mark.parametrize(
    ("repeats", "runs_per_boot", "boot_noise"), [(4, 4, 0), (4, 4, 0.5), (6, 8, 0.5), (3, 1, 0)]
)
def test_the_luck_of_the_shuffle_moves_no_change(new_runs, repeats, runs_per_boot, boot_noise):
    random, design = np.random.default_rng(2), {"repeats": repeats, "runs_per_boot": runs_per_boot}
    sweeps = (sweep(new_runs(), random, boot_noise=boot_noise, **design) for _ in range(300))
    found = [runs.change("difference") for runs in sweeps]
    assert max(abs(each.value - 3) for each in found) < 1
    held = sum(each.low <= 3 <= each.high for each in found)
    assert stats.binomtest(held, 300, 0.95, alternative="less").pvalue > 0.01
    assert np.median([each.high - each.low for each in found]) < 1.5


@pytest.mark.parametrize("statistic", ["mean", "geomean", "median"])
def test_a_setting_that_one_side_lacks_is_left_out_of_both(runs, statistic):
    for task, value in {"a": 1, "b": 10, "c": 100, "d": 1000}.items():
        runs.add(value * 0.999, value * 1.001, side="base", task=task)
        state = "failed" if task == "d" else "passed"
        runs.add(value * 0.799, value * 0.801, side="ours", task=task, state=state)
    found = runs.ask(rows=["side"], baseline={"where": {"side": "base"}}, statistic=statistic)
    assert found.pivot.cells[1][0].change.value == pytest.approx(0.8, abs=0.001)
    assert (
        "A cell and its baseline are compared only on the settings that both have." in found.notes
    )


def test_settings_that_were_run_once_are_taken_as_repeats(runs):
    ours, base = [5, 7, 6.5], [1, 3, 2.2]
    for seed, pair in enumerate(zip(ours, base, strict=True)):
        runs.add(pair[0], side="ours", seed=seed)
        runs.add(pair[1], side="base", seed=seed)
    found = runs.change("difference")
    ends = stats.ttest_ind(ours, base, equal_var=False).confidence_interval()
    assert (found.low, found.high) == pytest.approx(ends)
