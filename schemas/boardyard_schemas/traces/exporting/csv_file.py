# SPDX-License-Identifier: Apache-2.0
"""CSV with one line of headings, so that any tool reads it with its defaults."""

import csv
import io
from collections.abc import Generator

import pyarrow as pa
import pyarrow.csv

from boardyard_schemas.spreadsheets import inert
from boardyard_schemas.traces.exporting.excerpt import Excerpt
from boardyard_schemas.traces.exporting.table import batches, table_schema

_ROWS_ONLY = pyarrow.csv.WriteOptions(include_header=False, quoting_style="none")


def pieces(excerpt: Excerpt) -> Generator[bytes]:
    headings = io.StringIO()
    names = ["time (s)", *map(inert, table_schema(excerpt).names[1:])]
    csv.writer(headings, lineterminator="\n").writerow(names)
    yield headings.getvalue().encode()
    for batch in batches(excerpt):
        seconds = pa.array(batch.column(0).to_numpy() / 1e9)
        text = io.BytesIO()
        pyarrow.csv.write_csv(batch.set_column(0, names[0], seconds), text, _ROWS_ONLY)
        yield text.getvalue()
