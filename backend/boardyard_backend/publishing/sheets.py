# SPDX-License-Identifier: Apache-2.0
"""Rows of data as CSV, Parquet or JSON, with every digit kept."""

import csv
import io
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from boardyard_schemas.spreadsheets import inert

Record = dict[str, Any]


@dataclass(frozen=True)
class Sheet:
    types: dict[str, type]
    """By column: str, int, float, bool, or list for run ids. Any value may be None."""
    records: list[Record]
    series: tuple[str, ...] = ()
    """Columns in which a record has many values. CSV and Parquet give each value a row."""

    def csv(self) -> bytes:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(map(inert, self.types))
        for columns in self._columns():
            writer.writerows(zip(*(map(_field, values) for values in columns), strict=True))
        return text.getvalue().encode()

    def parquet(self, about: Mapping[str, Any]) -> bytes:
        import pyarrow as pa
        import pyarrow.parquet as pq

        kinds = {str: pa.string(), int: pa.int64(), float: pa.float64(), bool: pa.bool_()}
        fields = [
            (name, kinds.get(kind, pa.list_(pa.int64()))) for name, kind in self.types.items()
        ]
        whole: list[list[Any]] = [[] for _ in fields]
        for columns in self._columns():
            for values, more in zip(whole, columns, strict=True):
                values += more
        schema = pa.schema(fields, metadata={"boardyard": json.dumps(about)})
        file = io.BytesIO()
        pq.write_table(pa.table(whole, schema=schema), file)
        return file.getvalue()

    def json(self, about: Mapping[str, Any], key: str) -> bytes:
        """A record to a line, which suits a diff."""
        records = ",\n".join(f"  {_json(record)}" for record in self.records)
        heading = "".join(f" {_json(name)}: {_json(value)},\n" for name, value in about.items())
        return f"{{\n{heading} {_json(key)}: [\n{records}\n ]\n}}\n".encode()

    def _columns(self) -> Iterator[list[list[Any]]]:
        for record in self.records:
            count = len(record[self.series[0]]) if self.series else 1
            yield [
                list(record[name]) if name in self.series else [record[name]] * count
                for name in self.types
            ]


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, allow_nan=False)


def _field(value: object) -> object:
    if isinstance(value, str):
        return inert(value)
    if isinstance(value, list):
        return " ".join(map(str, value))
    return _json(value) if isinstance(value, bool) else value
