# SPDX-License-Identifier: Apache-2.0
"""What a cycle costs natively, under ARK and under the baseline."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments.transkernel.readings import Cycle, Work
from boardyard_workers.experiments.transkernel.sleeper import Mode, Sleeper

_WARMING_CYCLES = 4
_TRIES = 3


@dataclass(frozen=True)
class Pairs:
    """Cycles in one mode, each straight after a native one. Devices take turns in them."""

    cold: Cycle
    native: Sequence[Cycle]
    offloaded: Sequence[Cycle]

    def ratio(self, of: Callable[[Work], float]) -> float:
        pairs = zip(self.native, self.offloaded, strict=True)
        return median(of(ours.whole) / of(theirs.whole) for theirs, ours in pairs)

    @property
    def overhead(self) -> float:
        return self.ratio(lambda work: work.instructions)


def measure(sleeper: Sleeper, mode: Mode, rounds: int) -> Pairs:
    """The code cache must hold nothing of this mode's, so that the first cycle is cold."""
    sleeper.cycle("native")
    cold, *_ = (sleeper.cycle(mode) for _ in range(_WARMING_CYCLES))
    if cold.fallbacks:
        raise InvalidMeasurementError(f"The first cycle fell back: {cold.fallbacks[0].outcome}.")
    pairs = [(sleeper.cycle("native"), _whole_cycle(sleeper, mode)) for _ in range(rounds)]
    return Pairs(cold, *zip(*pairs, strict=True))


def _whole_cycle(sleeper: Sleeper, mode: Mode) -> Cycle:
    """One that the CPU has finished would pass for cheap."""
    for _ in range(_TRIES):
        if not (cycle := sleeper.cycle(mode)).fallbacks:
            return cycle
    report = cycle.fallbacks[0]
    raise InvalidMeasurementError(f"ARK keeps falling back: {report.outcome} at {report.where}.")
