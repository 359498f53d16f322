# SPDX-License-Identifier: Apache-2.0
"""WinSum in our engine and in a peer, turn by turn, with every sum checked."""

import statistics
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import flink_peer
from cores import Cores
from duckdb_peer import Table
from events import WINDOW_EVENTS, Sums, make_events
from flink_peer import Formulation
from ours import Engine

from boardyard_lab.debian import Progress
from boardyard_lab.errors import LabError

WINDOWS = 30
WARM_UP_S = 8
PAIRS_S = 10
LEAST_PAIRS, MOST_PAIRS = 3, 9
JVMS_OF_THE_QUICKEST = 3
"""One JVM's compiled code can be half as quick again as the next one's."""

Turn = Callable[[], tuple[float, Sums]]


class Pair(NamedTuple):
    """In millions of events a second."""

    ours: float
    theirs: float
    on_far_cores: bool

    def __str__(self) -> str:
        return f"{self.ours:.0f}/{self.theirs:.1f}{' (far)' * self.on_far_cores}"


@dataclass
class Comparison:
    pairs: list[Pair]

    @property
    def speedup(self) -> float:
        return statistics.median(pair.ours / pair.theirs for pair in self.pairs)

    @property
    def our_mevents_s(self) -> float:
        return statistics.median(pair.ours for pair in self.pairs)

    @property
    def their_mevents_s(self) -> float:
        return statistics.median(pair.theirs for pair in self.pairs)

    def by_placement(self) -> Iterator[tuple[str, float]]:
        for name, is_far in (("near", False), ("far", True)):
            pairs = [pair for pair in self.pairs if pair.on_far_cores == is_far]
            yield f"pairs_on_{name}_cores", len(pairs)
            if pairs:
                yield f"winsum_speedup_on_{name}_cores", Comparison(pairs).speedup


class Bench:
    def __init__(self, folder: Path, cores: int, progress: Progress) -> None:
        self._cores, self._progress = cores, progress
        self._placement = Cores(folder, progress)
        self._class_path = flink_peer.build(progress)
        events, self._file = make_events(WINDOWS), folder / "events-for-flink"
        events.tofile(self._file)
        self._engine = Engine(folder, events, cores, progress)
        self._table = Table(events, cores)
        _, self._wanted = self._table.turn()
        self._checked = 0

    def _seconds(self, name: str, turn: Turn) -> float:
        seconds, sums = turn()
        if wrong := sorted({number for number, _ in sums.items() ^ self._wanted.items()}):
            raise LabError(f"{name} and DuckDB differ on the windows {wrong}.")
        self._checked += len(sums)
        return seconds

    def _compare(self, name: str, turn: Turn) -> Comparison:
        pairs: list[Pair] = []
        millions = WINDOWS * WINDOW_EVENTS / 1e6
        end = time.monotonic() + PAIRS_S
        while len(pairs) < (MOST_PAIRS if time.monotonic() < end else LEAST_PAIRS):
            ours = millions / self._seconds("Our engine", self._engine.turn)
            are_far = self._placement.are_far()
            pairs.append(Pair(ours, millions / self._seconds(name, turn), are_far))
        self._progress(f"Million events a second, ours/{name}: {'  '.join(map(str, pairs))}")
        return Comparison(pairs)

    def _beside_flink(self, name: str, *, from_memory: bool = False) -> Comparison:
        # windowAll has one subtask, and a second source would only compete with it.
        formulation = Formulation(name, 1 if name == "window_all" else self._cores)
        title = f"Flink ({name}{', from memory' * from_memory})"
        with flink_peer.started(self._class_path, formulation, self._file) as job:
            turn, warmed_s = partial(job.turn, from_memory=from_memory), 0.0
            while warmed_s < WARM_UP_S:
                warmed_s += self._seconds(title, turn)
            return self._compare(title, turn)

    def measure(self) -> dict[str, float]:
        found = {name: self._beside_flink(name) for name in flink_peer.WINDOWING}
        quickest = max(found, key=lambda name: found[name].their_mevents_s)
        for _ in range(JVMS_OF_THE_QUICKEST - 1):
            found[quickest].pairs += self._beside_flink(quickest).pairs
        closest = min(found, key=lambda name: found[name].speedup)
        figures = {
            "winsum_speedup_vs_flink": found[closest].speedup,
            "winsum_mevents_s": found[closest].our_mevents_s,
            "flink_mevents_s": found[closest].their_mevents_s,
            **dict(found[closest].by_placement()),
        }
        found["from_memory"] = self._beside_flink(closest, from_memory=True)
        found["by_hand"] = self._beside_flink("by_hand")
        for name, each in found.items():
            figures[f"winsum_speedup_vs_flink_{name}"] = each.speedup
            figures[f"flink_{name}_mevents_s"] = each.their_mevents_s
        batch = self._compare("DuckDB", self._table.turn)
        secure = self._compare("ours, secure", partial(self._engine.turn, "secure"))
        return figures | {
            "winsum_secure_mevents_s": secure.their_mevents_s,
            "winsum_speedup_vs_duckdb": batch.speedup,
            "duckdb_mevents_s": batch.their_mevents_s,
            "duckdb_batch_ms": WINDOWS * WINDOW_EVENTS / 1e3 / batch.their_mevents_s,
            "checked_windows": self._checked,
        }
