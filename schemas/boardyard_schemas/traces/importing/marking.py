# SPDX-License-Identifier: Apache-2.0
"""Puts the windows of a marks file on a trace's clock."""

from dataclasses import dataclass
from pathlib import Path

from boardyard_schemas.traces.importing.errors import naming, refusal
from boardyard_schemas.traces.importing.marks import Marks, read_marks
from boardyard_schemas.traces.importing.planning.plan import Plan
from boardyard_schemas.traces.importing.recording.recorder import Recorder
from boardyard_schemas.traces.models import Marker
from boardyard_schemas.traces.reader import Trace


@dataclass
class Marking:
    path: Path | None
    """None if there is no marks file."""
    name: str
    operations: int | None

    def read(self, plan: Plan | None) -> Marks | None:
        if self.path is None:
            if self.operations:
                message = "There are no windows for the count of operations to apply to."
                raise refusal(message, "Give a marks file (--marks).")
            return None
        clock = plan.time_base.clock if plan and plan.time_base else None
        units = [use.unit for use in clock.parts] if clock else []
        is_elapsed = clock is not None and clock.zero == "own" and len(units) == 1
        with naming(self.name):
            return read_marks(self.path, units[0] if is_elapsed else None)

    def of_trace(self, trace: Trace, warnings: list[str]) -> list[Marker]:
        if (marks := self.read(None)) is None:
            return []
        started_at = trace.header.started_at if marks.is_dated else None
        zero_ns = round(started_at.timestamp() * 1e6) * 1000 if started_at else 0
        warnings += marks.warnings
        with naming(self.name):
            return marks.markers(zero_ns, started_at is not None, self.operations)

    def of_recording(self, marks: Marks | None, recorder: Recorder, is_whole: bool) -> list[Marker]:
        if marks is None:
            return []
        source, time_base = recorder.plan.source, recorder.plan.time_base
        clock = time_base.clock if time_base else None
        zero_ns, is_dated = recorder.zero_ns, clock is not None and clock.zero != "own"
        if marks.is_dated and not is_dated and source.started_at:
            zero_ns, is_dated = round(source.started_at.timestamp() * 1e6) * 1000, True
        source.warnings += marks.warnings
        with naming(self.name):
            if recorder.order and recorder.order.restarts.count:
                message = "The samples' clock restarts, so it is unclear where the windows lie."
                raise refusal(message, "Put each recording in a file of its own.")
            markers = marks.markers(zero_ns, is_dated, self.operations)
            times_ns = [marker.time_ns for marker in markers]
            if is_whole and (max(times_ns) < 0 or min(times_ns) > recorder.last_ns):
                fix = "Give the windows on the same clock as the samples, and in the same zone."
                raise refusal("No window lies within the samples.", fix)
        return markers
