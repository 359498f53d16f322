# SPDX-License-Identifier: Apache-2.0
"""A past stretch of the trace that is being captured, on the board's clock."""

import numpy as np

from boardyard_schemas.traces import Trace, TraceHeader
from boardyard_schemas.traces.series import Series
from boardyard_schemas.traces.timeline import Stretch
from boardyard_schemas.units import duration_text
from boardyard_workers.attempts.capture import Capture
from boardyard_workers.attempts.findings import check_name
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError, Power

MAX_POWER_SAMPLES = 20_000_000
# Carrying a time to the trace's clock and back may round it by this much.
_ROUNDING_NS = 2


def rail_name(header: TraceHeader | None, rail: str | None) -> str:
    """For a series beside that rail's. The whole board gets a name that no part of it has."""
    if rail is not None:
        check_name("rail", rail, taken=False)
        if header:
            _power_row(header, rail)
        return rail
    name = "total"
    while header and name in header.rails:
        name += "'"
    return (header and Series(header).board_rail) or name


def _power_row(header: TraceHeader, rail: str | None) -> int:
    """The series that holds a rail's power, or with no rail the whole board's."""
    series = Series(header)
    row = series.total_row if rail is None else series.power_rows.get(rail)
    if row is not None:
        return row
    if rail is None or rail in header.rails:
        whose = "the whole board" if rail is None else f"the rail '{rail}'"
        raise CheckFailedError(
            f"The meter does not give the power of {whose}. Give each rail its 'supply_v'."
        )
    rails = ", ".join(header.rails)
    raise CheckFailedError(f"The meter has no rail {rail!r:.80}. Its rails are: {rails}.")


def read_power(capture: Capture, rail: str | None, start_ns: int, end_ns: int) -> Power:
    header = capture.info.header
    row = _power_row(header, rail)
    # A meter with a clock of its own sends readings of it with its samples, which move the fit.
    while True:
        fit = capture.aligner.fit()
        from_ns = fit.place("board", start_ns).time_ns - _ROUNDING_NS
        until_ns = fit.place("board", end_ns).time_ns + _ROUNDING_NS
        if capture.delivered_ns >= until_ns:
            break
        capture.wait_for(until_ns)

    with Trace.open(capture.path) as trace:
        if (count := trace.window(from_ns, until_ns).samples) > MAX_POWER_SAMPLES:
            raise CheckFailedError(
                f"That stretch of power has {count:,} samples, and the limit is "
                f"{MAX_POWER_SAMPLES:,}. Ask for it in parts."
            )
        stretch = trace.stretch(from_ns, until_ns)
    missing_ns = (
        until_ns - from_ns - (_covered_ns(stretch, row, from_ns, until_ns) if stretch else 0)
    )
    if missing_ns or stretch is None:
        raise InvalidMeasurementError(
            f"The meter has no readings for {duration_text(missing_ns)} of "
            f"the {duration_text(end_ns - start_ns)} of power that the experiment asked for."
        )

    trace_edges_ns = np.append(stretch.times_ns, stretch.times_ns[-1] + stretch.spans_ns[-1])
    edges_ns = fit.board_times(trace_edges_ns, near_ns=start_ns)
    lasting = np.diff(edges_ns) > 0  # stamps may repeat
    watts, rises_w = stretch.values[row, lasting].astype(np.float64), None
    if stretch.end_values is not None:
        rises_w = stretch.end_values[row, lasting] - watts
        watts += rises_w / 2
    return Power(
        edges_ns=edges_ns[np.append(lasting, True)],
        watts=watts,
        origin=header.origin,
        uncertainty_ns=fit.worst_ns(start_ns, end_ns),
        rises_w=rises_w,
    )


def _covered_ns(stretch: Stretch, row: int, from_ns: int, until_ns: int) -> int:
    read = ~np.isnan(stretch.values[row])
    if stretch.end_values is not None:
        read &= ~np.isnan(stretch.end_values[row])
    starts_ns = stretch.times_ns[read]
    ends_ns = starts_ns + stretch.spans_ns[read]
    return int((ends_ns.clip(from_ns, until_ns) - starts_ns.clip(from_ns, until_ns)).sum())
