# SPDX-License-Identifier: Apache-2.0
"""Putting a board to sleep and waking it, in one of three modes."""

from typing import Literal

from boardyard_workers.experiments import BootedBoard, CheckFailedError
from boardyard_workers.experiments.transkernel.readings import PHASES, Cycle, read_cycle

Mode = Literal["native", "ark", "baseline"]

SETTINGS = "/sys/module/transkernel/parameters"
_CYCLE = f"""\
echo "$MODE" >{SETTINGS}/mode && echo "$AT_ONCE" >/sys/power/pm_async &&
echo mem >/sys/power/state && [ "$(cat /proc/sys/kernel/tainted)" = 0 ] &&
cat /proc/transkernel >cycle || {{ dmesg | tail -n 30; exit 1; }}"""


class CycleFailedError(CheckFailedError):
    pass


class Sleeper:
    def __init__(self, board: BootedBoard) -> None:
        self.board = board
        self.core = board.peripheral_core()
        self.fallbacks = 0
        """Cycles that ARK has not finished, whatever the reason."""

    def cycle(self, mode: Mode, *, at_once: bool = False) -> Cycle:
        """With `at_once`, as by default in Linux, threads handle the devices side by side.

        The board's hardware has to agree that it slept, and who had it meanwhile.
        """
        before = self.core.counts()
        env = {"MODE": mode, "AT_ONCE": str(int(at_once))}
        if self.board.execute(_CYCLE, env=env, check=False).status:
            raise CycleFailedError("Linux did not suspend and resume cleanly. See its log above.")
        after = self.core.counts()
        seen = (after.sleeps - before.sleeps, after.hand_overs - before.hand_overs)
        if seen != (1, 0 if mode == "native" else len(PHASES)):
            raise CycleFailedError("The board saw {} sleeps and {} hand-overs.".format(*seen))
        cycle = read_cycle(self.board.get("cycle").read_text())
        self.fallbacks += bool(cycle.fallbacks)
        return cycle
