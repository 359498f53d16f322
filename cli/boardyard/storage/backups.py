# SPDX-License-Identifier: Apache-2.0
"""Backups work on the store itself, so they run where the API does."""

import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import IO

import httpx
from sqlalchemy.exc import DBAPIError

from boardyard.supervision.ports import LOOPBACK, claim_ports
from boardyard.supervision.record import HomeInUseError, owning, read_record
from boardyard.supervision.supervisor import Part, Supervisor
from boardyard.terminal import say
from boardyard_backend.settings import Settings
from boardyard_backend.store.blobs import BlobStore
from boardyard_backend.store.room import StoreFullError, is_disk_full
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_schemas.drafts import drafting, sync_folder
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.units import bytes_text

PIPE = Path("-")

_INFLUX_START_S = 120


@contextmanager
def writing_backup(path: Path, settings: Settings, *, force: bool) -> Iterator[IO[bytes]]:
    """The file appears whole, and readable only by its owner, or not at all."""
    if path == PIPE:
        if sys.stdout.isatty():
            raise BadInputError.at((), "A backup is not text.", "Redirect it, or name a file.")
        yield sys.stdout.buffer
        return
    _check_target(path, force=force)
    _check_room(path, settings)
    with drafting(path) as partial:
        partial.touch(mode=0o600)
        with partial.open("wb") as file:
            yield file
            os.fsync(file.fileno())
    sync_folder(path.parent)


@contextmanager
def reading_backup(path: Path) -> Iterator[IO[bytes]]:
    """Faults of the backup's come to bear its name."""
    if path == PIPE and sys.stdin.isatty():
        raise BadInputError.at((), "No backup is being piped in.", "Redirect one, or name a file.")
    with ExitStack() as stack:
        try:
            file = sys.stdin.buffer if path == PIPE else stack.enter_context(path.open("rb"))
        except OSError as error:
            message = f"Cannot read this: {error.strerror}."
            raise BadInputError.at((), message, "Name a backup file.", str(path)) from error
        try:
            yield file
        except BadInputError as error:
            name = "the standard input" if path == PIPE else str(path)
            raise BadInputError(error.problems, error.source or name) from error


@contextmanager
def explaining_failure(outcome: str) -> Iterator[None]:
    try:
        yield
    except StoreFullError as error:
        raise LabError(f"{error} {outcome}") from error
    except (OSError, DBAPIError) as error:
        if is_disk_full(error):
            raise LabError(f"The disk is full. {outcome}") from error
        cause = f"The database failed: {error.orig}" if isinstance(error, DBAPIError) else error
        raise LabError(f"{str(cause).strip().rstrip('.')}. {outcome}") from error


@contextmanager
def reaching_influxdb(settings: Settings) -> Iterator[Settings]:
    """The settings, with the address of the InfluxDB of `boardyard up`, started if need be."""
    record = read_record(settings.home)
    url = settings.influx_url or (record and record.influx_url)
    with ExitStack() as stack:
        if not url and (settings.home / "influxdb").is_dir():
            try:
                stack.enter_context(owning(settings.home))
                url = stack.enter_context(_influxdb(settings.home))
            except HomeInUseError:
                say("Warning: another command holds InfluxDB's data, so its history is left out.")
        yield settings.model_copy(update={"influx_url": url})


@contextmanager
def _influxdb(home: Path) -> Iterator[str]:
    port = claim_ports(count=2)
    url, deadline = f"http://{LOOPBACK}:{port}", Deadline(_INFLUX_START_S)
    part = Part(
        "influxdb", [sys.executable, "-m", "boardyard", "serve", "influxdb", f"--port={port}"]
    )
    environment = {**os.environ, "BOARDYARD_HOME": str(home.absolute())}
    with Supervisor([part], environment, home / "logs", lambda _: None, lambda _: None) as parts:
        while not (deadline.expired or parts.failure()):  # the backup says if it is not up
            with suppress(httpx.HTTPError):
                httpx.get(f"{url}/ping", trust_env=False)
                break
            time.sleep(0.1)
        yield url


def _check_target(path: Path, *, force: bool) -> None:
    if not path.parent.is_dir():
        fault, fix = "Its folder does not exist.", "Create the folder."
    elif path.exists() and not path.is_file():
        fault, fix = "This is not a file.", "Name the backup file, or give - for a pipe."
    elif path.exists() and not force:
        fault, fix = "It exists already.", "Give another name, or --force to replace it."
    else:
        return
    raise BadInputError.at((), fault, fix, str(path))


def _check_room(path: Path, settings: Settings) -> None:
    """A backup onto the lab's own disk must not be what stops the lab."""
    needed = sum(status.st_size for _, status in BlobStore(settings.blob_dir).scan())
    shared = path.parent.stat().st_dev == settings.home.stat().st_dev
    spare = shutil.disk_usage(path.parent).free - (2 * settings.reserve_bytes if shared else 0)
    if needed > spare:
        raise StoreFullError(
            f"The disk of {path.parent} is too full: the backup needs over {bytes_text(needed)}, "
            f"and it can spare {bytes_text(max(spare, 0))}."
        )
