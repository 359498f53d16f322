# SPDX-License-Identifier: Apache-2.0
"""An excerpt as a table: one row a sample, and a row with no values where a gap starts."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa

from boardyard_schemas.traces.exporting.excerpt import Excerpt


def table_schema(excerpt: Excerpt) -> pa.Schema:
    return pa.schema(
        [
            ("time (ns)", pa.int64()),
            *((f"{signal.name} ({signal.unit})", pa.float32()) for signal in excerpt.signals),
            *((f"{line} (logic)", pa.uint8()) for line in excerpt.header.digital),
            ("origin", pa.dictionary(pa.int8(), pa.string())),
        ]
    )


def batches(excerpt: Excerpt) -> Iterator[pa.RecordBatch]:
    schema, origin = table_schema(excerpt), pa.array([excerpt.header.origin.value])
    gap_starts_ns = {gap.end_ns: gap.start_ns for gap in excerpt.info.gaps}

    def batch(times_ns: pa.Array, values: list[pa.Array]) -> pa.RecordBatch:
        origins = pa.DictionaryArray.from_arrays(np.zeros(len(times_ns), np.int8), origin)
        return pa.RecordBatch.from_arrays([times_ns, *values, origins], schema=schema)

    for block in excerpt.blocks():
        if block.after_gap:
            start_ns = gap_starts_ns[int(block.times_ns[0])]
            yield batch(pa.array([start_ns]), [pa.nulls(1, kind) for kind in schema.types[1:-1]])
        readings = [pa.array(row, from_pandas=True) for row in block.values]  # NaN becomes null
        levels = [] if block.digital is None else map(pa.array, block.digital.view(np.uint8))
        yield batch(pa.array(block.times_ns), [*readings, *levels])
