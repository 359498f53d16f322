# SPDX-License-Identifier: Apache-2.0
"""How other commands find the lab that is running on a data folder."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from boardyard_lab.errors import LabError
from boardyard_schemas.base import Model


class LabRecord(Model):
    """lab.json in the data folder. It holds a token, so only its owner may read it."""

    url: str
    token: str
    coordinator: str | None
    influx_url: str | None
    private: bool
    """Whether it belongs to one command, and stops when that ends."""
    ready: bool = False
    pids: dict[str, int | None]
    """Each part's process; null before it has started."""


class HomeInUseError(LabError):
    pass


@contextmanager
def owning(home: Path) -> Iterator[None]:
    """One lab at a time runs on a data folder. The lock dies with its process."""
    try:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (home / "lab.lock").open("w")
    except OSError as error:
        fix = "Set BOARDYARD_HOME to a folder that you can write to."
        raise LabError(f"Cannot keep data in {home}: {error.strerror}. {fix}") from error
    with lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise HomeInUseError(f"A lab is already running on {home}.") from None
        (home / "lab.json").unlink(missing_ok=True)
        try:
            yield
        finally:
            (home / "lab.json").unlink(missing_ok=True)


def write_record(home: Path, record: LabRecord) -> None:
    draft = home / ".lab.json"
    write_private(draft, record.model_dump_json(indent=2))
    draft.replace(home / "lab.json")


def read_record(home: Path) -> LabRecord | None:
    """None unless a lab is running. One that was killed leaves its record behind."""
    try:
        with (home / "lab.lock").open() as lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except BlockingIOError:
                return LabRecord.model_validate_json((home / "lab.json").read_text())
    except OSError:
        pass
    return None


def write_private(path: Path, text: str) -> None:
    with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as file:
        file.write(text)
