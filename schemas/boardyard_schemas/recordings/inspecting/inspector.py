# SPDX-License-Identifier: Apache-2.0
"""Everything that can be asked of one recording."""

from collections.abc import Collection
from functools import cache, lru_cache

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings import layout, models
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.inspecting import soundness
from boardyard_schemas.recordings.inspecting.address_space import describe_address_space
from boardyard_schemas.recordings.inspecting.decoding import decode, padded_hex
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.jobs import Jobs
from boardyard_schemas.recordings.inspecting.memory import DeviceMemory
from boardyard_schemas.recordings.inspecting.rows import Rows
from boardyard_schemas.recordings.inspecting.selection import Selection
from boardyard_schemas.recordings.inspecting.spans import Spans
from boardyard_schemas.recordings.inspecting.statistics import gather_statistics
from boardyard_schemas.recordings.inspecting.summary import summarize
from boardyard_schemas.recordings.inspecting.template import Dependencies
from boardyard_schemas.recordings.layout import Flag, Kind
from boardyard_schemas.recordings.models import EventFilter, Position
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.recordings.signing import check_signature

_EVERYTHING = EventFilter()
_SIZELESS = (Kind.WAIT_IRQ, Kind.DELAY, Kind.PAGE_TABLE, Kind.UNMAP, Kind.MARK, *layout.ACCESSES)


class Inspector:
    """Making one reads every event, so keep it. Threads may share it."""

    def __init__(self, recording: Recording, catalog: Catalog) -> None:
        self.recording = recording
        self.index = index = EventIndex(recording, catalog)
        self.rows = Rows(index)
        self._spans = spans = Spans(index)
        self._memory = memory = DeviceMemory(index)
        self._jobs = jobs = Jobs(index, memory)
        self._dependencies = Dependencies(index, self.rows)

        # None of these refers to self, so the last user's leaving frees the index at once.
        def select(wanted: str, also: str) -> Selection:
            return Selection(index, EventFilter.model_validate_json(wanted), also)

        self._select = lru_cache(maxsize=16)(select)
        self.summary = cache(lambda: summarize(recording, catalog))
        self.statistics = cache(lambda: gather_statistics(index))
        self.address_space = cache(lambda: describe_address_space(recording, memory, jobs.heads()))
        self.template = cache(self._dependencies.template)
        self._signature = lru_cache(maxsize=2)(lambda keys: check_signature(recording, keys))
        examiner = soundness.Examiner(index, memory, self._dependencies, spans, jobs)
        self._findings = cache(examiner.findings)

    def _selection(self, wanted: EventFilter, also: str = "") -> Selection:
        return self._select(wanted.model_dump_json(), also)

    def events(
        self, wanted: EventFilter = _EVERYTHING, offset: int = 0, limit: int = 100
    ) -> models.EventPage:
        selection = self._selection(wanted)
        events = [self.rows.event(index) for index in selection.events(offset, limit)]
        return models.EventPage(total=len(selection), offset=offset, events=events)

    def locate(self, index: int, wanted: EventFilter = _EVERYTHING) -> Position:
        """The event's row, or else the nearest later one, or else the last."""
        _require("event", index, len(self.index))
        if not (selection := self._selection(wanted)):
            return Position(index=None, row=None)
        row = min(selection.rows_before(index), len(selection) - 1)
        return Position(index=selection.events(row, 1)[0], row=row)

    def search(
        self, text: str, wanted: EventFilter = _EVERYTHING, start: int = 0, backwards: bool = False
    ) -> Position:
        """The nearest row that matches, from event `start` on or back, and round the ends."""
        if not (found := self._selection(wanted, text)):
            return Position(index=None, row=None, matches=0)
        start = min(max(start, -1), len(self.index))
        nearest = (
            found.rows_before(start + 1) - 1 if backwards else found.rows_before(max(start, 0))
        )
        (index,) = found.events(nearest % len(found), 1)
        row = self._selection(wanted).rows_before(index)
        return Position(index=index, row=row, matches=len(found))

    def event(self, index: int) -> models.EventDetail:
        _require("event", index, len(self.index))
        record, register = self.rows.record(index), self.rows.register(index)
        event, formulas = self.rows.event(index), self._dependencies.formulas(index)
        computed = {formula.role: formula.recorded for formula in formulas}
        value = computed.get("value", event.value) if record.kind in layout.ACCESSES else None
        has_mask = record.kind in layout.ACCESSES and "size" not in computed
        return models.EventDetail(
            event=event,
            action=self.rows.action(index),
            bank=self.index.registers.banks[record.bank].name if record.bank else None,
            address=computed.get("address", hex(record.address)) if event.target else None,
            width=record.width or None,
            description=register and register.description,
            varies=register and register.varies,
            fields=decode(register, int(value, 16)) if value else [],
            mask=padded_hex(record.extent, record.width) if has_mask else None,
            size=None if record.kind in _SIZELESS or "size" in computed else record.extent,
            timeout_us=record.timeout_us or None,
            replayed=record.kind != Kind.MARK
            and not record.flags & (Flag.NOT_REPLAYED | Flag.REPEAT),
            line=record.line or None,
            yields=self._dependencies.variable(record.variable) if record.variable else None,
            formulas=formulas,
            within=self._spans.around(index),
        )

    def timeline(
        self, start: int | None = None, end: int | None = None, pixels: int = 1000
    ) -> models.Timeline:
        return self._spans.timeline(start, end, pixels)

    def spans(
        self, kind: models.SpanKindName, offset: int = 0, limit: int = 100
    ) -> models.SpanPage:
        return self._spans.page(kind, offset, limit)

    def job(self, span_id: int) -> models.Job:
        _require("span", span_id, len(self.recording.spans))
        return self._jobs.job(self._spans.span(span_id))

    def memory(self, address: int, size: int, at: int | None = None) -> models.Memory:
        return models.Memory(address=hex(address), data=self._memory.read(address, size, at))

    def verdict(self, trusted: Collection[str] = ()) -> models.RecordingVerdict:
        signature, findings = self._signature(frozenset(trusted)), self._findings()
        has_error = any(finding.severity == "error" for finding in findings)
        return models.RecordingVerdict(
            sound=not has_error and signature.state != "invalid",
            signature=signature,
            findings=findings,
            checked=soundness.CHECKED,
        )


def _require(noun: str, number: int, count: int) -> None:
    if not 0 <= number < count:
        fix = f"Give a number from 0 to {count - 1}." if count else "This recording has none."
        raise BadInputError.at((), f"There is no {noun} {number}.", fix)
