# SPDX-License-Identifier: Apache-2.0
"""Text as editors and spreadsheets save it."""

import codecs
from pathlib import Path

from boardyard_schemas.problems import BadInputError


def read_text(path: Path, most_bytes: int, if_larger: str) -> str:
    """Raises BadInputError, with `if_larger` as the fix for a file past the limit."""
    content = read_start(path, most_bytes + 1)
    if len(content) > most_bytes:
        fault = f"It is larger than {most_bytes >> 20} MiB."
        raise BadInputError.at((), fault, if_larger, str(path))
    return decode_text(content)


def read_start(path: Path, size: int) -> bytes:
    """Raises BadInputError."""
    try:
        with path.open("rb") as file:
            return file.read(size)
    except OSError as error:
        fault = f"Cannot read it: {error.strerror}."
        raise BadInputError.at((), fault, "Check the path.", str(path)) from error


def decode_text(content: bytes) -> str:
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return content.decode("utf-16", errors="replace")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode("cp1252", errors="replace")
