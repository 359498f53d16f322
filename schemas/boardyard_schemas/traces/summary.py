# SPDX-License-Identifier: Apache-2.0
"""A whole trace in a few figures."""

from collections.abc import Iterator

from boardyard_schemas.traces.models import TraceInfo, TraceSummary, WindowStats
from boardyard_schemas.traces.reader import Trace


def summarize(trace: Trace) -> TraceSummary:
    """The whole board's figures, and a warning for each reason to doubt them."""
    info = trace.info()
    stats = trace.window(info.start_ns or 0, info.end_ns or 0)
    return TraceSummary(
        origin=stats.origin,
        samples=info.samples,
        duration_s=stats.covered_ns / 1e9,
        mean_current_a=stats.total.mean_current_a,
        mean_power_w=stats.total.mean_power_w,
        energy_j=stats.total.energy_j,
        rails=stats.rails,
        warnings=[*info.notes.warnings, *_doubts(info, stats)],
    )


def _doubts(info: TraceInfo, stats: WindowStats) -> Iterator[str]:
    if not info.finished:
        yield "The trace is unfinished: it is still being written, or its capture was cut short."
    if info.gaps:
        count = "1 gap" if len(info.gaps) == 1 else f"{len(info.gaps)} gaps"
        lost_ns = sum(gap.end_ns - gap.start_ns for gap in info.gaps)
        yield f"The figures leave out {count}, lasting {lost_ns / 1e9:g} s."
    for rail in stats.rails:
        if lost_ns := stats.covered_ns - rail.covered_ns:
            yield f"Rail {rail.rail} has no readings for {lost_ns / 1e9:g} s, which are left out."
    lost_ns = stats.covered_ns - stats.total.covered_ns
    if lost_ns and stats.total.energy_j is not None and len(stats.rails) > 1:
        lost = f"{lost_ns / 1e9:g} s"
        yield f"The whole board's figures leave out {lost} in which a rail has no readings."
