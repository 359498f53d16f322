# SPDX-License-Identifier: Apache-2.0
"""JLS v2, Joulescope's format, read from a copy by a child process.

The library rewrites a file that was not closed properly, and a damaged one can crash it.
"""

import os
import subprocess
import sys
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, Field, ValidationError

from boardyard_schemas.files.errors import damaged
from boardyard_schemas.files.packing import Unpacker
from boardyard_schemas.traces.importing.formats.instruments import own_export
from boardyard_schemas.traces.importing.formats.signals import Signal, signal_source
from boardyard_schemas.traces.importing.models import MAX_COLUMNS
from boardyard_schemas.traces.importing.source import Source
from boardyard_schemas.traces.models import SampleKind, TraceInfo

MAGIC = b"jlsfmt\r\n"
_LENGTH_AT = 16  # of the file, which the writer fills in when it closes
_MAX_DESCRIPTION_BYTES = 64 << 20


class _Signal(BaseModel):
    id: int
    source: str
    name: str
    unit: str
    rate_hz: int
    length: int
    is_logic: bool
    start_s: float | None = Field(ge=0, le=4e9)


class _Description(BaseModel):
    signals: list[_Signal] = Field(max_length=MAX_COLUMNS)
    exported: TraceInfo | None


class _Child:
    def __init__(self, stack: ExitStack, copy: Path) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.jls_child", copy],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )
        stack.callback(self._end)

    def describe(self) -> _Description:
        assert self._process.stdout
        try:
            line = self._process.stdout.readline(_MAX_DESCRIPTION_BYTES)
            return _Description.model_validate_json(line)
        except ValidationError as error:
            raise damaged("JLS file", "its signals cannot be listed") from error

    def fetch(self, signal_id: int, first: int, stop: int) -> NDArray[Any]:
        assert self._process.stdin
        assert self._process.stdout
        with suppress(BrokenPipeError):
            os.write(self._process.stdin.fileno(), f"{signal_id} {first} {stop - first}\n".encode())
        answer = self._process.stdout.read(4 * (stop - first))
        if len(answer) < 4 * (stop - first):
            raise damaged("JLS file", f"samples {first:,} to {stop:,} cannot be read")
        return np.frombuffer(answer, "<f4")

    def _end(self) -> None:
        with self._process:
            self._process.kill()


def open_jls(stack: ExitStack, copy: Path, unpacker: Unpacker) -> Source:
    with copy.open("rb") as file:
        stated_bytes = int.from_bytes(file.read(_LENGTH_AT + 8)[_LENGTH_AT:], "little")
    is_whole = stated_bytes == copy.stat().st_size
    child = _Child(stack, copy)
    description = child.describe()
    exported = description.exported
    # Joulescope also logs its range and triggers, at the same rate.
    listed = [found for found in description.signals if found.unit or found.is_logic or exported]
    unpacker.check_size(sum(4 * found.length for found in listed if found.unit))
    starts_s = [found.start_s for found in listed if found.start_s is not None]
    several_sources = len({found.source for found in listed}) > 1
    signals = [
        Signal(
            _heading(found, with_source=several_sources or exported is not None),
            found.rate_hz,
            found.length,
            partial(child.fetch, found.id),
            start_s=(found.start_s or 0) - min(starts_s) if len(starts_s) == len(listed) else 0,
        )
        for found in listed
    ]
    source = signal_source("JLS", signals)
    if starts_s:
        source.started_at = datetime.fromtimestamp(min(starts_s), UTC)
    if not is_whole:
        source.warnings.append("The file was cut short or never closed, so its end may be lost.")
    if exported:
        source.exported = exported
        resampled = exported.header.rate_hz != source.rate_hz
        source.sample_kind = SampleKind.MEAN if resampled else exported.header.sample_kind
        own_export(source)
    return source


def _heading(signal: _Signal, with_source: bool) -> str:
    if not signal.unit:
        return f"{signal.name} (logic)"
    return f"{signal.source if with_source else ''} {signal.name} ({signal.unit})".strip()
