# SPDX-License-Identifier: Apache-2.0
"""A file that is already a trace. It keeps its origin, which a copy does not change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from boardyard_schemas.files.errors import refusal
from boardyard_schemas.traces.errors import TraceError
from boardyard_schemas.traces.importing.models import ImportOptions
from boardyard_schemas.traces.models import Marker
from boardyard_schemas.traces.reader import Trace
from boardyard_schemas.traces.writer import TraceWriter

FORMAT = "Boardyard trace"


@contextmanager
def open_native(path: Path, options: ImportOptions) -> Iterator[Trace]:
    if options.model_dump(exclude_defaults=True, exclude={"operations", "part"}):
        message = "This is already a trace, with its own columns, units and times."
        raise refusal(message, "Leave out those options, or import the file that it came from.")
    try:
        with Trace.open(path) as trace:
            yield trace
    except TraceError as error:
        raise refusal(f"{str(error).replace(str(path), 'It')}.", "") from error


def copy_trace(trace: Trace, target: Path, markers: Sequence[Marker], warnings: list[str]) -> None:
    """Sample by sample, so that every checksum is checked and the pyramid is our own."""
    info = trace.info()
    if info.start_ns is None or info.end_ns is None:
        raise refusal("It holds no samples.", "Choose another file.")
    with TraceWriter(target, trace.header) as writer:
        for block in trace.samples(info.start_ns, info.end_ns):
            if block.after_gap:
                writer.gap()
            if trace.header.rate_hz is None:
                writer.append_stamped(block.times_ns, block.values, block.digital)
            else:
                writer.append(int(block.times_ns[0]), block.values, block.digital)
        for marker in [*info.markers, *markers]:
            writer.mark(marker)
        cut = [] if info.finished else ["The trace was unfinished, so its end may be lost."]
        notes = info.notes.model_copy(update={"warnings": [*info.notes.warnings, *cut, *warnings]})
        writer.note(**dict(notes))
