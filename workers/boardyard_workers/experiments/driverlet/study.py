# SPDX-License-Identifier: Apache-2.0
"""One medium from recording to benchmark."""

import random
import statistics
from itertools import product
from typing import Self

from boardyard_workers.experiments import CheckFailedError, Origin, RunContext
from boardyard_workers.experiments.driverlet import sqlite
from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.faults import Injector
from boardyard_workers.experiments.driverlet.judge import Judge
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.payload import BLOCK_BYTES
from boardyard_workers.experiments.driverlet.replayer import Replayer
from boardyard_workers.experiments.event_links import show_events

RATIOS = {
    "latency_ratio_vs_native_sync": ("secure", "sync"),
    "latency_ratio_vs_native_buffered": ("secure", "buffered"),
    "from_linux_ratio_vs_native_sync": ("from_linux", "sync"),
}
_LOG_SECTOR, _LOG_HEADER_BYTES = 2048, 12
"""As in firmware/driverlet/services/log.c."""


class Study:
    """Each part reports its own metrics."""

    def __init__(self, context: RunContext, drive: Drive, driverlet: Driverlet, seed: int) -> None:
        self._context, self._drive, self._driverlet = context, drive, driverlet
        self._board = context.boards["main"]
        self._medium = self._board.medium(drive.name)
        self._replayer = Replayer(context, self._board, drive)
        self._rng = random.Random(f"replay {seed}")
        self._mismatched: list[int] = []
        """Blocks, from each part that judges them."""
        self._count("templates", len(driverlet.templates))
        drive.give_to(self._board, "secure")
        self._replayer.install(driverlet.reset, *driverlet.templates.values())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """What was judged is reported, even if a later part has failed the run."""
        if self._mismatched:
            self._count("mismatched_blocks", sum(self._mismatched))

    def _count(self, name: str, count: int) -> None:
        self._context.metric(name, count, "count", self._board.origin)

    def replay(self, count: int) -> None:
        """This is also the clean control for the faults."""
        with self._context.step("Replay in the secure world"):
            requests = self._driverlet.fresh_requests(self._rng, count)
            judge = Judge(self._medium, requests)
            outcomes = self._replayer.run_all(requests)
            self._mismatched.append(judge.mismatched_blocks(outcomes))
        self._count("replayed_requests", len(outcomes))
        self._count("replayed_blocks", sum(request.blocks for request in requests))
        self._count("false_alarms", sum(outcome.divergences > 0 for outcome in outcomes))
        links = [end.link("With no fault") for outcome in outcomes for end in outcome.ends[:1]]
        show_events(self._context, "alarms", "Divergences that a retry got over", links[:100])

    def inject(self, faults: int) -> None:
        injector = Injector(self._board, self._drive, self._driverlet, self._replayer, self._rng)
        with self._context.step("Offer forged templates and uncovered requests"):
            injector.check_refusals(self._context.scratch)
        try:
            with self._context.step("Inject faults") as show:
                for number in range(faults):
                    show(f"{number + 1} of {faults} of each kind")
                    injector.wrong_status()
                    injector.pull()
        finally:
            show_events(
                self._context, "faults", "Where each injected fault was found", injector.links
            )
            self._mismatched.append(injector.counts.pop("mismatched_blocks", 0))
            for name, count in injector.counts.items():
                self._count(name, count)

    def keep_log(self) -> None:
        """The trustlet's entries must be on the card, where the lab reads them for itself."""
        entries = [f"entry {self._rng.getrandbits(64):x}" for _ in range(3)]
        with self._context.step("Keep a log in a trustlet"):
            self._medium.erase()
            for entry in entries:
                self._board.execute('driverlet log "$ENTRY"', env={"ENTRY": entry})
            told = self._board.execute("driverlet log").stdout.splitlines()
            blocks = (
                self._medium.read((_LOG_SECTOR + n) * BLOCK_BYTES, BLOCK_BYTES) for n in range(3)
            )
            held = [block[_LOG_HEADER_BYTES:].rstrip(b"\0").decode("latin-1") for block in blocks]
        if not told == held == entries:
            raise CheckFailedError(f"The log was given {entries}, tells {told} and holds {held}.")

    def race(self, rounds: int) -> None:
        board, drive = self._board, self._drive
        with self._context.step("Trace SQLite"):
            traces = sqlite.trace_workloads(board, drive)
        race, times = sqlite.Race(board, drive, self._driverlet, self._replayer, traces), []
        with self._context.step("Time its traces") as show:
            # Linux is quickest so, as the host takes long to wake another virtual core.
            board.execute("driverlet-cores one")
            for number in range(rounds):
                show(f"Round {number + 1} of {rounds}")
                times.append(race.round(number))
            board.execute("driverlet-cores all")
        self._count("sqlite_requests", sum(map(len, traces.values())))
        for way, (name, trace) in product(sqlite.WAYS, traces.items()):
            each_us = statistics.median(each[way][name] for each in times) / len(trace) / 1e3
            self._context.metric(f"{name}_{way}_us", each_us, "µs", board.origin)
        for metric, (ours, theirs) in RATIOS.items():
            ratios = [sum(each[ours].values()) / sum(each[theirs].values()) for each in times]
            self._context.log(f"{metric} by round: {', '.join(f'{ratio:.2f}' for ratio in ratios)}")
            self._context.metric(metric, statistics.median(ratios), "ratio", board.origin)

    def conclude(self) -> None:
        size = self._board.execute("driverlet size").stdout
        self._context.metric("replayer_bytes", int(size), "B", Origin.MEASURED)
        if mismatched := sum(self._mismatched):
            raise CheckFailedError(f"{mismatched:,} blocks are not what they should be.")
