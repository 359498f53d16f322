# SPDX-License-Identifier: Apache-2.0
"""Several traces on one time axis, with the differences of their energy."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Depends, Query

from boardyard_backend.accounts.access import PEOPLE_ONLY
from boardyard_backend.context import Reading, TheBackend
from boardyard_backend.store.tables import ArtifactRow
from boardyard_backend.traces.lookup import Span, open_trace, trace_row
from boardyard_backend.traces.views import trace_listing
from boardyard_schemas.names import Id
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Gauge
from boardyard_schemas.traces.catalog import MAX_COMPARED, AlignedTrace, Anchor, Difference, Overlay
from boardyard_schemas.traces.comparison import Comparison

router = APIRouter(prefix="/overlay", tags=["traces"], dependencies=PEOPLE_ONLY)


@dataclass(frozen=True)
class _Compared:
    rows: list[ArtifactRow]
    comparison: Comparison


def _compared(
    session: Reading,
    backend: TheBackend,
    trace: Annotated[list[Id], Query(min_length=2, max_length=MAX_COMPARED)],
    marker: Annotated[str | None, Query(min_length=1, max_length=200)] = None,
    occurrence: Annotated[int, Query(ge=1, lt=2**31)] = 1,
) -> _Compared:
    if len(set(trace)) < len(trace):
        raise BadInputError.at(("trace",), "A trace is named twice.", "Name each once.")
    rows = [trace_row(session, trace_id) for trace_id in trace]
    anchor = None if marker is None else Anchor(name=marker, occurrence=occurrence)
    gauges = {row.id: Gauge(open_trace(backend, row)) for row in rows}
    return _Compared(rows, Comparison(gauges, anchor))


Compared = Annotated[_Compared, Depends(_compared)]


def _mixture(rows: list[ArtifactRow]) -> list[str]:
    if len({row.kind for row in rows}) == 1:
        return []
    observed = ", ".join(str(row.id) for row in rows if row.kind == "observed")
    return [f"Some of these are power as software observed it, and not a board's own: {observed}."]


@router.get("")
def get_overlay(compared: Compared, backend: TheBackend) -> Overlay:
    """The first trace is the baseline. With no marker, traces are lined up on their starts."""
    comparison = compared.comparison
    traces = []
    for row in compared.rows:
        start_ns, end_ns = comparison.extent(row.id)
        traces.append(
            AlignedTrace(
                trace=trace_listing(backend, row),
                zero_ns=comparison.zeros[row.id].time_ns,
                start_ns=start_ns,
                end_ns=end_ns,
            )
        )
    return Overlay(
        anchor=comparison.anchor,
        anchors=comparison.anchors(),
        traces=traces,
        phases=comparison.phases(),
        warnings=[*_mixture(compared.rows), *comparison.warnings()],
    )


@router.get("/window")
def compare_window(compared: Compared, span: Span) -> list[Difference]:
    """The range is counted from each trace's `zero_ns`."""
    return compared.comparison.over(*span)
