# SPDX-License-Identifier: Apache-2.0
"""Mean power over equal steps of time, from one pass over the raw samples."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.traces.errors import TraceError
from boardyard_schemas.traces.integration import Integrals, means, over_groups, over_parts
from boardyard_schemas.traces.layout import BLOCK_SAMPLES
from boardyard_schemas.traces.models import Rollup
from boardyard_schemas.traces.timeline import Stretch, Timeline
from boardyard_schemas.traces.view import nullable

MAX_STEPS = 1_000_000


def roll_up(timeline: Timeline, start_ns: int, end_ns: int, step_ns: int) -> Rollup:
    runs, series = len(timeline.index.run_firsts), timeline.layout.series
    reached_ns = min(end_ns, timeline.covered_until_ns(runs - 1)) if runs else start_ns
    steps = max(reached_ns - start_ns, 0) // step_ns
    if steps > MAX_STEPS:
        raise TraceError(f"{steps} steps are more than {MAX_STEPS}: ask for a part at a time")
    edges_ns = start_ns + np.arange(steps + 1) * step_ns
    power, _ = step_means(timeline, edges_ns)
    return Rollup(
        origin=timeline.layout.header.origin,
        step_ns=step_ns,
        times_ns=edges_ns[:-1].tolist(),
        rails={rail: nullable(power[row]) for rail, row in series.power_rows.items()},
        total=None if series.total_row is None else nullable(power[series.total_row]),
    )


def step_means(
    timeline: Timeline, edges_ns: NDArray[np.int64]
) -> tuple[NDArray[np.float64], NDArray[np.uint32]]:
    """Each series' mean between one edge and the next, and the digital word at the first."""
    shape = timeline.layout.series.count, len(edges_ns) - 1
    sums = Integrals(np.zeros(shape), np.zeros(shape, np.int64))
    words = np.zeros(shape[1], np.uint32)
    stop = timeline.locate(int(edges_ns[-1])) if shape[1] else 0
    for first in range(max(timeline.locate(int(edges_ns[0])) - 1, 0), stop, BLOCK_SAMPLES):
        stretch = timeline.stretch(first, min(first + BLOCK_SAMPLES, stop))
        _add(sums, stretch, edges_ns)
        if stretch.digital is not None:
            latest = stretch.times_ns.searchsorted(edges_ns[:-1], "right") - 1
            words[latest >= 0] = stretch.digital[latest[latest >= 0]]
    return means(*sums), words


def _add(sums: Integrals, stretch: Stretch, edges_ns: NDArray[np.int64]) -> None:
    """Adds to each step the interval that enters it, those inside it and the one that leaves."""
    times_ns = stretch.times_ns
    low, high = edges_ns.searchsorted([times_ns[0], times_ns[-1] + stretch.spans_ns[-1]], "right")
    steps = np.arange(max(low - 1, 0), min(high, len(edges_ns) - 1))
    starts_ns, ends_ns = edges_ns[steps], edges_ns[steps + 1]
    firsts, stops = times_ns.searchsorted(starts_ns), times_ns.searchsorted(ends_ns)
    entered, filled = firsts > 0, firsts < stops

    inner_spans_ns = stretch.spans_ns.copy()
    inner_spans_ns[stops[filled] - 1] = 0
    inner = replace(stretch, spans_ns=inner_spans_ns)
    for chosen, part in (
        (entered, over_parts(stretch, firsts[entered] - 1, starts_ns[entered], ends_ns[entered])),
        (filled, over_groups(inner, firsts[filled])),
        (filled, over_parts(stretch, stops[filled] - 1, starts_ns[filled], ends_ns[filled])),
    ):
        sums.integral[:, steps[chosen]] += part.integral
        sums.covered_ns[:, steps[chosen]] += part.covered_ns
