# SPDX-License-Identifier: Apache-2.0
"""Engines for SQLite and PostgreSQL, set up to behave alike.

On both, a reader sees one moment, and a transaction with the option `writing` waits its turn.
"""

from typing import Any

from sqlalchemy import (
    URL,
    Column,
    Connection,
    Engine,
    QueuePool,
    String,
    create_engine,
    event,
    make_url,
)
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.compiler import GenericTypeCompiler

from boardyard_schemas.problems import BadInputError

_WRITER_LOCK = 0xB0A2D
_TURN_LIMIT_MS = 30_000
_POOL = {"poolclass": QueuePool, "pool_pre_ping": True, "max_overflow": -1}
# Or a server that has vanished holds up its callers for many minutes. The URL may say otherwise.
_PATIENCE = {"connect_timeout": "10", "tcp_user_timeout": "30000", "keepalives_idle": "30"}
_URL_FORMS = "Write postgresql://USER:PASSWORD@HOST:PORT/NAME, or leave it unset for SQLite."


def open_engine(address: str | URL) -> Engine:
    try:
        url = make_url(address)
    except (ArgumentError, ValueError):
        raise _bad_url("This is not a database's URL.", _URL_FORMS) from None
    match url.get_backend_name():
        case "sqlite":
            engine = create_engine(url, **_POOL)
            event.listen(engine, "connect", _configure_sqlite)
            event.listen(engine, "begin", _begin_sqlite)
        case "postgresql" | "postgres":
            url = url.set(drivername="postgresql+psycopg", query={**_PATIENCE, **url.query})
            engine = create_engine(url, isolation_level="REPEATABLE READ", pool_size=20, **_POOL)
            event.listen(engine, "begin", _begin_postgresql)
        case _:
            raise _bad_url("The database must be SQLite or PostgreSQL.", _URL_FORMS)
    event.listen(engine, "before_cursor_execute", _replace_nuls, retval=True)
    return engine


def try_connecting(address: str) -> None:
    engine = open_engine(address)
    try:
        engine.connect().close()
    except OperationalError as error:
        cause = str(error.orig).partition("\n")[0]
        fix = "Check the address and the password, and that the server runs."
        raise _bad_url(f"The database cannot be opened: {cause}.", fix) from error
    finally:
        engine.dispose()


def _bad_url(message: str, fix: str) -> BadInputError:
    return BadInputError.at(("BOARDYARD_DATABASE_URL",), message, fix, "the environment")


def _is_writing(connection: Connection) -> bool:
    return bool(connection.get_execution_options().get("writing"))


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # we issue BEGIN ourselves
    for pragma in (f"busy_timeout={_TURN_LIMIT_MS}", "journal_mode=WAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    connection.exec_driver_sql("BEGIN IMMEDIATE" if _is_writing(connection) else "BEGIN")


def _begin_postgresql(connection: Connection) -> None:
    if _is_writing(connection):
        # A snapshot would date from before the wait, and miss what the last writer wrote.
        connection.exec_driver_sql(
            "SET TRANSACTION ISOLATION LEVEL READ COMMITTED; "
            f"SET LOCAL lock_timeout = {_TURN_LIMIT_MS}; "
            f"SELECT pg_advisory_xact_lock({_WRITER_LOCK})"
        )


@compiles(String, "postgresql")
def _sort_by_code_point(text: String, compiler: GenericTypeCompiler, **context: Any) -> str:
    """As SQLite and Python do. This reaches every migration's columns too."""
    declaration = compiler.visit_string(text, **context)
    is_column = isinstance(context.get("type_expression"), Column)
    return f'{declaration} COLLATE "C"' if is_column else declaration


def _replace_nuls(
    _connection: object, _cursor: object, statement: str, parameters: Any, *_: object
) -> tuple[str, Any]:
    """Consoles print NUL, which PostgreSQL's text cannot hold. JSON escapes it, and so keeps it."""
    return statement, _without_nuls(parameters)


def _without_nuls(value: Any) -> Any:
    if isinstance(value, str):
        return value.replace("\0", "\N{REPLACEMENT CHARACTER}")
    if isinstance(value, dict):
        return {name: _without_nuls(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(map(_without_nuls, value))
    return value
