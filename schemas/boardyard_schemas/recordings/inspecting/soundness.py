# SPDX-License-Identifier: Apache-2.0
"""What is wrong with a recording whose bytes obey the format."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.errors import DamageError
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.jobs import Jobs
from boardyard_schemas.recordings.inspecting.memory import DeviceMemory
from boardyard_schemas.recordings.inspecting.spans import Spans
from boardyard_schemas.recordings.inspecting.summary import system_of
from boardyard_schemas.recordings.inspecting.template import FIELDS, Dependencies
from boardyard_schemas.recordings.layout import Flag, Kind, Records, Role, SpanKind
from boardyard_schemas.recordings.models import Finding

MAX_DESCRIPTORS = 2000
CHECKED = [
    "Checksums, limits, and every reference and bound of the format",
    "Every dump unpacks",
    "Accesses are to registers that the device has",
    "Data moves only within mapped memory and within its buffers",
    "Variables are set before they are used, and constraints hold for the recorded values",
    f"Jobs and requests end, and the first {MAX_DESCRIPTORS:,} descriptors decode",
]

Severity = Literal["error", "warning"]


def _found(severity: Severity, message: str, events: Sequence[int] | Records) -> Iterator[Finding]:
    if len(events):
        yield Finding(severity=severity, message=message, event=np.min(events), count=len(events))


@dataclass
class Examiner:
    index: EventIndex
    memory: DeviceMemory
    dependencies: Dependencies
    spans: Spans
    jobs: Jobs

    def findings(self) -> list[Finding]:
        # A log is only what was seen, perhaps from midway, and is not going to be replayed.
        fault: Severity = "warning" if system_of(self.index.recording) == "log" else "error"
        broken_dumps = list(self._dumps())
        findings = [
            *broken_dumps,
            *self._registers(fault),
            *self._memory(fault),
            *self._variables(),
            *self._constraints(),
            *self._jobs(decode=not broken_dumps),
        ]
        return sorted(findings, key=lambda finding: finding.severity != "error")

    def _where(self, *kinds: Kind) -> tuple[Records, Records]:
        indexes = np.flatnonzero(layout.is_any(self.index.kinds, kinds))
        return indexes, self.index.recording.events[indexes]

    def _dumps(self) -> Iterator[Finding]:
        messages = []
        for ref in range(1, len(self.index.recording.sections["dumps"]) + 1):
            try:
                self.index.recording.dump(ref)
            except DamageError as error:
                messages.append(error.problems[0].message)
        if messages:
            yield Finding(severity="error", message=messages[0], event=None, count=len(messages))

    def _registers(self, fault: Severity) -> Iterator[Finding]:
        table = self.index.registers
        unknown = np.array([bank.block is not None for bank in table.banks])[table.bank_refs]
        unknown[list(table.known)] = False
        message = "An access is to an offset at which the device's map has no register."
        yield from _found(fault, message, np.flatnonzero(unknown[table.numbers]))
        read_only = np.zeros(len(table), bool)
        read_only[[number for number, known in table.known.items() if known.access == "ro"]] = True
        written = np.flatnonzero(read_only[table.numbers] & (self.index.kinds == int(Kind.WRITE)))
        yield from _found("warning", "A read-only register is written.", written)
        for bank in table.banks[1:]:
            if bank.block is None:
                message = (
                    f"There is no register map for {bank.name}, so its accesses are unchecked."
                )
                yield Finding(severity="warning", message=message, event=None, count=1)

    def _memory(self, fault: Severity) -> Iterator[Finding]:
        for message, events in self.memory.history.mistakes.items():
            yield from _found(fault, message, events)
        indexes, uploads = self._where(Kind.UPLOAD)
        yield from _found(
            fault, "The dump for an upload is missing.", indexes[uploads["link"] == 0]
        )
        indexes, copies = self._where(*layout.COPIES)
        buffers = self.index.recording.sections["buffers"][copies["link"].astype(np.intp) - 1]
        fixed = copies["flags"] & (Flag.VALUE_IS_EXPRESSION | Flag.EXTENT_IS_EXPRESSION) == 0
        room = buffers["size"] - np.minimum(copies["value"], buffers["size"])
        beyond = fixed & (buffers["size"] != 0) & (copies["extent"] > room)
        yield from _found("error", "A copy goes past the end of its buffer.", indexes[beyond])
        backwards = (copies["kind"] == int(Kind.COPY_OUT)) & (buffers["role"] == int(Role.INPUT))
        yield from _found("error", "A copy writes to an input.", indexes[backwards])

    def _variables(self) -> Iterator[Finding]:
        yielded_by = self.index.recording.sections["variables"]["event"]
        early, undefined, broken = [], [], []
        for field in FIELDS if len(self.index.recording.sections["terms"]) else ():
            for expression, events in self.dependencies.users(field).items():
                named = self.dependencies.named_in(expression)
                ready = max((int(yielded_by[ref - 1]) for ref in named), default=0)
                # A constraint may name its own event's result.
                early += events[events < ready - (field == "constraint")].tolist()
                if (value := self.dependencies.recorded(expression)) is None:
                    undefined += events.tolist()
                elif field == "constraint" and not value:
                    broken += events.tolist()
        yield from _found("error", "A variable is used before the event that yields it.", early)
        yield from _found("error", "With the recorded values, this divides by 0.", undefined)
        yield from _found("error", "The recorded value breaks its own constraint.", broken)

    def _constraints(self) -> Iterator[Finding]:
        template = self.dependencies.template()
        results = {variable.name for variable in template.results}
        for constraint in template.constraints:
            if results.intersection(constraint.depends_on):
                message = f"{constraint.text} selects the template, but names an event's result."
            elif not constraint.holds:
                message = f"The recorded parameters break {constraint.text}."
            else:
                continue
            yield Finding(severity="error", message=message, event=None, count=1)

    def _jobs(self, decode: bool) -> Iterator[Finding]:
        spans = self.index.recording.spans
        for kind in (SpanKind.JOB, SpanKind.REQUEST):
            unfinished = spans["first"][(spans["kind"] == int(kind)) & (spans["flags"] != 0)]
            yield from _found("warning", f"A {kind.name.lower()} is not seen to end.", unfinished)
        garbled, left = [], MAX_DESCRIPTORS
        for span_id in self.spans.lanes[SpanKind.JOB].ids[: MAX_DESCRIPTORS * decode].tolist():
            job = self.jobs.job(self.spans.span(span_id))
            if any(descriptor.garbage for descriptor in job.descriptors):
                garbled.append(job.span.first)
            if (left := left - len(job.descriptors)) <= 0:
                break
        yield from _found("warning", "A job's descriptor is garbage.", garbled)
