# SPDX-License-Identifier: Apache-2.0
"""What the routes for traces take from a request. Times are nanoseconds on the trace's clock."""

from typing import Annotated

from fastapi import Depends, HTTPException, Query
from sqlalchemy.orm import Session

from boardyard_backend.context import Backend, Reading, TheBackend, require
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Gauge, Trace
from boardyard_schemas.traces.gauge import Baseline
from boardyard_schemas.traces.models import TimeNs


def trace_row(session: Session, artifact_id: int) -> ArtifactRow:
    artifact = require(session, ArtifactRow, artifact_id, "trace")
    if artifact.kind not in ("trace", "observed"):
        raise HTTPException(404, f"Artifact {artifact_id} is not a trace.")
    return artifact


def open_trace(backend: Backend, artifact: ArtifactRow) -> Trace:
    if not backend.files.size(artifact):
        raise HTTPException(404, f"Trace {artifact.id} holds no samples.")
    return backend.traces.get(backend.files.path(artifact))


def _row(artifact_id: Id, session: Reading) -> ArtifactRow:
    return trace_row(session, artifact_id)


TheRow = Annotated[ArtifactRow, Depends(_row)]


def _trace(artifact: TheRow, backend: TheBackend) -> Trace:
    return open_trace(backend, artifact)


TheTrace = Annotated[Trace, Depends(_trace)]


async def _span(start_ns: TimeNs, end_ns: TimeNs) -> tuple[int, int]:
    if end_ns <= start_ns:
        raise BadInputError.at(("end_ns",), "The range is empty.", "Make it later than start_ns.")
    return start_ns, end_ns


Span = Annotated[tuple[int, int], Depends(_span)]

IdlePhase = Annotated[
    str | None, Query(description="The phase whose mean power the `net_` figures leave out.")
]


async def _baseline(
    idle: IdlePhase = None, idle_start_ns: TimeNs | None = None, idle_end_ns: TimeNs | None = None
) -> Baseline | None:
    if idle_start_ns is None and idle_end_ns is None:
        return idle
    if idle is not None or idle_start_ns is None or idle_end_ns is None:
        fix = "Give either idle, or both idle_start_ns and idle_end_ns."
        raise BadInputError.at(("idle",), "It is unclear when the board was idle.", fix)
    if idle_end_ns <= idle_start_ns:
        fix = "Make it later than idle_start_ns."
        raise BadInputError.at(("idle_end_ns",), "The idle range is empty.", fix)
    return idle_start_ns, idle_end_ns


def _gauge(trace: TheTrace, idle: Annotated[Baseline | None, Depends(_baseline)]) -> Gauge:
    return Gauge(trace, idle)


TheGauge = Annotated[Gauge, Depends(_gauge)]
