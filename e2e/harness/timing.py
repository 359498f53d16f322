# SPDX-License-Identifier: Apache-2.0
"""Times ours and the peer's in turn, so that both meet the same noise."""

import time
from collections.abc import Callable, Iterable
from statistics import median
from typing import NamedTuple

Job = Callable[[], object]


class Race(NamedTuple):
    """Medians. The ratio is the median of each pair's, ours over the peer's."""

    ours_s: float
    peer_s: float
    ratio: float


def seconds(job: Job) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


def race(pairs: Iterable[tuple[Job, Job]]) -> Race:
    """Each side goes first in every other pair."""
    times = []
    for number, pair in enumerate(pairs):
        order = -1 if number % 2 else 1
        times.append([seconds(job) for job in pair[::order]][::order])
    ours, peer = zip(*times, strict=True)
    return Race(median(ours), median(peer), median(a / b for a, b in times))
