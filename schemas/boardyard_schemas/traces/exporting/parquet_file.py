# SPDX-License-Identifier: Apache-2.0
"""Parquet, with the trace's description as JSON under the metadata key `boardyard`."""

import io
from collections.abc import Generator, Iterator

import pyarrow as pa
import pyarrow.parquet

from boardyard_schemas.traces.exporting.excerpt import Excerpt
from boardyard_schemas.traces.exporting.table import batches, table_schema

_ROW_GROUP_BYTES = 16 << 20


def pieces(excerpt: Excerpt) -> Generator[bytes]:
    schema = table_schema(excerpt).with_metadata({"boardyard": excerpt.info.model_dump_json()})
    written = io.BytesIO()
    with pyarrow.parquet.ParquetWriter(
        written,
        schema,
        compression="zstd",
        use_dictionary=schema.names[1 + len(excerpt.signals) :],
        column_encoding={schema.names[0]: "DELTA_BINARY_PACKED"},
    ) as writer:
        for group in _row_groups(excerpt):
            writer.write_table(pa.Table.from_batches(group))
            yield _drain(written)
    yield _drain(written)


def _row_groups(excerpt: Excerpt) -> Iterator[list[pa.RecordBatch]]:
    group, size = [], 0
    for batch in batches(excerpt):
        group.append(batch)
        size += max(batch.nbytes, 4096)  # a small batch costs more than its values
        if size >= _ROW_GROUP_BYTES:
            yield group
            group, size = [], 0
    if group:
        yield group


def _drain(buffer: io.BytesIO) -> bytes:
    """The writer counts its own position, so the buffer may start again."""
    piece = buffer.getvalue()
    buffer.seek(0)
    buffer.truncate()
    return piece
