# SPDX-License-Identifier: Apache-2.0
"""Spreads out the rows that share a stamp because the clock is coarser than the samples.

Left on one stamp, all but the first and last of them would count for nothing.
"""

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.importing.cells.stamps import SECOND_NS

_TICKS_NS = frozenset([10**6, 10**7, 10**8, SECOND_NS, 60 * SECOND_NS])
"""What stamps get rounded to. Repeats at any other pace are a program's bursts."""


def coarse_tick_ns(steps: NDArray[np.int64]) -> int:
    """0 unless a third of the steps are none, and most others are one tick."""
    repeats = len(steps) - np.count_nonzero(steps)
    if not max(3, len(steps) / 3) <= repeats < len(steps):
        return 0
    moves = steps[steps > 0]
    tick_ns = int(moves.min())
    return tick_ns if tick_ns in _TICKS_NS and np.mean(moves == tick_ns) > 0.6 else 0


def spread(times_ns: NDArray[np.int64], tick_ns: int) -> NDArray[np.int64]:
    """Evenly over each tick. Where sampling starts or stops within one, at the usual pace."""
    stamps_ns, firsts, counts = np.unique(times_ns, return_index=True, return_counts=True)
    is_apart = np.diff(stamps_ns) > tick_ns
    starts, stops = np.append(True, is_apart), np.append(is_apart, True)
    whole = counts[~starts & ~stops]
    usual = round(float(np.median(whole))) if whole.size else counts.max()
    slots = np.where(starts | stops, np.maximum(counts, usual), counts)
    unused = np.where(starts, slots - counts, 0)
    places = np.arange(len(times_ns)) - np.repeat(firsts - unused, counts)
    return np.asarray(times_ns + places * tick_ns // np.repeat(slots, counts))
