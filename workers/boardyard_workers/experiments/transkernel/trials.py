# SPDX-License-Identifier: Apache-2.0
"""Cycles after which every device has to work: clean ones, and ones with a fault."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments.transkernel.devices import Devices
from boardyard_workers.experiments.transkernel.readings import PHASES, Report
from boardyard_workers.experiments.transkernel.sleeper import SETTINGS, CycleFailedError, Sleeper

OUTCOMES = {
    "instruction": "no-rule",
    "warning": "cold-path",
    "bus-error": "fault",
    "late-device": "no-answer",
}
"""What ARK must say of each kind of fault."""

_COLD_PATHS = "/sys/devices/platform/cold-paths"
_CONTEXTS = ("syscall", "work", "tasklet", "timer", "irq")
_LATER_THAN_PATIENCE_MS = (600, 1000)
_DRAWS = 5


@dataclass(frozen=True)
class Trial:
    fallbacks: list[Report]
    complaints: list[str]
    kind: str = ""
    fault: str = ""

    @property
    def is_recovered(self) -> bool:
        outcomes = [report.outcome for report in self.fallbacks]
        return OUTCOMES[self.kind] in outcomes and not self.complaints


class Trials:
    def __init__(self, sleeper: Sleeper, random: Random) -> None:
        self._sleeper = sleeper
        self._board = sleeper.board
        self._core = sleeper.core
        self._random = random
        self._devices = Devices(self._board, random)
        self._accesses = 0

    def clean(self, number: int) -> Trial:
        """Every other one has the devices handled side by side."""
        return self._try(at_once=number % 2 == 1)

    def faulty(self, kind: str) -> Trial:
        arm = {"bus-error": self._fail_an_access, "late-device": self._delay_a_device}
        for _ in range(_DRAWS):
            fault, has_struck = arm[kind]() if kind in arm else self._trip(kind)
            trial = self._try(at_once=self._random.random() < 0.5)
            struck = has_struck()
            self._core.disarm()
            if kind not in arm and not struck:
                trial.complaints.append("the cold path did not come out right")
            if struck or trial.complaints:
                return Trial(trial.fallbacks, trial.complaints, kind, fault)
        raise InvalidMeasurementError(f"In {_DRAWS} cycles, no {kind} came to pass.")

    def _try(self, *, at_once: bool) -> Trial:
        try:
            cycle = self._sleeper.cycle("ark", at_once=at_once)
        except CycleFailedError as error:
            return Trial([], [str(error)])
        return Trial(cycle.fallbacks, [f"{name} does not work" for name in self._devices.broken()])

    def _trip(self, deed: str) -> tuple[str, Callable[[], bool]]:
        def completed() -> int:
            return int(self._board.execute(f"cat {_COLD_PATHS}/completed").stdout)

        phase, context = self._random.choice(PHASES), self._random.choice(_CONTEXTS)
        before = completed()
        self._board.execute(f"echo {phase} {context} {deed} >{_COLD_PATHS}/trip")
        return f"{phase}, {context}", lambda: completed() == before + 1

    def _fail_an_access(self) -> tuple[str, Callable[[], bool]]:
        if not self._accesses:
            self._accesses = min(self._count_accesses() for _ in range(3))
        number = self._random.randint(1, self._accesses)
        self._core.fail_access(number)
        return f"access {number}", lambda: not self._core.counts().accesses_until_error

    def _count_accesses(self) -> int:
        before = self._core.counts().device_accesses
        self._sleeper.cycle("ark")
        return self._core.counts().device_accesses - before

    def _delay_a_device(self) -> tuple[str, Callable[[], bool]]:
        """The SD host, since the USB host's driver polls for what it has not heard of."""
        patience_ms = int(self._board.execute(f"cat {SETTINGS}/patience_ms").stdout)
        ms = patience_ms + self._random.randint(*_LATER_THAN_PATIENCE_MS)
        self._core.silence("sd", ms)
        return f"SD host, {ms} ms", lambda: not self._core.counts().silence_to_come_ms
