# SPDX-License-Identifier: Apache-2.0
"""Tables as JSON, the same for SQLite and PostgreSQL.

They are read from the database itself and not from our classes, which describe only today's.
"""

from collections.abc import Iterator, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    DateTime,
    Integer,
    MetaData,
    Table,
    func,
    inspect,
    select,
    text,
)

from boardyard_backend.backups.archive import read_records
from boardyard_backend.store.schema import whole_schema

_VERSION_TABLE = "alembic_version"


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table(_VERSION_TABLE):
        return None
    revision: str | None = connection.scalar(text(f"SELECT version_num FROM {_VERSION_TABLE}"))
    return revision


def tables_of(connection: Connection) -> list[Table]:
    """Each after those that it refers to."""
    metadata = MetaData()
    metadata.reflect(connection)
    return [table for table in metadata.sorted_tables if table.name != _VERSION_TABLE]


def dump_rows(connection: Connection, table: Table) -> Iterator[dict[str, Any]]:
    ordered = select(table).order_by(*table.primary_key).execution_options(yield_per=1000)
    return map(dict, connection.execute(ordered).mappings())


def last_ids(connection: Connection, tables: list[Table]) -> dict[str, int]:
    """A deleted row's id must not be given out again after a restore."""
    if connection.dialect.name == "sqlite":
        return {r.name: r.seq for r in connection.execute(text("SELECT * FROM sqlite_sequence"))}
    last = text("SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)")
    return {t.name: connection.scalar(last, {"table": t.name}) or 0 for t in tables if _counts(t)}


def drop_tables(connection: Connection) -> None:
    """For PostgreSQL. Tables that are not ours stay."""
    quote = connection.dialect.identifier_preparer.quote
    names = ", ".join(map(quote, [*whole_schema().tables, _VERSION_TABLE]))
    connection.execute(text(f"DROP TABLE IF EXISTS {names} CASCADE"))


def load_rows(
    connection: Connection, tables: list[Table], folder: Path, last: Mapping[str, int]
) -> None:
    """Into empty tables of the revision that they were dumped at."""
    for table in tables:
        for column in table.columns:
            if isinstance(column.type, JSON):
                column.type = JSON(none_as_null=True)
        for piece in sorted(folder.glob(f"{table.name}/*")):
            connection.execute(table.insert(), _rows(table, piece))
        if _counts(table):
            _set_last_id(connection, table, last.get(table.name, 0))


def _rows(table: Table, piece: Path) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = read_records(piece)
    for name in (column.name for column in table.columns if isinstance(column.type, DateTime)):
        for row in rows:
            row[name] = row[name] and datetime.fromisoformat(row[name])
    return rows


def _counts(table: Table) -> bool:
    return "id" in table.columns and isinstance(table.c.id.type, Integer)


def _set_last_id(connection: Connection, table: Table, last: int) -> None:
    last = max(last, connection.scalar(select(func.max(table.c.id))) or 0)
    values = {"table": table.name, "last": last}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :last)"), values)
    elif last:
        set_sequence = text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :last)")
        connection.execute(set_sequence, values)
