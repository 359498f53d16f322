# SPDX-License-Identifier: Apache-2.0
"""Starts processes, restarts those that die, and leaves none behind."""

import os
import shutil
import signal
import subprocess
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from boardyard.supervision.ports import is_listening
from boardyard_lab.deadline import Deadline

STOP_GRACE_S = 10
MAX_LOG_BYTES = 16 << 20
_STEADY_S = 10
_MAX_RESTART_DELAY_S = 10.0


@dataclass(frozen=True)
class Part:
    name: str
    command: Sequence[str]
    needs_port: int | None = None
    """It is started only once something listens there."""
    stop_order: int = 0


@dataclass
class _Child:
    part: Part
    process: subprocess.Popen[bytes] | None = None
    started_at: float = 0
    restart_at: float = 0
    quick_deaths: int = 0


class Supervisor:
    def __init__(
        self,
        parts: Sequence[Part],
        environment: Mapping[str, str],
        log_dir: Path,
        on_start: Callable[[dict[str, int | None]], None],
        on_death: Callable[[str], None],
    ) -> None:
        """`on_start` is given every part's process id, and `on_death` a line for a person."""
        self._children = [_Child(part) for part in parts]
        self._environment = environment
        self._log_dir = log_dir
        self._on_start = on_start
        self._on_death = on_death
        self._stopping = threading.Event()
        self._replacements: SimpleQueue[Sequence[Part]] = SimpleQueue()
        # One thread starts every child, because the kernel kills them when that thread ends.
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def __enter__(self) -> Self:
        self._log_dir.mkdir(parents=True, exist_ok=True)
        self._thread.start()
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def replace(self, parts: Sequence[Part]) -> None:
        """Soon stops the parts of these names, and starts these."""
        self._replacements.put(parts)

    def failure(self) -> str | None:
        """If a part dies whenever it starts, its last words."""
        if not self._thread.is_alive():
            return "The supervisor has failed."
        for child in self._children:
            if child.quick_deaths >= 3:
                log = self._log_path(child.part)
                last_lines = log.read_text(errors="replace").splitlines()[-12:]
                return "\n".join(
                    [f"The {child.part.name} does not start. {log} ends:", *last_lines]
                )
        return None

    def _supervise(self) -> None:
        try:
            while True:
                while not self._replacements.empty():
                    self._swap(self._replacements.get())
                for child in self._children:
                    self._tend(child)
                if self._stopping.wait(0.1):
                    return
        finally:
            _stop_in_order(self._children)

    def _swap(self, parts: Sequence[Part]) -> None:
        fresh = {part.name: _Child(part) for part in parts}
        _stop_in_order([child for child in self._children if child.part.name in fresh])
        self._children = [fresh.get(child.part.name, child) for child in self._children]

    def _tend(self, child: _Child) -> None:
        if child.process and child.process.poll() is not None:
            self._bury(child, child.process)
        port = child.part.needs_port
        due = child.process is None and time.monotonic() >= child.restart_at
        if due and (port is None or is_listening(port)):
            self._start(child)
        _rotate(self._log_path(child.part))

    def _start(self, child: _Child) -> None:
        with self._log_path(child.part).open("ab") as log:
            child.process = subprocess.Popen(
                ["setpriv", "--pdeathsig", "KILL", *child.part.command],
                env=self._environment,
                cwd=self._log_dir,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,  # Ctrl-C reaches only us, and we stop them in order
            )
        child.started_at = time.monotonic()
        self._on_start({c.part.name: c.process.pid if c.process else None for c in self._children})

    def _bury(self, child: _Child, process: subprocess.Popen[bytes]) -> None:
        _kill_group(process)
        child.process = None
        lived_s = time.monotonic() - child.started_at
        child.quick_deaths = child.quick_deaths + 1 if lived_s < _STEADY_S else 0
        delay_s = min(0.1 * 2 ** min(child.quick_deaths, 10), _MAX_RESTART_DELAY_S)
        child.restart_at = time.monotonic() + delay_s
        self._on_death(
            f"The {child.part.name} ended with status {process.returncode} and is being "
            f"restarted. Its log is {self._log_path(child.part)}."
        )

    def _log_path(self, part: Part) -> Path:
        return self._log_dir / f"{part.name}.log"


def _rotate(log: Path) -> None:
    """In place, because the part keeps it open."""
    with suppress(OSError):
        if log.stat().st_size > MAX_LOG_BYTES:
            shutil.copyfile(log, log.with_suffix(".old.log"))
            os.truncate(log, 0)


def _stop_in_order(children: Sequence[_Child]) -> None:
    ordered = sorted(children, key=lambda child: child.part.stop_order)
    for _, group in groupby(ordered, key=lambda child: child.part.stop_order):
        _stop([child.process for child in group if child.process])


def _stop(processes: Sequence[subprocess.Popen[bytes]]) -> None:
    for process in processes:
        process.terminate()
    deadline = Deadline(STOP_GRACE_S)
    for process in processes:
        with suppress(subprocess.TimeoutExpired):
            process.wait(deadline.remaining_s)
        _kill_group(process)
        process.wait()


def _kill_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError):
        os.killpg(process.pid, signal.SIGKILL)
