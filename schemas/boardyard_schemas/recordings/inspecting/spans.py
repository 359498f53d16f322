# SPDX-License-Identifier: Apache-2.0
"""Jobs, requests, interrupts, waits and phases: as lists, and as a timeline."""

from typing import Any

import numpy as np

from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.layout import UNFINISHED, Records, SpanKind
from boardyard_schemas.recordings.models import Bar, Lane, RecordingSpan, SpanPage, Timeline

_BAR_PIXELS = 3
"""Spans that start within so many pixels become one bar."""
_MOST_AROUND = 8


class _Lane:
    def __init__(self, spans: Records, kind: SpanKind, positions: Records) -> None:
        self.ids = np.flatnonzero(spans["kind"] == int(kind))
        self.firsts = spans["first"][self.ids].astype(np.intp)
        self.lasts = spans["last"][self.ids].astype(np.intp)
        self.starts, self.ends = positions[self.firsts], positions[self.lasts]
        self.reach = np.maximum.accumulate(self.lasts)
        """The latest event of any span so far. Spans may overlap, so `lasts` is in no order."""

    def overlapping(self, first: int, last: int) -> Records:
        low, high = np.searchsorted(self.reach, first), np.searchsorted(self.firsts, last, "right")
        return low + np.flatnonzero(self.lasts[low:high] >= first)


class Spans:
    def __init__(self, index: EventIndex) -> None:
        self._recording = index.recording
        self._is_timed = index.recording.duration_ns is not None
        self._positions = index.times if self._is_timed else np.arange(len(index))
        self.lanes = {
            kind: _Lane(index.recording.spans, kind, self._positions) for kind in SpanKind
        }

    def span(self, span_id: int) -> RecordingSpan:
        first, last, label, kind, flags, _ = self._recording.spans[span_id].tolist()
        start, end = self._positions[[first, last]].tolist()
        return RecordingSpan(
            id=span_id,
            kind=_name(SpanKind(kind)),
            number=int(np.searchsorted(self.lanes[kind].ids, span_id)) + 1,
            label=self._recording.text(label),
            first=first,
            last=last,
            start_ns=start if self._is_timed else None,
            duration_ns=end - start if self._is_timed else None,
            unfinished=bool(flags & UNFINISHED),
        )

    def page(self, kind: str, offset: int, limit: int) -> SpanPage:
        ids = self.lanes[SpanKind[kind.upper()]].ids
        spans = [self.span(span_id) for span_id in ids[offset : offset + limit].tolist()]
        return SpanPage(total=len(ids), offset=offset, spans=spans)

    def around(self, event: int) -> list[RecordingSpan]:
        rows = ((lane, lane.overlapping(event, event)) for lane in self.lanes.values())
        ids = sorted(i for lane, found in rows for i in lane.ids[found[-_MOST_AROUND:]].tolist())
        return [self.span(span_id) for span_id in ids]

    def timeline(self, start: int | None, end: int | None, pixels: int) -> Timeline:
        extent = int(self._positions[-1]) if len(self._positions) else 0
        start = min(max(start or 0, 0), extent)
        end = max(min(extent if end is None else end, extent), start + 1)
        edges = start + np.ceil(np.linspace(0, end - start, pixels + 1)).astype(np.int64)
        edges[-1] = end + 1
        firsts = np.searchsorted(self._positions, edges)
        return Timeline(
            axis="time" if self._is_timed else "events",
            extent=extent,
            start=start,
            end=end,
            lanes=[
                Lane(kind=_name(kind), total=len(lane.ids), bars=self._bars(lane, firsts))
                for kind, lane in self.lanes.items()
                if len(lane.ids)
            ],
            density=np.diff(firsts).tolist(),
            firsts=np.minimum(firsts[:-1], max(len(self._positions) - 1, 0)).tolist(),
        )

    def _bars(self, lane: _Lane, pixel_firsts: Records) -> list[Bar]:
        first = int(pixel_firsts[0])
        stop = int(np.searchsorted(lane.firsts, pixel_firsts[-1]))
        begun = lane.overlapping(first, first - 1)[:_MOST_AROUND]
        heads = np.unique(np.searchsorted(lane.firsts, pixel_firsts[:-1:_BAR_PIXELS]))
        heads = heads[heads < stop]
        ends = np.maximum.reduceat(lane.ends[:stop], heads) if len(heads) else heads
        rows, ends = np.append(begun, heads), np.append(lane.ends[begun], ends)
        counts = np.append(np.ones(len(begun), np.intp), np.diff(heads, append=stop))
        labels = self._recording.spans["label"][lane.ids[rows]]
        columns = (lane.starts[rows], ends, counts, lane.firsts[rows], lane.ids[rows], labels)
        return [
            Bar(
                start=start,
                end=end,
                count=count,
                first=event,
                span=span_id,
                label=self._recording.text(label) if count == 1 else None,
            )
            for start, end, count, event, span_id, label in np.column_stack(columns).tolist()
        ]


def _name(kind: SpanKind) -> Any:
    return kind.name.lower()
