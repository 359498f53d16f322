# SPDX-License-Identifier: Apache-2.0
"""Power traces, finished or still growing."""

from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, Query, Request
from fastapi.responses import StreamingResponse

from boardyard_backend.accounts.access import PEOPLE_ONLY, Person
from boardyard_backend.artifacts.shelves import delete_import, newest_first
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.downloads import Download
from boardyard_backend.paging import Limit, Offset
from boardyard_backend.store.database import announce
from boardyard_backend.store.tables import ArtifactRow
from boardyard_backend.traces.lanes import lanes_under
from boardyard_backend.traces.lookup import Span, TheGauge, TheRow, TheTrace, trace_row
from boardyard_backend.traces.views import trace_listing
from boardyard_schemas.listings import Page
from boardyard_schemas.names import Id
from boardyard_schemas.traces import MAX_PIXELS, Measurement, TraceInfo, TraceView
from boardyard_schemas.traces.catalog import TraceListing
from boardyard_schemas.traces.exporting import FORMATS, FormatName, export
from boardyard_schemas.traces.models import TimeNs

router = APIRouter(prefix="/traces", tags=["traces"], dependencies=PEOPLE_ONLY)


@router.get("")
def list_traces(
    session: Reading,
    backend: TheBackend,
    imported: bool | None = None,
    offset: Offset = 0,
    limit: Limit = 50,
) -> Page[TraceListing]:
    """Newest first."""
    # The power of a person's lease is kept only to be shown live.
    kept = ArtifactRow.attempt_id.is_not(None) | ArtifactRow.lease_id.is_(None)
    traces = (ArtifactRow.kind == "trace") & kept
    rows, total = newest_first(session, traces, imported, offset, limit)
    return Page(items=tuple(trace_listing(backend, row) for row in rows), total=total)


@router.get("/{artifact_id}")
def get_trace(trace: TheTrace) -> TraceInfo:
    return trace.info()


@router.delete("/{artifact_id}", status_code=204)
def delete_trace(artifact_id: Id, caller: Person, request: Request, backend: TheBackend) -> None:
    """Only an import: a run's trace is the evidence for its figures."""
    with backend.database.writing() as session:
        delete_import(session, trace_row(session, artifact_id), "trace", caller, request)
        announce(session, "traces")


@router.get("/{artifact_id}/listing")
def get_trace_listing(artifact: TheRow, backend: TheBackend) -> TraceListing:
    return trace_listing(backend, artifact)


@router.get("/{artifact_id}/view")
def view_trace(
    trace: TheTrace, span: Span, pixels: Annotated[int, Query(ge=1, le=MAX_PIXELS)] = 1000
) -> TraceView:
    return trace.view(*span, pixels)


@router.get("/{artifact_id}/window")
def measure_window(gauge: TheGauge, span: Span) -> Measurement:
    return gauge.range(*span)


@router.get("/{artifact_id}/phases")
def measure_phases(gauge: TheGauge) -> list[Measurement]:
    """One for each name, in order of first start."""
    return gauge.by_name()


@router.get("/{artifact_id}/occurrences")
def measure_occurrences(
    gauge: TheGauge, name: str, offset: Offset = 0, limit: Limit = 50
) -> Page[Measurement]:
    """Each ended phase of one name, in order of start."""
    phases = gauge.occurrences(name)
    return Page(items=tuple(map(gauge.phase, phases[offset : offset + limit])), total=len(phases))


@router.get(
    "/{artifact_id}/export",
    response_class=StreamingResponse,
    responses={200: {"content": {kind.media_type: {} for kind in FORMATS.values()}}},
)
def export_trace(
    artifact: TheRow,
    trace: TheTrace,
    backend: TheBackend,
    format_name: Annotated[FormatName, Query(alias="format")],
    start_ns: TimeNs | None = None,
    end_ns: TimeNs | None = None,
) -> StreamingResponse:
    """Every sample in the range; by default, the whole trace."""
    kind = FORMATS[format_name]
    name = f"{PurePath(artifact.name).stem}-{artifact.id}{kind.suffix}"
    lanes = lanes_under(backend, artifact) if format_name == "perfetto" else None
    return Download(export(trace, format_name, start_ns, end_ns, lanes), name, kind.media_type)
