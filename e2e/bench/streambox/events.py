# SPDX-License-Identifier: Apache-2.0
"""The events that every engine sums."""

import numpy as np

from boardyard_workers.experiments.streambox.wire import (
    LEAST_VALUE,
    MOST_VALUE,
    TIME,
    Events,
)

WINDOW_MS = 1000
WINDOW_EVENTS = 1_000_000
BATCH_EVENTS = 100_000

Sums = dict[int, int]
"""By the window's number."""


def make_events(windows: int) -> Events:
    """In the order of their times, with random keys and values."""
    count, random = windows * WINDOW_EVENTS, np.random.default_rng(1)
    events = random.integers(LEAST_VALUE, MOST_VALUE, (count, 3), np.int32, endpoint=True)
    events[:, TIME] = np.arange(count) // (WINDOW_EVENTS // WINDOW_MS)
    return events
