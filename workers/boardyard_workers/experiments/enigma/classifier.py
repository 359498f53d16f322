# SPDX-License-Identifier: Apache-2.0
"""Gradient-boosted trees that pick the actual image out of each activity's disks."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Trial(NamedTuple):
    rows: NDArray[np.float64]
    """One for each disk, in a random order."""
    actual: int
    disks: Sequence[int] = ()
    """Their names, by which an observer can follow them."""


class Advantage(NamedTuple):
    """In points above guessing, with Wilson's 95% interval."""

    pp: float
    low_pp: float
    high_pp: float
    following_pp: float
    """If it adds up each disk's scores so far. Those guesses depend on each other."""


def advantage_of(training: Sequence[Trial], held_out: Sequence[Trial], seed: int) -> Advantage:
    # They take seconds to import, which every worker's start would pay.
    from scipy.stats import binomtest
    from sklearn.ensemble import HistGradientBoostingClassifier

    rows = np.vstack([trial.rows for trial in training])
    labels = np.concatenate([np.arange(len(each.rows)) == each.actual for each in training])
    is_ever_known = ~np.isnan(rows).all(axis=0)
    trees = HistGradientBoostingClassifier(random_state=seed).fit(rows[:, is_ever_known], labels)
    scores = trees.decision_function(np.vstack([each.rows for each in held_out])[:, is_ever_known])
    scores = scores.reshape(len(held_out), -1)
    guesses = scores.argmax(axis=1)
    right = int((guesses == [trial.actual for trial in held_out]).sum())
    interval = binomtest(right, len(held_out)).proportion_ci(method="wilson")
    chance = 1 / len(held_out[0].rows)
    shares = (right / len(held_out), interval.low, interval.high, _following(held_out, scores))
    return Advantage(*(100 * (share - chance) for share in shares))


def _following(trials: Sequence[Trial], scores: NDArray[np.float64]) -> float:
    sums: dict[int, float] = defaultdict(float)
    right = 0
    for trial, of_trial in zip(trials, scores, strict=True):
        for disk, score in zip(trial.disks, of_trial, strict=False):
            sums[disk] += score
        so_far = [sums[disk] for disk in trial.disks] or of_trial
        right += int(np.argmax(so_far)) == trial.actual
    return right / len(trials)
