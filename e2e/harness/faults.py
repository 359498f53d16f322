# SPDX-License-Identifier: Apache-2.0
"""Kills and freezes the processes of a lab while it works."""

import random
import signal
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial

from e2e.harness.daemon_log import turns
from e2e.harness.lab import Json, Lab, wait_for
from e2e.harness.processes import Process, families

PARTS = ("worker", "api", "redis", "influxdb", "coordinator", "exporter", "agent", "boards")
"""As the supervisor names them. `boards` is the virtual-board daemon."""
KILLS = (*PARTS, "qemu", "driver")
FREEZES = {"freeze_worker": ["worker"], "freeze_host": ["worker", "agent"]}
KINDS = (*KILLS, *FREEZES)


class Injector:
    """Every fault hits a living process of this lab, while a board is being driven."""

    def __init__(self, lab: Lab, lease_s: float, chance: random.Random) -> None:
        self._lab = lab
        self._lease_s = lease_s
        self._chance = chance

    def inject(self, kind: str) -> list[Process]:
        """Waits for its chance, and returns whom it hit."""
        attempt = self._freeze if kind in FREEZES else self._kill
        return wait_for(lambda: attempt(kind))

    def drivers(self) -> list[Process]:
        """The processes that are at work on a board, by the daemon's log."""
        busy = {turn.who for turn in turns(self._lab.daemon_dir) if turn.drove and turn.at_console}
        return [each for each in self._lab.processes() if (each.pid, each.started) in busy]

    def _kill(self, kind: str) -> list[Process]:
        if not (drivers := self.drivers()):
            return []
        candidates = drivers
        if kind == "qemu":
            candidates = self._lab.emulators()
        elif kind in PARTS:
            pid = self._lab.record["pids"][kind]
            candidates = [process for process in self._lab.processes() if process.pid == pid]
        victims = self._chance.sample(candidates, min(1, len(candidates)))
        return [victim for victim in victims if victim.signal(signal.SIGKILL)]

    def _freeze(self, kind: str) -> list[Process]:
        """Counts only if a run's attempt was lost with its lease before the thaw."""
        parts = {self._lab.record["pids"][part] for part in FREEZES[kind]}
        drivers, table = self.drivers(), self._lab.processes()
        if not drivers or not parts <= {process.pid for process in table}:
            return []
        victims = families([*parts, *(driver.pid for driver in drivers)], table)
        with frozen(victims):
            struck = [holder for holder in self._holders() if not self._ended(holder)]
            time.sleep(self._lease_s)
            attempts = [wait_for(partial(self._ended, holder)) for holder in struck]
            if "agent" not in FREEZES[kind]:  # or the holder could wake before it is fenced
                lost = {attempt["id"] for attempt in attempts}
                wait_for(lambda: all(each["attempt_id"] not in lost for each in self._holders()))
            time.sleep(self._chance.uniform(0, self._lease_s / 4))
        lapsed = any("lease expired" in (attempt["message"] or "") for attempt in attempts)
        return list(victims) if lapsed else []

    def _holders(self) -> list[Json]:
        holders = (board["holder"] for board in self._lab.get("/boards"))
        return [holder for holder in holders if holder and holder["attempt_id"]]

    def _ended(self, holder: Json) -> Json | None:
        """The holder's attempt, once it has ended."""
        attempts = self._lab.get(f"/runs/{holder['run_id']}")["attempts"]
        [attempt] = [each for each in attempts if each["id"] == holder["attempt_id"]]
        return attempt if attempt["finished_at"] else None


@contextmanager
def frozen(processes: Collection[Process]) -> Iterator[None]:
    try:
        for process in processes:
            process.signal(signal.SIGSTOP)
        yield
    finally:
        for process in processes:
            process.signal(signal.SIGCONT)
