# SPDX-License-Identifier: Apache-2.0
"""The processes of one lab, from the kernel's table."""

import os
import signal
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Process:
    pid: int
    started: int
    """In clock ticks since the host booted. An id is used again, but the pair is not."""
    parent: int
    command: str

    def signal(self, number: signal.Signals) -> bool:
        """Says whether it was still alive. Never reaches another process that has taken its id."""
        try:
            handle = os.pidfd_open(self.pid)
        except ProcessLookupError:
            return False
        try:
            now = _living(self.pid)
            if now is None or now.started != self.started:
                return False
            signal.pidfd_send_signal(handle, number)
        except ProcessLookupError:
            return False
        finally:
            os.close(handle)
        return True


def processes_of(home: Path) -> list[Process]:
    """Every living process that a command on this data folder has started."""
    found = []
    marker = f"BOARDYARD_HOME={home}\0".encode()
    for folder in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            # Redis overwrites its environment with its title.
            inside = (folder / "cwd").readlink().is_relative_to(home)
            ours = inside or marker in (folder / "environ").read_bytes()
            if ours and (process := _living(int(folder.name))):
                found.append(process)
    return found


def families(pids: Iterable[int | None], table: Collection[Process]) -> set[Process]:
    """These processes and all their descendants."""
    found, generation = set(), set(pids)
    while generation:
        found |= {process for process in table if process.pid in generation}
        generation = {process.pid for process in table if process.parent in generation}
    return found


def is_running(pid: int) -> bool:
    """A zombie is not."""
    return _living(pid) is not None


def _living(pid: int) -> Process | None:
    try:
        state, parent, *fields = Path(f"/proc/{pid}/stat").read_text().rpartition(") ")[2].split()
        command = Path(f"/proc/{pid}/cmdline").read_text(errors="replace").replace("\0", " ")
    except OSError:
        return None
    return None if state in "ZX" else Process(pid, int(fields[17]), int(parent), command)
