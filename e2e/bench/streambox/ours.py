# SPDX-License-Identifier: Apache-2.0
"""The native engine, with its source and consumer, started anew for each turn."""

from pathlib import Path

from e2e.harness.streambox import local_edge
from events import BATCH_EVENTS, WINDOW_MS, Sums

from boardyard_lab.debian import Progress
from boardyard_lab.errors import LabError
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS
from boardyard_workers.experiments.streambox.program import build_program
from boardyard_workers.experiments.streambox.results import windows_of
from boardyard_workers.experiments.streambox.wire import Events, Protection
from boardyard_workers.experiments.streambox.workload import Workload

HEAD_START = 8 * BATCH_EVENTS
"""The most that can be unacknowledged when the engine's clock starts, at the first batch."""


class Engine:
    def __init__(self, folder: Path, events: Events, cores: int, progress: Progress) -> None:
        operators = BENCHMARKS["winsum"].operators
        self._workload = Workload(operators, [events], WINDOW_MS, batch=BATCH_EVENTS)
        self._edge = local_edge(folder, self._workload, build_program(progress))
        self._threads = max(1, cores - 1)  # ZeroMQ's own thread needs the other

    def turn(self, protection: Protection = "insecure") -> tuple[float, Sums]:
        """The seconds until the engine's last message, and the sums."""
        outcome = self._edge.run("native", protection, threads=self._threads)
        if outcome.complaint:
            raise LabError(outcome.complaint)
        windows = windows_of(outcome.messages(), self._workload.plan)
        count = self._workload.event_count
        seconds = outcome.engine.elapsed_us / 1e6 * count / (count - HEAD_START)
        return seconds, {n: rows.item() for n, rows in windows.items()}
