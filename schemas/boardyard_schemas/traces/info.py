# SPDX-License-Identifier: Apache-2.0
"""Everything about a trace but its samples."""

from collections.abc import Iterable

from boardyard_schemas.traces import phases
from boardyard_schemas.traces.models import Gap, Marker, TraceInfo, TraceNotes
from boardyard_schemas.traces.snapshot import Snapshot


def describe(snapshot: Snapshot) -> TraceInfo:
    timeline, starts_ns = snapshot.timeline, snapshot.index.run_start_ns
    markers = phases.in_order(
        _current(event for event in snapshot.events if isinstance(event, Marker))
    )
    return TraceInfo(
        header=timeline.layout.header,
        samples=snapshot.index.samples,
        start_ns=starts_ns[0] if starts_ns else None,
        end_ns=timeline.run_end_ns(len(starts_ns) - 1) if starts_ns else None,
        finished=snapshot.finished,
        gaps=[
            Gap(start_ns=min(timeline.run_end_ns(run), resumes_ns), end_ns=resumes_ns)
            for run, resumes_ns in enumerate(starts_ns[1:])
        ],
        markers=markers,
        phases=phases.pair(markers),
        notes=_combine(event for event in snapshot.events if isinstance(event, TraceNotes)),
    )


def _current(markers: Iterable[Marker]) -> Iterable[Marker]:
    """Leaves out each marker that a later one has replaced."""
    return {-1 - at if m.id is None else m.id: m for at, m in enumerate(markers)}.values()


def _combine(notes: Iterable[TraceNotes]) -> TraceNotes:
    figures = {}
    warnings = []
    for note in notes:
        figures.update(note.model_dump(exclude_none=True, exclude={"warnings"}))
        warnings += note.warnings
    return TraceNotes(**figures, warnings=warnings)
