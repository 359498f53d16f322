# SPDX-License-Identifier: Apache-2.0
"""Reads an attempt's log, a file of JSON lines, from any line's offset."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from boardyard_schemas.runs import LogLine, LogPage

PAGE_BYTES = 512 * 1024


def read_log(path: Path, offset: int) -> LogPage:
    try:
        with path.open("rb") as file:
            file.seek(min(offset, path.stat().st_size))
            chunk = file.read(PAGE_BYTES)
    except FileNotFoundError:
        chunk = b""
    more = len(chunk) == PAGE_BYTES
    # A last line without its newline is still on its way.
    whole = chunk[: chunk.rfind(b"\n") + 1] or (chunk if more else b"")
    lines = []
    for record in whole.splitlines():
        with suppress(ValidationError):  # the offset fell inside a line
            lines.append(LogLine.model_validate_json(record))
    return LogPage(lines=tuple(lines), next_offset=offset + len(whole), more=more)
