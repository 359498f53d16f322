# SPDX-License-Identifier: Apache-2.0
"""Imports a file, or shows how it would be imported."""

from pathlib import Path

from boardyard_schemas.problems import BadInputError, Problem
from boardyard_schemas.traces.importing.models import (
    MAX_UNPACKED_BYTES,
    ImportOptions,
    ImportPreview,
)

_UNKNOWN = Problem(message="This format is not known.", fix="Choose another file.")


def import_trace(
    source: Path,
    target: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    marks: Path | None = None,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
) -> None:
    raise BadInputError([_UNKNOWN], name)


def preview_import(
    source: Path,
    options: ImportOptions,
    *,
    name: str | None = None,
    marks: Path | None = None,
    max_unpacked_bytes: int = MAX_UNPACKED_BYTES,
) -> ImportPreview:
    return ImportPreview(problems=[_UNKNOWN])
