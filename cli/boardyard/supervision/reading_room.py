# SPDX-License-Identifier: Apache-2.0
"""The API alone, in a thread of this process: enough to read and upload, and quick to start."""

import logging
import os
import re
import secrets
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import uvicorn
from pydantic import SecretStr

from boardyard.settings import from_environment
from boardyard.supervision.ports import LOOPBACK
from boardyard.supervision.record import LabRecord, owning, write_record
from boardyard_backend.app import create_app
from boardyard_backend.settings import Settings
from boardyard_backend.store.engines import try_connecting
from boardyard_lab.errors import LabError

_LOGGERS = ("uvicorn", "boardyard_backend")


@contextmanager
def reading_room(home: Path) -> Iterator[LabRecord]:
    """It leaves signals alone, so a notebook or any thread may open it."""
    token = secrets.token_urlsafe(32)
    alone = {"home": home, "broker_url": None, "influx_url": None, "worker_token": None}
    settings = from_environment(Settings).model_copy(
        update=alone | {"admin_token": SecretStr(token)}
    )
    with owning(home), socket.create_server((LOOPBACK, 0)) as listener:
        if settings.database_url:
            try_connecting(settings.database_url)
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        record = LabRecord(
            url=f"http://{LOOPBACK}:{listener.getsockname()[1]}",
            token=token,
            coordinator=None,
            influx_url=None,
            private=True,
            ready=True,
            pids={"api": os.getpid()},
        )
        with _serving(settings, listener):
            write_record(home, record)
            yield record


@contextmanager
def _serving(settings: Settings, listener: socket.socket) -> Iterator[None]:
    config = uvicorn.Config(
        create_app(settings),
        loop="asyncio",
        lifespan="on",
        log_config=None,
        access_log=False,
        timeout_keep_alive=30,
        timeout_graceful_shutdown=2,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="api", daemon=True)
    with _logging_to(settings.home / "logs/api.log") as log:
        thread.start()
        try:
            while not server.started:
                thread.join(0.01)
                if not thread.is_alive():
                    raise LabError(f"The API does not start. See {log.path}.\n{log.last_words}")
            yield
        finally:
            server.should_exit = True
            thread.join()


class _Log(logging.Handler):
    """One that cannot be written, as on a full disk, must not keep anyone from reading."""

    def __init__(self, path: Path) -> None:
        super().__init__(logging.WARNING)
        self.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(name)s %(message)s"))
        self.path = path
        self.last_words = ""
        """What the last traceback ends in."""

    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record).rstrip()
        if "\n" in text:
            self.last_words = re.split(r"(?m)^ .*\n", text)[-1]
        with suppress(OSError):
            self.path.parent.mkdir(exist_ok=True)
            with self.path.open("a", errors="replace") as file:
                print(text, file=file)


@contextmanager
def _logging_to(path: Path) -> Iterator[_Log]:
    log = _Log(path)
    with ExitStack() as stack:
        for logger in map(logging.getLogger, _LOGGERS):
            logger.addHandler(log)
            stack.callback(logger.removeHandler, log)
        yield log
