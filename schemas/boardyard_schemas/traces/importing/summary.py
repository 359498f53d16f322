# SPDX-License-Identifier: Apache-2.0
"""The figures of any file that can be imported."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from boardyard_schemas.files.errors import naming
from boardyard_schemas.traces.blocks import MAGIC
from boardyard_schemas.traces.figures import TraceSummary
from boardyard_schemas.traces.importing.errors import NoTimeBaseError
from boardyard_schemas.traces.importing.formats.native import open_native
from boardyard_schemas.traces.importing.models import ImportOptions
from boardyard_schemas.traces.reader import Trace
from boardyard_schemas.traces.summary import summarize
from boardyard_schemas.traces.totals import WITHHELD


@contextmanager
def as_trace(path: Path, options: ImportOptions, marks: Path | None = None) -> Iterator[Trace]:
    """A trace is opened where it lies; any other file is imported to a temporary one."""
    with naming(str(path)), ExitStack() as stack:
        with path.open("rb") as file:
            is_trace = file.read(len(MAGIC)) == MAGIC
        if not is_trace or marks or options.operations:
            from boardyard_schemas.traces.importing.importer import import_trace  # loads PyArrow

            target = Path(stack.enter_context(TemporaryDirectory(prefix="boardyard-")), "trace")
            import_trace(path, target, options, marks=marks, marks_name=str(marks))
            path, options = target, ImportOptions()
        yield stack.enter_context(open_native(path, options))


def summarize_file(
    path: Path, options: ImportOptions, marks: Path | None = None, idle: str | None = None
) -> TraceSummary:
    """A file with no time base still has a count of samples and peaks. All else is null."""
    try:
        with as_trace(path, options, marks) as trace:
            return summarize(trace, idle)
    except NoTimeBaseError as error:
        if marks or idle:
            raise
        return _timeless(path, options, error.problems[0].describe())


def _timeless(path: Path, options: ImportOptions, reason: str) -> TraceSummary:
    with as_trace(path, options.model_copy(update={"rate_hz": 1.0})) as trace:
        summary, notes = summarize(trace), trace.info().notes
    withheld = dict.fromkeys(["duration_s", "mean_current_a", "mean_power_w", "energy_j"])
    rails = [rail.model_copy(update=WITHHELD | {"covered_ns": 0}) for rail in summary.rails]
    warnings = [f"There is no duration, mean or energy. At {reason}", *notes.warnings]
    return summary.model_copy(update=withheld | {"rails": rails, "warnings": warnings})
