# SPDX-License-Identifier: Apache-2.0
"""Power traces, finished or still growing. Times are nanoseconds on the trace's clock."""

from typing import Annotated

from fastapi import APIRouter, Depends, HTTPException, Query

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Reading, TheBackend, require
from boardyard_backend.store.tables import ArtifactRow
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Trace
from boardyard_schemas.traces.models import (
    MAX_PIXELS,
    PhaseStats,
    TimeNs,
    TraceInfo,
    TraceView,
    WindowStats,
)

router = APIRouter(prefix="/traces/{artifact_id}", tags=["traces"], dependencies=PEOPLE_ONLY)


def _trace(artifact_id: Id, session: Reading, backend: TheBackend) -> Trace:
    artifact = require(session, ArtifactRow, artifact_id)
    if artifact.kind != "trace" or not backend.files.size(artifact):
        raise HTTPException(404, f"Artifact {artifact_id} holds no trace.")
    return backend.traces.get(backend.files.path(artifact))


async def _span(start_ns: TimeNs, end_ns: TimeNs) -> tuple[int, int]:
    if end_ns <= start_ns:
        raise BadInputError.at(("end_ns",), "The range is empty.", "Make it later than start_ns.")
    return start_ns, end_ns


TheTrace = Annotated[Trace, Depends(_trace)]
Span = Annotated[tuple[int, int], Depends(_span)]


@router.get("")
def get_trace(trace: TheTrace) -> TraceInfo:
    return trace.info()


@router.get("/view")
def view_trace(
    trace: TheTrace, span: Span, pixels: Annotated[int, Query(ge=1, le=MAX_PIXELS)] = 1000
) -> TraceView:
    return trace.view(*span, pixels)


@router.get("/window")
def measure_window(trace: TheTrace, span: Span) -> WindowStats:
    return trace.window(*span)


@router.get("/phases")
def measure_phases(trace: TheTrace) -> list[PhaseStats]:
    return trace.phase_stats()
