# SPDX-License-Identifier: Apache-2.0
"""Answers what `recording inspect` was asked. JSON with no question needs no index."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, TypeVar

from boardyard.recordings import event_report, report
from boardyard_schemas.base import Model
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.devices.catalog import Catalog
from boardyard_schemas.recordings.inspecting.inspector import Inspector
from boardyard_schemas.recordings.inspecting.summary import summarize
from boardyard_schemas.recordings.models import MAX_PAGE, EventFilter, EventPage, SpanKindName
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.recordings.signing import check_signature
from boardyard_schemas.units import counted

_M = TypeVar("_M", bound=Model)
_GLANCE_ROWS = 10


class _Answer(NamedTuple):
    model: Model
    show: Callable[[], None]


@dataclass
class Inspection:
    """Gathers every answer first, so that a refusal follows no output."""

    recording: Recording
    catalog: Catalog

    def __post_init__(self) -> None:
        self._summary = summarize(self.recording, self.catalog)
        self._answers: dict[str, _Answer] = {}

    @cached_property
    def _inspector(self) -> Inspector:
        return Inspector(self.recording, self.catalog)

    def ask_events(self, wanted: EventFilter, limit: int) -> None:
        page = self._inspector.events(wanted, 0, min(limit, MAX_PAGE))
        events, count = list(page.events), min(limit, page.total)
        for offset in range(MAX_PAGE, count, MAX_PAGE):
            events += self._inspector.events(wanted, offset, min(count - offset, MAX_PAGE)).events
        rows = EventPage(total=page.total, offset=0, events=events)
        self._add("rows", rows, event_report.print_events)

    def ask_event(self, index: int) -> None:
        self._add("event", self._inspector.event(index), event_report.print_event)

    def ask_job(self, number: int) -> None:
        """A request, if it has those and no jobs."""
        page = self._inspector.spans(self._work, number - 1, 1)
        if not page.spans:
            message = f"The recording has {counted(page.total, self._work)}."
            fix = f"Give 1 to {page.total}." if page.total else "Leave it out."
            raise BadInputError.at(("--job",), message, fix)
        self._add("job", self._inspector.job(page.spans[0].id), event_report.print_job)

    def ask_registers(self) -> None:
        self._add("statistics", self._inspector.statistics(), report.print_statistics)

    def ask_address_space(self) -> None:
        self._add("address_space", self._inspector.address_space(), report.print_address_space)

    def ask_memory(self, address: int, size: int, at: int | None) -> None:
        self._add("memory", self._inspector.memory(address, size, at), report.print_memory)

    def ask_template(self) -> None:
        self._add("template", self._inspector.template(), report.print_template)

    def print_json(self) -> None:
        parts = {key: answer.model for key, answer in self._answers.items()}
        parts = {"signature": check_signature(self.recording, ()), **parts}
        dumped = {key: part.model_dump(mode="json") for key, part in parts.items()}
        print(json.dumps(self._summary.model_dump(mode="json") | dumped, indent=2))

    def print_for_people(self) -> None:
        if not self._answers:
            self._ask_for_a_glance()
        for position, answer in enumerate(self._answers.values()):
            if position:
                print()
            answer.show()

    @property
    def _work(self) -> SpanKindName:
        return "request" if self._summary.requests and not self._summary.jobs else "job"

    def _ask_for_a_glance(self) -> None:
        signature = check_signature(self.recording, ())
        self._add("summary", self._summary, partial(report.print_summary, signature=signature))
        if (spans := self._inspector.spans(self._work, 0, _GLANCE_ROWS)).spans:
            self._add("spans", spans, event_report.print_spans)
        if (statistics := self._inspector.statistics()).registers:
            busiest = {"registers": statistics.registers[:_GLANCE_ROWS]}
            self._add("statistics", statistics.model_copy(update=busiest), report.print_statistics)
        if self._summary.parameters:
            self.ask_template()

    def _add(self, key: str, model: _M, show: Callable[[_M], None]) -> None:
        self._answers[key] = _Answer(model, partial(show, model))
