# SPDX-License-Identifier: Apache-2.0
"""Opens the database, keeps its schema current, and hands out transactions."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection
from sqlalchemy.orm import Session

from boardyard_backend.store.engines import open_engine
from boardyard_schemas.listings import Change, Topic
from boardyard_schemas.problems import BadInputError


def announce(session: Session, topic: Topic, subject: int | None = None) -> None:
    """Tells listeners of a change, if and when the transaction commits."""
    session.info["changes"].add(Change(topic=topic, id=subject))


class Progress(Change):
    """A change to what work under way shows. The scheduler need not look at it."""


def announce_progress(session: Session, topic: Topic, subject: int | None = None) -> None:
    session.info["changes"].add(Progress(topic=topic, id=subject))


class Database:
    """Writers take turns, so what a transaction has read still holds when it writes."""

    def __init__(self, url: str | URL, on_commit: Callable[[set[Change]], None]) -> None:
        self.engine = open_engine(url)
        self._on_commit = on_commit
        self._turn = threading.Lock()  # SQLite's own waiters sleep and poll, and so fall behind
        self._writer = self.engine.execution_options(writing=True)

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def writing(self) -> Iterator[Session]:
        changes: set[Change] = set()
        writer = Session(self._writer, info={"changes": changes}, expire_on_commit=False)
        with self._turn, writer as session:
            session.connection()  # takes the turn now, whatever the caller does first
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
