# SPDX-License-Identifier: Apache-2.0
"""Puts the windows of a marks file on a trace's clock."""

from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from boardyard_schemas.files.errors import naming, refusal
from boardyard_schemas.traces.importing.marks import Marks, read_marks
from boardyard_schemas.traces.importing.planning.clock import Zero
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
        with naming(self.name):
            markers = marks.markers(*_first(marks, trace.header.started_at), self.operations)
        warnings += marks.warnings
        return markers

    def of_recording(self, marks: Marks | None, recorder: Recorder, is_whole: bool) -> list[Marker]:
        if marks is None:
            return []
        source, time_base = recorder.plan.source, recorder.plan.time_base
        first_ns, zero = _first(marks, source.started_at)
        if zero == "own":
            first_ns = recorder.zero_ns
            zero = time_base.clock.zero if time_base and time_base.clock else zero
        with naming(self.name):
            if recorder.order and recorder.order.restarts.count:
                message = "The samples' clock restarts, so it is unclear where the windows lie."
                raise refusal(message, "Put each recording in a file of its own.")
            markers = marks.markers(first_ns, zero, self.operations)
            times_ns = [marker.time_ns for marker in markers]
            if is_whole and (max(times_ns) < 0 or min(times_ns) > recorder.last_ns):
                fix = "Give the windows on the same clock as the samples, and in the same zone."
                raise refusal("No window lies within the samples.", fix)
        source.warnings += marks.warnings
        return markers


def _first(marks: Marks, started_at: datetime | None) -> tuple[int, Zero]:
    """When the samples start, on the kind of clock that the marks use if that is known."""
    if marks.zero == "own" or started_at is None:
        return 0, "own"
    return round(started_at.timestamp() * 1e6) * 1000, "utc"
