# SPDX-License-Identifier: Apache-2.0
"""WinSum in our engine and in a peer, turn by turn, with every sum checked."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import flink_peer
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


@dataclass
class Comparison:
    pairs: list[tuple[float, float]]
    """Millions of events a second: ours, and theirs."""

    @property
    def speedup(self) -> float:
        return statistics.median(ours / theirs for ours, theirs in self.pairs)

    @property
    def our_mevents_s(self) -> float:
        return statistics.median(ours for ours, _ in self.pairs)

    @property
    def their_mevents_s(self) -> float:
        return statistics.median(theirs for _, theirs in self.pairs)


class Bench:
    def __init__(self, folder: Path, cores: int, progress: Progress) -> None:
        self._cores, self._progress = cores, progress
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
        pairs: list[tuple[float, float]] = []
        end = time.monotonic() + PAIRS_S
        while len(pairs) < (MOST_PAIRS if time.monotonic() < end else LEAST_PAIRS):
            pairs.append(
                (self._seconds("Our engine", self._engine.turn), self._seconds(name, turn))
            )
        millions = WINDOWS * WINDOW_EVENTS / 1e6
        rates = [(millions / ours, millions / theirs) for ours, theirs in pairs]
        shown = "  ".join(f"{ours:.0f}/{theirs:.1f}" for ours, theirs in rates)
        self._progress(f"Million events a second, ours/{name}: {shown}")
        return Comparison(rates)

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
