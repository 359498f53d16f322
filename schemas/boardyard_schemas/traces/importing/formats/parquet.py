# SPDX-License-Identifier: Apache-2.0
"""Parquet tables."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet
from pydantic import ValidationError

from boardyard_schemas.files.errors import damaged, refusal
from boardyard_schemas.files.packing import Unpacker
from boardyard_schemas.traces.importing.formats.instruments import own_export
from boardyard_schemas.traces.importing.models import MAX_COLUMNS
from boardyard_schemas.traces.importing.source import HEAD_ROWS, Column, Readers, Rows, Source
from boardyard_schemas.traces.models import TraceInfo

MAGIC = b"PAR1"
_BATCH_ROWS = 1 << 16


def open_parquet(stack: ExitStack, path: Path, unpacker: Unpacker) -> Source:
    with _reading():
        file = stack.enter_context(pyarrow.parquet.ParquetFile(path, pre_buffer=False))
        schema, metadata = file.schema_arrow, file.metadata
        if metadata.num_columns > MAX_COLUMNS:
            message = f"The table has more than the limit of {MAX_COLUMNS} columns."
            raise refusal(message, "Give one sample a row.")
        unpacker.check_size(4 * metadata.num_rows * metadata.num_columns)
        groups = map(metadata.row_group, range(metadata.num_row_groups))
        unpacker.check_size(sum(group.total_byte_size for group in groups))
        head = next(file.iter_batches(HEAD_ROWS), None)
        if head is None or not head.num_columns:
            raise refusal("It holds no rows.", "Choose another file.")
        columns = [
            Column(at, _heading(field), _as_text(head.column(at)))
            for at, field in enumerate(schema)
        ]

    def read(readers: Readers) -> Generator[Rows, None, None]:
        before = 0
        with _reading():
            for batch in file.iter_batches(_BATCH_ROWS):
                values = {}
                for at, reader in readers.items():
                    try:
                        values[at] = reader.from_arrow(batch.column(at))
                    except ValueError as error:
                        rows = f"rows {before + 1:,} to {before + len(batch):,}"
                        message = f"In {rows}, a cell under {columns[at]} is not {error}."
                        raise refusal(message, "Correct it.") from error
                yield Rows(np.arange(before + 1, before + len(batch) + 1), values)
                before += len(batch)

    source = Source("Parquet", columns, range(1, len(head) + 1), read, decimal_mark=".")
    with suppress(ValidationError):
        described = (schema.metadata or {}).get(b"boardyard", b"")
        info = TraceInfo.model_validate_json(described)
        # A table keeps its metadata when rows are filtered out of it, but is then another trace.
        if info.samples <= metadata.num_rows <= info.samples + len(info.gaps):
            source.exported, source.sample_kind = info, info.header.sample_kind
    own_export(source)
    return source


def _heading(field: Any) -> str:
    unit = (field.metadata or {}).get(b"unit", b"").decode(errors="replace")
    unit = field.type.unit if pa.types.is_duration(field.type) else unit
    return f"{field.name} ({unit})" if unit and unit not in field.name else str(field.name)


def _as_text(array: Any) -> list[str]:
    if pa.types.is_timestamp(array.type) and array.type.tz:
        return [cell and f"{cell}Z" for cell in _as_text(array.cast(pa.timestamp(array.type.unit)))]
    try:
        return [cell[:200] for cell in array.cast(pa.string()).fill_null("").to_pylist()]
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):  # lists, structures and bytes
        return [""] * len(array)


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, ValueError) as error:
        raise damaged("Parquet file", error) from error
