# SPDX-License-Identifier: Apache-2.0
"""Opens the database, keeps its schema current, and hands out transactions."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, QueuePool, create_engine, event, func, select
from sqlalchemy.orm import Session

from boardyard_schemas.listings import Change, Topic
from boardyard_schemas.problems import BadInputError

_WRITER_LOCK = 0xB0A2D


def announce(session: Session, topic: Topic, subject: int | None = None) -> None:
    """Tells listeners of a change, if and when the transaction commits."""
    session.info["changes"].add(Change(topic=topic, id=subject))


class Database:
    """Writers take turns, so what a transaction has read still holds when it writes."""

    def __init__(self, url: str | URL, on_commit: Callable[[set[Change]], None]) -> None:
        self.engine = create_engine(url, poolclass=QueuePool, pool_pre_ping=True, max_overflow=-1)
        self._on_commit = on_commit
        self._writer = self.engine.execution_options(writing=True)
        if self.engine.dialect.name == "sqlite":
            event.listen(self.engine, "connect", _configure_sqlite)
            event.listen(self.engine, "begin", _begin_sqlite)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        changes: set[Change] = set()
        with Session(self._writer, info={"changes": changes}, expire_on_commit=False) as session:
            if self.engine.dialect.name == "postgresql":
                session.execute(select(func.pg_advisory_xact_lock(_WRITER_LOCK)))
            yield session
            session.commit()
        self._on_commit(changes)

    def migrate(self) -> None:
        with self.writing() as session:
            try:
                command.upgrade(alembic_config(session.connection()), "head")
            except CommandError as error:
                message = f"The database was written by a newer Boardyard ({error})."
                raise BadInputError.at((), message, "Upgrade Boardyard.") from error


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    migrations = Path(__file__).with_name("migrations")
    config.set_main_option("script_location", str(migrations).replace("%", "%%"))
    return config


def _configure_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # we issue BEGIN ourselves
    for pragma in ("busy_timeout=30000", "journal_mode=WAL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    writing = connection.get_execution_options().get("writing")
    connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")
