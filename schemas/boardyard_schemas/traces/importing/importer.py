# SPDX-License-Identifier: Apache-2.0
"""Imports a file, or shows how it would be imported. Bad input raises BadInputError."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from boardyard_schemas.files.errors import naming
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces.importing.cells.units import symbols
from boardyard_schemas.traces.importing.formats import native
from boardyard_schemas.traces.importing.marking import Marking
from boardyard_schemas.traces.importing.models import (
    MAX_UNPACKED_BYTES,
    ColumnRole,
    ImportOptions,
    ImportPreview,
)
from boardyard_schemas.traces.importing.opening import open_source
from boardyard_schemas.traces.importing.planning.plan import Plan
from boardyard_schemas.traces.importing.recording.recorder import Recorder
from boardyard_schemas.traces.importing.source import Source

PREVIEW_ROWS = 12
_MARKS_FILE = "the marks file"

_T = TypeVar("_T")


def import_trace(
    source: Path,
    target: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    marks: Path | None = None,
    marks_name: str = _MARKS_FILE,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
    check_room: Callable[[], None] = lambda: None,
) -> None:
    """Writes a trace at `target`, which must not exist, and does not after a refusal.

    The names are those by which the user knows the files. `check_room` may raise between batches.
    """
    name = name or str(source)
    if target.exists():
        raise FileExistsError(f"{target} exists already")
    marking = Marking(marks, marks_name, options.operations)
    try:
        with naming(name), open_source(source, name, options, max_unpacked_bytes) as opened:
            if isinstance(opened, Path):
                with native.open_native(opened, options) as trace:
                    warnings: list[str] = []
                    native.copy_trace(trace, target, marking.of_trace(trace, warnings), warnings)
                return
            plan = Plan(opened, options)
            plan.check()
            with ExitStack() as stack:
                recorder = Recorder(stack, plan, target, Path(name).name)
                windows = marking.read(plan)
                batches = stack.enter_context(closing(opened.read(plan.readers())))
                recorder.record(_each_after(check_room, batches))
                recorder.finish(marking.of_recording(windows, recorder, is_whole=True))
    except BaseException:
        target.unlink(missing_ok=True)
        raise


def preview_import(
    source: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    marks: Path | None = None,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
) -> ImportPreview:
    """Imports the file's start. What would refuse it is given as `problems`, and not raised."""
    marking = Marking(marks, _MARKS_FILE, options.operations)
    units = {role: symbols(role) for role in ColumnRole}
    shown: dict[str, object] = {"units": units}
    try:
        with open_source(source, name or source.name, options, max_unpacked_bytes) as opened:
            if isinstance(opened, Path):
                _preview_native(opened, options, marking, shown)
            else:
                _preview_table(opened, options, marking, shown)
    except BadInputError as error:
        place = f"In {error.source}: " if error.source else ""
        shown["problems"] = [
            problem.model_copy(update={"message": place + problem.message})
            for problem in error.problems
        ]
    return ImportPreview.model_validate(shown)


def _each_after(check: Callable[[], None], batches: Iterable[_T]) -> Iterator[_T]:
    for batch in batches:
        check()
        yield batch


def _preview_native(
    path: Path, options: ImportOptions, marking: Marking, shown: dict[str, object]
) -> None:
    shown["format"] = native.FORMAT
    with native.open_native(path, options) as trace:
        header, warnings = trace.header, list(trace.info().notes.warnings)
        shown["time_basis"] = f"{header.rate_hz:.9g} Hz" if header.rate_hz else "its own stamps"
        shown |= {"rails": header.rails, "total_rail": header.total_rail, "warnings": warnings}
        shown["windows"] = len(marking.of_trace(trace, warnings)) // 2


def _preview_table(
    source: Source, options: ImportOptions, marking: Marking, shown: dict[str, object]
) -> None:
    plan = Plan(source, options)
    cells = (column.cells[:PREVIEW_ROWS] for column in source.columns)
    shown |= {
        "format": source.format,
        "columns": [use.preview() for use in plan.uses],
        "rows": [[cell[:200] for cell in row] for row in zip(*cells, strict=True)],
        "time_basis": plan.time_base and plan.time_base.description,
        "rails": [rail.name for rail in plan.rails],
        "total_rail": plan.total_rail,
        "warnings": source.warnings,
    }
    plan.check()
    with TemporaryDirectory(prefix="boardyard-preview-") as folder, ExitStack() as stack:
        recorder = Recorder(stack, plan, Path(folder, "start.trace"), "preview")
        batches = stack.enter_context(closing(source.read(plan.readers())))
        recorder.record(islice(batches, 2))
        markers = marking.of_recording(marking.read(plan), recorder, is_whole=False)
        shown |= {
            "windows": len(markers) // 2,
            "warnings": list(dict.fromkeys(recorder.warnings())),
        }
