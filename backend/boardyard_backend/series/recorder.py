# SPDX-License-Identifier: Apache-2.0
"""Copies power, metrics and the lab's health into InfluxDB.

SQL remembers how far each copy has got, so an outage delays power and metrics but loses neither.
"""

import logging
import time
from datetime import datetime

from sqlalchemy import func, select, update

from boardyard_backend.context import Backend
from boardyard_backend.farm.boards import all_boards
from boardyard_backend.series.history import attempt_points, state_point
from boardyard_backend.series.influx import Influx, InfluxError, Point
from boardyard_backend.series.power import STEP_NS, power_points
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow, AttemptRow, RunRow
from boardyard_schemas.runs import RunState
from boardyard_schemas.traces import TraceError

HEALTH_PERIOD_S = 10
_BATCH_NS = 2000 * STEP_NS
_BATCH_ROWS = 100

logger = logging.getLogger(__name__)


class SeriesRecorder:
    def __init__(self, backend: Backend, influx: Influx) -> None:
        self._backend = backend
        self._influx = influx
        self._health_due = 0.0
        self._down = False

    def tick(self) -> None:
        try:
            self._record_power()
            self._record_metrics()
            self._record_health()
            self._down = False
        except InfluxError as error:
            if not self._down:
                logger.warning("%s The series will be filled in when it is back.", error)
            self._down = True

    def _record_power(self) -> None:
        owed = select(ArtifactRow).where(ArtifactRow.series_from_ns.is_not(None))
        with self._backend.database.reading() as session:
            traces = session.scalars(owed.order_by(ArtifactRow.id.desc()).limit(_BATCH_ROWS)).all()
            reached = {trace.id: self._roll_up(trace) for trace in traces}
        if moved := [trace.id for trace in traces if reached[trace.id] != trace.series_from_ns]:
            with self._backend.database.writing() as session:
                for trace_id in moved:
                    session.get_one(ArtifactRow, trace_id).series_from_ns = reached[trace_id]
                announce(session, "power")

    def _roll_up(self, artifact: ArtifactRow) -> int | None:
        """Writes the next batch. Returns where to go on from, or None once all is written."""
        start_ns = artifact.series_from_ns or 0
        caught_up = None if artifact.sha256 else start_ns
        try:
            trace = self._backend.traces.get(self._backend.files.path(artifact))
            info = trace.info()
            end_ns = min(info.end_ns or 0, start_ns + _BATCH_NS) // STEP_NS * STEP_NS
            if end_ns <= start_ns or info.header.started_at is None:
                return caught_up
            rollup = trace.rollup(start_ns, end_ns, STEP_NS)
        except (TraceError, FileNotFoundError):  # its header has not arrived, or never did
            return caught_up
        tags = _tags(artifact.attempt) if artifact.attempt else {}
        tags["board"] = artifact.board_name or ""
        self._influx.write(power_points(rollup, _epoch_ns(info.header.started_at), tags))
        return end_ns

    def _record_metrics(self) -> None:
        owed = select(AttemptRow).filter_by(metrics_in_series=False)
        owed = owed.where(AttemptRow.finished_at.is_not(None))
        with self._backend.database.reading() as session:
            attempts = session.scalars(owed.limit(_BATCH_ROWS)).all()
            self._influx.write(point for attempt in attempts for point in _points(attempt))
        if attempts:
            written = AttemptRow.id.in_([attempt.id for attempt in attempts])
            with self._backend.database.writing() as session:
                session.execute(update(AttemptRow).where(written).values(metrics_in_series=True))

    def _record_health(self) -> None:
        if time.monotonic() < self._health_due:
            return
        now_ns = time.time_ns()
        with self._backend.database.reading() as session:
            waiting = select(func.count(RunRow.id)).where(RunRow.state == RunState.QUEUED)
            points = [Point("queue", {}, {"runs": session.execute(waiting).scalar_one()}, now_ns)]
            points += [state_point(board, now_ns) for board in all_boards(session)]
        self._influx.write(points)
        self._health_due = time.monotonic() + HEALTH_PERIOD_S


def _points(attempt: AttemptRow) -> list[Point]:
    assert attempt.finished_at
    time_ns = _epoch_ns(attempt.finished_at)
    metrics = [
        Point(
            "metric",
            {**_tags(attempt), "metric": metric.name, "unit": metric.unit, "origin": metric.origin},
            {"value": metric.value},
            time_ns,
        )
        for metric in (attempt.metrics if attempt.state is RunState.PASSED else ())
    ]
    return metrics + attempt_points(attempt, time_ns)


def _tags(attempt: AttemptRow) -> dict[str, str]:
    return {
        "experiment": attempt.run.stage.experiment,
        "campaign": str(attempt.run.stage.campaign_id),
        "run": str(attempt.run_id),
        "attempt": str(attempt.id),
        "board": ",".join(placement.board for placement in attempt.placements),
    }


def _epoch_ns(moment: datetime) -> int:
    return round(moment.timestamp() * 1e6) * 1000
