# SPDX-License-Identifier: Apache-2.0
"""The reasons to withhold a window's energy, or to give it with a warning."""

from collections.abc import Iterator

from boardyard_schemas.traces.figures import Measurement
from boardyard_schemas.traces.models import TraceInfo, WindowStats
from boardyard_schemas.units import counted, duration_text

MIN_SAMPLES = 2
FEW_SAMPLES = 10
MIN_TOTAL_SHARE = 0.99
MIN_UNCERTAINTIES = 10
"""With both edges out by the whole uncertainty, a window this short is out by a fifth."""


def too_short(info: TraceInfo, stats: WindowStats, uncertainty_ns: int | None) -> str | None:
    duration_ns = stats.end_ns - stats.start_ns
    lasts = f"It lasts {duration_text(duration_ns)}"
    resolution_ns = info.notes.resolution_ns or info.header.resolution_ns or 0
    if duration_ns and not stats.covered_ns and not stats.samples:
        return "It lies in a gap or outside the trace, so has no readings."
    if duration_ns < resolution_ns:
        return f"{lasts}, but the samples resolve nothing under {duration_text(resolution_ns)}."
    if stats.samples < MIN_SAMPLES:
        held = counted(stats.samples, "sample")
        return f"{lasts} and holds {held}, but energy takes at least {MIN_SAMPLES}."
    if stats.covered_ns < resolution_ns:
        covered, resolution = duration_text(stats.covered_ns), duration_text(resolution_ns)
        return f"Only {covered} of it has samples, and they resolve nothing under {resolution}."
    if uncertainty_ns and duration_ns < MIN_UNCERTAINTIES * uncertainty_ns:
        return (
            f"{lasts}, but the clocks are aligned only to ±{duration_text(uncertainty_ns)}, "
            f"so energy takes at least {duration_text(MIN_UNCERTAINTIES * uncertainty_ns)}."
        )
    return None


def covers(covered_ns: int, duration_ns: int) -> bool:
    """A trace ends a nanosecond past its last reading, and that is no lack of readings."""
    return covered_ns >= duration_ns - 1


def incomplete(found: Measurement) -> str | None:
    covered_ns = min(rail.covered_ns for rail in found.rails)
    if found.total.peak_power_w is not None:
        covered_ns = found.total.covered_ns
    if covers(covered_ns, found.duration_ns):
        return None
    missing, whole = duration_text(found.duration_ns - covered_ns), duration_text(found.duration_ns)
    return f"It has no readings for {missing} of its {whole}."


def coarse(info: TraceInfo, samples: int) -> Iterator[str]:
    """Where in a sample an edge fell is not known, unless the edges are the trace's own."""
    if samples < min(FEW_SAMPLES, info.samples):
        yield (
            f"It holds fewer than {FEW_SAMPLES} samples, so a step in power at either edge "
            "can put its energy out by a tenth or more."
        )


def total_is_partial(stats: WindowStats) -> bool:
    """Whether the board's energy lacks so much of the rails' that it could be less than one's."""
    longest_ns = max(rail.covered_ns for rail in stats.rails)
    return 0 < stats.total.covered_ns < MIN_TOTAL_SHARE * longest_ns


def left_out(info: TraceInfo, stats: WindowStats) -> Iterator[str]:
    start_ns, end_ns = stats.start_ns, stats.end_ns
    gaps = [gap for gap in info.gaps if gap.start_ns < end_ns and gap.end_ns > start_ns]
    if gaps:
        lost_ns = sum(min(gap.end_ns, end_ns) - max(gap.start_ns, start_ns) for gap in gaps)
        lost = duration_text(lost_ns)
        yield f"The figures leave out {counted(len(gaps), 'gap')}, lasting {lost}."
    before_ns, after_ns = (info.start_ns or 0) - start_ns, end_ns - (info.end_ns or 0)
    if outside_ns := max(before_ns, 0) + max(after_ns, 0):
        yield f"The figures leave out {duration_text(outside_ns)} outside the trace."
    for rail in stats.rails:
        if lost_ns := stats.covered_ns - rail.covered_ns:
            lost = duration_text(lost_ns)
            yield f"Rail {rail.rail} has no readings for {lost}, which are left out."
    lost_ns = stats.covered_ns - stats.total.covered_ns
    if lost_ns and stats.total.energy_j is not None and len(stats.rails) > 1:
        lost = duration_text(lost_ns)
        outcome = (
            "There is no energy for the whole board, as it would"
            if total_is_partial(stats)
            else "The whole board's figures"
        )
        yield f"{outcome} leave out {lost} in which a rail has no readings."
