# SPDX-License-Identifier: Apache-2.0
"""Checks times that are said to be of the board's clock."""

import time

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard_lab.clocks import ClockReading
from boardyard_workers.experiments import CheckFailedError

_LEEWAY_NS = 1_000_000_000


def latest_possible_ns(clock: ClockReading) -> int:
    """What the board's clock cannot have passed since that reading, by a wide margin."""
    since_ns = time.monotonic_ns() - clock.host_ns + clock.uncertainty_ns
    return clock.clock_ns + 2 * since_ns + _LEEWAY_NS


def checked_times(given: ArrayLike, whose: str, latest_ns: int) -> NDArray[np.int64]:
    times = np.asarray(given)
    fix = "Give nanoseconds of the board's CLOCK_MONOTONIC_RAW."
    if times.ndim != 1 or times.dtype.kind not in "iuf":
        raise CheckFailedError(f"The times of {whose} are not a row of numbers. {fix}")
    if not (past := (times >= 0) & (times <= latest_ns)).all():
        raise CheckFailedError(
            f"A time of {whose} is {times[~past][0]}, which the board's clock has not shown. {fix}"
        )
    return (times.round() if times.dtype.kind == "f" else times).astype(np.int64)
