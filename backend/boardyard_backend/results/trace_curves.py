# SPDX-License-Identifier: Apache-2.0
"""Thins one run's trace for each curve of an overlay."""

from collections.abc import Iterator, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from boardyard_backend.analysis.curves import OBSERVED_POWER, check_curve_count
from boardyard_backend.analysis.grouping import Groups
from boardyard_backend.context import Backend
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, RunRow, StageRow
from boardyard_backend.traces.lookup import open_trace
from boardyard_schemas.analysis.datasets import Dataset, RunRecord, TraceCurve
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.analysis.requests import MAX_VALUES_LISTED
from boardyard_schemas.problems import BadInputError, suggest
from boardyard_schemas.runs import RunState
from boardyard_schemas.traces import Gauge, Trace
from boardyard_schemas.traces.catalog import Anchor
from boardyard_schemas.traces.companions import observed_file, observed_series
from boardyard_schemas.traces.comparison import Comparison
from boardyard_schemas.traces.models import Envelope, Measurand

_PIXELS = 500
_MOST_TRIED = 10
_MOST_LOOKED_UP = 1000


def read_curves(
    backend: Backend, session: Session, exhibit: Exhibit, data: Dataset
) -> dict[int, TraceCurve]:
    """Of each group's first run whose trace has the marker and something in the span."""
    groups = Groups(data, exhibit.where, exhibit.rows + exhibit.columns, ())
    check_curve_count(len(groups.runs))
    curves, unmarked = {}, None
    for runs in groups.runs.values():
        for run, artifact in _traces_of(backend, session, groups.counted(runs), exhibit.observed):
            try:
                curve = _curve(artifact.id, open_trace(backend, artifact), exhibit)
            except BadInputError as error:
                unmarked = unmarked or error
                continue
            if curve:
                curves[run] = curve
                break
    if unmarked and not curves:
        raise unmarked
    if exhibit.observed and not curves:
        _check_is_observed(session, exhibit.observed, [campaign.id for campaign in data.campaigns])
    return curves


def observed_names(session: Session, campaigns: Sequence[int]) -> tuple[str, ...]:
    """Of the series that the campaigns' passed runs still have."""
    files = (
        select(ArtifactRow.name)
        .join(AttemptRow)
        .join(RunRow, RunRow.id == AttemptRow.run_id)
        .join(StageRow)
        .where(ArtifactRow.kind == "observed", AttemptRow.state == RunState.PASSED)
        .where(StageRow.campaign_id.in_(campaigns))
    )
    found = session.scalars(files.distinct().order_by(ArtifactRow.name).limit(MAX_VALUES_LISTED))
    return tuple(map(observed_series, found))


def _check_is_observed(session: Session, name: str, campaigns: Sequence[int]) -> None:
    """With none at all, the runs may be yet to end, or clean-up may have taken their files."""
    if (known := observed_names(session, campaigns)) and name not in known:
        message = f"No run has an observed series named '{name}'."
        raise BadInputError.at(("observed",), message, suggest(name, known))


def _traces_of(
    backend: Backend, session: Session, runs: Sequence[RunRecord], observed: str | None
) -> Iterator[tuple[int, ArtifactRow]]:
    wanted = ArtifactRow.kind == "trace"
    if observed:
        wanted = (ArtifactRow.kind == "observed") & (ArtifactRow.name == observed_file(observed))
    traces = (
        select(AttemptRow.run_id, ArtifactRow)
        .join_from(AttemptRow, ArtifactRow)
        .where(AttemptRow.run_id.in_([run.id for run in runs[:_MOST_LOOKED_UP]]))
        .where(AttemptRow.state == RunState.PASSED, wanted)
        .order_by(AttemptRow.run_id, ArtifactRow.id)
    )
    found = session.execute(traces.limit(_MOST_TRIED)).all()
    return ((run, artifact) for run, artifact in found if backend.files.size(artifact))


def _curve(trace_id: int, trace: Trace, exhibit: Exhibit) -> TraceCurve | None:
    anchor = Anchor(name=exhibit.marker[:200], occurrence=1) if exhibit.marker else None
    lined_up = Comparison({trace_id: Gauge(trace)}, anchor)
    zero_ns, (start_ns, end_ns) = lined_up.zeros[trace_id].time_ns, lined_up.extent(trace_id)
    if span := exhibit.span_s:
        start_ns, end_ns = (round(min(max(s * 1e9, start_ns), end_ns)) for s in span)
    elif exhibit.observed and -end_ns < start_ns * _PIXELS < 0:
        start_ns = 0  # or part of the sample that holds the marker would widen the axis by a tick
    if start_ns >= end_ns:
        return None
    view = trace.view(zero_ns + start_ns, zero_ns + end_ns, _PIXELS)
    stats = trace.window(zero_ns + start_ns, zero_ns + end_ns).total
    currents = [each for each in view.channels if each.quantity is Measurand.CURRENT]
    envelope: Envelope
    if view.total and stats.mean_power_w is not None:
        envelope, quantity, unit, average = view.total, "power", "W", stats.mean_power_w
    elif len(currents) == 1 and stats.mean_current_a is not None:
        envelope, quantity, unit, average = currents[0], "current", "A", stats.mean_current_a
    else:
        return None
    return TraceCurve(
        quantity=OBSERVED_POWER if exhibit.observed else quantity,
        unit=unit,
        origin=view.origin,
        average=average,
        time_s=tuple(min(max(t - zero_ns, start_ns), end_ns) / 1e9 for t in view.times_ns),
        low=tuple(envelope.min),
        mean=tuple(envelope.mean),
        high=tuple(envelope.max),
    )
