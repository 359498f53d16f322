# SPDX-License-Identifier: Apache-2.0
"""The lab host in the hands of whoever holds its lease.

Each connection has a runner of its own, on a socket pair that nothing else can reach. When our end
closes, as it does however this process dies, that runner kills all that was started through it.
"""

import fcntl
import hashlib
import os
import shutil
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from boardyard_lab.builds import cache_dir
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError, cleaning_up
from boardyard_lab.host.facts import is_on_disk
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.runner import Runner
from boardyard_lab.runner.program import build_runner
from boardyard_lab.sites import locked, site_of
from boardyard_lab.storing.on_host import HostStore

_GREETING_S = 15
_DYING_S = 10


class HostBoard:
    def __init__(self, description: BoardDescription, folder: Path, presence: IO[str]) -> None:
        self.description = description
        self.working_folder = str(folder / "work")
        self._folder = folder
        self._presence = presence
        self._started: list[tuple[socket.socket, subprocess.Popen[bytes]]] = []

    def open_store(self) -> HostStore:
        return HostStore()

    def start(self) -> Runner:
        """Ends what earlier connections have left running, and connects."""
        if not is_on_disk(self._folder):
            raise LabError(
                f"{self.description.name} needs a folder on a local disk, and {cache_dir()} is "
                "not on one. Set BOARDYARD_CACHE or BOARDYARD_HOME to a folder that is."
            )
        self.stop()
        (self._folder / "tmp").mkdir(parents=True)
        self._folder.chmod(0o700)
        return self.connect()

    def connect(self) -> Runner:
        program = build_runner(compiler="gcc")
        ours, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [program, "--inherited"],
                stdin=theirs.fileno(),
                stdout=self._presence,  # so the lock lasts until the runner has cleaned up
                cwd="/",
                # Not the worker's own, which holds its token.
                env={"HOME": str(self._folder), "TMPDIR": str(self._folder / "tmp")},
                start_new_session=True,  # or fencing would kill it before it has cleaned up
            )
        self._started.append((ours, process))
        return Runner.over(ours, _GREETING_S)

    def stop(self) -> None:
        """Returns once every process is dead and the folder is gone."""
        for connection, _ in self._started:
            with suppress(OSError):  # it has been closed
                connection.shutdown(socket.SHUT_RDWR)
        for connection, process in self._started:
            connection.close()
            try:
                process.wait(_DYING_S)
            except subprocess.TimeoutExpired:
                raise _still_running(self.description) from None
        self._started.clear()
        _remove(self._folder)


@contextmanager
def open_host_board(
    description: BoardDescription, *, coordinator: str, holder: str, state_dir: Path
) -> Iterator[HostBoard]:
    """Locks its place, as `open_boards` does. Nothing of an earlier holder's runs by then."""
    state_dir.mkdir(parents=True, exist_ok=True)
    with (
        locked(site_of(description, coordinator), holder),
        (state_dir / "host-board.lock").open("a") as presence,
    ):
        _await_last_holder(description, presence)
        board = HostBoard(description, _folder_for(state_dir), presence)
        with cleaning_up(board.stop):
            yield board


def _await_last_holder(description: BoardDescription, presence: IO[str]) -> None:
    patience = Deadline(_DYING_S)
    while not patience.expired:
        with suppress(BlockingIOError):
            fcntl.flock(presence, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return
        time.sleep(0.02)
    raise _still_running(description)


def _folder_for(state_dir: Path) -> Path:
    if is_on_disk(state_dir):
        return state_dir.absolute() / "host-board"
    lab = hashlib.sha256(os.fsencode(state_dir.absolute())).hexdigest()[:16]
    return cache_dir() / f"host-board-{lab}"


def _remove(folder: Path) -> None:
    """A command may have left folders that cannot be written."""
    for parent, children, _ in os.walk(folder):
        for child in (Path(parent, name) for name in children):
            if not child.is_symlink():
                with suppress(OSError):
                    child.chmod(0o700)
    try:
        shutil.rmtree(folder)
    except FileNotFoundError:
        pass
    except OSError as error:
        raise LabError(f"Cannot empty {folder}: {error.strerror}. Delete it.") from error


def _still_running(description: BoardDescription) -> LabError:
    return LabError(
        f"A command on {description.name} has been killed, but has not ended. "
        "Look for it under boardyard-runner on the lab host."
    )
