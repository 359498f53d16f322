# SPDX-License-Identifier: Apache-2.0
"""A whole trace in a few figures."""

from boardyard_schemas.traces.figures import TraceSummary
from boardyard_schemas.traces.gauge import Baseline, Gauge
from boardyard_schemas.traces.reader import Trace

_UNFINISHED = "The trace is unfinished: it is still being written, or its capture was cut short."


def summarize(trace: Trace, idle: Baseline | None = None) -> TraceSummary:
    """The whole board's figures, and a warning for each reason to doubt them."""
    gauge = Gauge(trace, idle)
    info = gauge.info
    span = info.start_ns or 0, info.end_ns or 0
    whole = gauge.range(*span)
    warnings = [*info.notes.warnings, *([] if info.finished else [_UNFINISHED]), *whole.warnings]
    if whole.refusal:
        warnings.append(f"The trace has no energy. {whole.refusal}")
    return TraceSummary(
        origin=whole.origin,
        samples=info.samples,
        duration_s=trace.window(*span).covered_ns / 1e9,
        mean_current_a=whole.total.mean_current_a,
        mean_power_w=whole.total.mean_power_w,
        peak_power_w=whole.total.peak_power_w,
        energy_j=whole.total.energy_j,
        rails=whole.rails,
        phases=gauge.by_name(),
        idle=whole.idle,
        net_energy_j=whole.total.net_energy_j,
        warnings=warnings,
    )
