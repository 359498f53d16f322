# SPDX-License-Identifier: Apache-2.0
"""Tells a file's format by its content, and opens it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from boardyard_schemas.files.blocks import is_text
from boardyard_schemas.files.errors import refusal
from boardyard_schemas.files.packing import Content, Unpacker, choose_member
from boardyard_schemas.traces.blocks import MAGIC as TRACE_MAGIC
from boardyard_schemas.traces.importing.formats import jls, lpm01a, otii, parquet
from boardyard_schemas.traces.importing.formats.instruments import recognise_instrument
from boardyard_schemas.traces.importing.models import ImportOptions
from boardyard_schemas.traces.importing.source import Source
from boardyard_schemas.traces.importing.text.table import TextTable

_ZIP_MAGICS = (b"PK\x03\x04", b"PK\x05\x06")
_OTHER_FORMATS = {
    b"\xd3tagfmt": ("This is JLS version 1.", "Convert it to version 2 in Joulescope's viewer."),
    b"\xd0\xcf\x11\xe0": ("This is a spreadsheet or a document.", "Save the table as CSV."),
}
_UNKNOWN = (
    "This is no format that Boardyard reads.",
    "Give a text table or log, Parquet, JLS, an Otii project, an LPM01A trace or a .trace file.",
)


@contextmanager
def open_source(
    path: Path, name: str, options: ImportOptions, max_unpacked_bytes: int
) -> Iterator[Source | Path]:
    """A path is that of a trace in Boardyard's own format."""
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(TemporaryDirectory(prefix="boardyard-import-")))
        unpacker = Unpacker(stack, max_unpacked_bytes)
        content = unpacker.file(path, name)
        if content.start().startswith(_ZIP_MAGICS):
            archive = unpacker.archive(content.path or content.copy_to(scratch / "archive"))
            if otii.DESCRIPTION in archive.namelist():
                yield otii.open_otii(archive, unpacker, scratch, options.part)
                return
            content = unpacker.member(archive, choose_member(archive, options.part))
        yield _open(content, options, stack, unpacker, scratch)


def _open(
    content: Content, options: ImportOptions, stack: ExitStack, unpacker: Unpacker, scratch: Path
) -> Source | Path:
    start = content.start()
    if not start:
        raise refusal("It is empty.", "Choose another file.")
    if start.startswith(TRACE_MAGIC):
        return content.as_file(scratch)
    if start.startswith(jls.MAGIC):
        return jls.open_jls(stack, content.copy_to(scratch / "copy.jls"), unpacker)
    if start.startswith(parquet.MAGIC):
        return parquet.open_parquet(stack, content.as_file(scratch), unpacker)
    if lpm01a.is_lpm01a(start):
        return lpm01a.open_lpm01a(content.as_file(scratch))
    for magic, (message, fix) in _OTHER_FORMATS.items():
        if start.startswith(magic):
            raise refusal(message, fix)
    if not is_text(start):
        raise refusal(*_UNKNOWN)
    table = TextTable(content, options.skip_bad_lines)
    recognise_instrument(table.source, table.preamble, content.name)
    return table.source
