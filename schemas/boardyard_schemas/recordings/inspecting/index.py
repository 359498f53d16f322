# SPDX-License-Identifier: Apache-2.0
"""The few narrow columns that a filter scans, in place of the file's wide records."""

import numpy as np

from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.inspecting.phrases import Phrases
from boardyard_schemas.recordings.inspecting.summary import banks_of
from boardyard_schemas.recordings.layout import ACCESSES, Flag, Kind, is_any
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.recordings.registers import RegisterTable, encode


class EventIndex:
    """Events that differ only in time and value are of one *sort*. Those with the same value too
    are one *case*. A filter judges each sort and each case once, and then looks every event up."""

    def __init__(self, recording: Recording, catalog: Catalog) -> None:
        events = recording.events
        self.recording = recording
        self.registers = RegisterTable(events, banks_of(recording, catalog))
        self.kinds, self.flags = events["kind"].copy(), events["flags"].astype(np.uint8)
        self.times = events["time_ns"].astype(np.int64)
        values = events["value"].copy()
        self.values = values if values.max(initial=0) >> 32 else values.astype(np.uint32)
        is_mark = self.kinds == int(Kind.MARK)
        subjects = np.where(is_mark, events["link"], self.registers.numbers).astype(np.uint64)
        key = subjects << 33 | events["source"].astype(np.uint64) << 12
        sorts, of_events = encode(key | self.flags.astype(np.uint16) << 4 | self.kinds)
        self.sorts = of_events.astype(np.min_scalar_type(len(sorts)))
        self.sort_kinds = (sorts & 15).astype(np.uint8)
        self.sort_flags = (sorts >> 4).astype(np.uint8)
        is_fixed = self.sort_flags & Flag.VALUE_IS_EXPRESSION == 0
        self.sort_has_value = is_any(self.sort_kinds, ACCESSES) & is_fixed
        self.sort_sources = (sorts >> 12 & 2**21 - 1).astype(np.intp)
        values, value_numbers = encode(self.values)
        cases, self.cases = encode(of_events.astype(np.int64) << 32 | value_numbers)
        self.case_sorts, self.case_values = cases >> 32, values[cases & 2**32 - 1]
        subjects, is_mark = (sorts >> 33).astype(np.intp), self.sort_kinds == int(Kind.MARK)
        self.sort_registers = np.where(is_mark, len(self.registers), subjects)
        """A mark has the number after the last."""
        self.mark_sorts = np.flatnonzero(is_mark)
        self.marks = Phrases(map(recording.text, subjects[is_mark].tolist()))
        self.sources = Phrases(
            map(self._source_text, range(len(recording.sections["sources"]) + 1))
        )
        repeats = self.flags & Flag.REPEAT != 0
        edges = np.flatnonzero(np.diff(repeats, prepend=False, append=False))
        self._loop_starts, self._loop_polls = edges[::2].copy(), edges[1::2].copy()

    def __len__(self) -> int:
        return len(self.kinds)

    def _source_text(self, ref: int) -> str:
        if not (source := self.recording.source(ref)):
            return ""
        place = f"{source.file}:{source.line}" if source.line else source.file
        return " ".join(filter(None, (source.function, source.caller, place)))

    def folded(self, index: int) -> int:
        loop = int(np.searchsorted(self._loop_polls, index))
        is_poll = loop < len(self._loop_polls) and self._loop_polls[loop] == index
        return index - int(self._loop_starts[loop]) if is_poll else 0
