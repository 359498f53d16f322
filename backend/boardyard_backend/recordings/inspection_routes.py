# SPDX-License-Identifier: Apache-2.0
"""Questions about one recording, and comparisons of two. The first waits for an index."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Annotated

from fastapi import APIRouter, HTTPException, Query

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import TheBackend
from boardyard_backend.paging import Offset
from boardyard_backend.recordings.lookup import TheComparison, TheFilter, TheInspector, Words
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.comparing.models import Diff, DiffPage
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.models import (
    MAX_MEMORY_BYTES,
    MAX_PAGE,
    MAX_PIXELS,
    AddressSpace,
    EventDetail,
    EventIndex,
    EventPage,
    Hex,
    Job,
    Memory,
    Position,
    RecordingVerdict,
    SpanKindName,
    SpanPage,
    Statistics,
    Template,
    Timeline,
)

router = APIRouter(
    prefix="/recordings/{recording_id}", tags=["recordings"], dependencies=PEOPLE_ONLY
)

_Limit = Annotated[int, Query(ge=1, le=MAX_PAGE)]
_Moment = Annotated[int | None, Query(ge=0, lt=2**53)]


@contextmanager
def _or_not_found() -> Iterator[None]:
    try:
        yield
    except BadInputError as error:
        raise HTTPException(409 if isinstance(error, DamageError) else 404, str(error)) from error


@router.get("/events")
def list_events(
    inspector: TheInspector, wanted: TheFilter, offset: Offset = 0, limit: _Limit = 100
) -> EventPage:
    return inspector.events(wanted, offset, limit)


@router.get("/position")
def locate_event(inspector: TheInspector, wanted: TheFilter, index: EventIndex) -> Position:
    """The event's row under the filter; else the nearest later row, or the last."""
    return inspector.locate(index, wanted)


@router.get("/search")
def search_events(
    inspector: TheInspector,
    wanted: TheFilter,
    text: Words,
    start: EventIndex = 0,
    backwards: bool = False,
) -> Position:
    """The first row that matches from the event `start` on, wrapping round."""
    return inspector.search(text, wanted, start, backwards)


@router.get("/events/{index}")
def get_event(inspector: TheInspector, index: EventIndex) -> EventDetail:
    with _or_not_found():
        return inspector.event(index)


@router.get("/timeline")
def get_recording_timeline(
    inspector: TheInspector,
    start: _Moment = None,
    end: _Moment = None,
    pixels: Annotated[int, Query(ge=1, le=MAX_PIXELS)] = 1000,
) -> Timeline:
    """By default, of the whole recording."""
    return inspector.timeline(start, end, pixels)


@router.get("/spans")
def list_spans(
    inspector: TheInspector, kind: SpanKindName, offset: Offset = 0, limit: _Limit = 100
) -> SpanPage:
    return inspector.spans(kind, offset, limit)


@router.get("/spans/{span_id}")
def get_span(inspector: TheInspector, span_id: EventIndex) -> Job:
    """Only jobs and requests have settings."""
    with _or_not_found():
        return inspector.job(span_id)


@router.get("/statistics")
def get_register_statistics(inspector: TheInspector) -> Statistics:
    return inspector.statistics()


@router.get("/address-space")
def get_address_space(inspector: TheInspector) -> AddressSpace:
    return inspector.address_space()


@router.get("/memory")
def get_memory(
    inspector: TheInspector,
    address: Hex,
    size: Annotated[int, Query(ge=1, le=MAX_MEMORY_BYTES)] = 256,
    at: EventIndex | None = None,
) -> Memory:
    """As uploaded up to the event `at`; by default, up to the end."""
    with _or_not_found():
        return inspector.memory(int(address, 16), size, at)


@router.get("/template")
def get_recording_template(inspector: TheInspector) -> Template:
    return inspector.template()


@router.get("/verdict")
def get_recording_verdict(inspector: TheInspector, backend: TheBackend) -> RecordingVerdict:
    """The one key that it trusts is the lab's."""
    return inspector.verdict([backend.signing_key.public().hex])


@router.get("/diff/{other_id}")
def diff_recordings(compared: TheComparison) -> Diff:
    """This recording is A, and the other is B."""
    return compared.diff


@router.get("/diff/{other_id}/rows")
def list_diff_rows(compared: TheComparison, offset: Offset = 0, limit: _Limit = 100) -> DiffPage:
    return compared.comparison.rows(offset, limit)
