# SPDX-License-Identifier: Apache-2.0
"""Critical values and ranks. SciPy is slow to import, so it is loaded on first use."""

from functools import lru_cache

import numpy as np


@lru_cache(maxsize=4096)
def t_critical(freedom: float, confidence: float) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + confidence) / 2))


@lru_cache(maxsize=4096)
def enclosing_ranks(count: int, share: float, confidence: float) -> tuple[int, int, float]:
    """Which two of `count` sorted values, from 1, enclose a quantile, and how surely they do.

    That is less than `confidence` when even the smallest or the largest is too near.
    """
    from scipy.special import bdtr

    at_most = bdtr(np.arange(count + 1), count, share)
    tail = (1 - confidence) / 2
    low = min(max(int(np.searchsorted(at_most, tail)), 1), count - 1)
    high = min(max(int(np.searchsorted(at_most, 1 - tail)) + 1, 2), count)
    return low, high, float(at_most[high - 1] - at_most[low - 1])
