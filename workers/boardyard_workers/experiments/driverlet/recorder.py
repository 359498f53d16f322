# SPDX-License-Identifier: Apache-2.0
"""Has Linux's driver make sample requests, until their runs give a template."""

import gzip
import random
from collections.abc import Sequence
from pathlib import Path

from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments import BootedBoard, CheckFailedError, RunContext
from boardyard_workers.experiments.driverlet.deriving.checking import check
from boardyard_workers.experiments.driverlet.deriving.runs import Run, commonest_path, read_runs
from boardyard_workers.experiments.driverlet.deriving.sites import Sites
from boardyard_workers.experiments.driverlet.deriving.template import DerivingError, derive
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.payload import BLOCK_BYTES, Request

_FOLDER = "/sys/kernel/debug/driverlet"
_LISTING = "/usr/share/driverlet/drivers.txt.gz"
_BATCH, _MOST_BATCHES = 24, 20
_DERIVED_FROM, _HELD_BACK = 8, 3
_RESETS, _MOST_RESETS = 3, 12
LAST_BLOCKS = 8
"""Linux reads a USB disk's last blocks one by one, so requests for them take another path."""


class Recorder:
    def __init__(self, context: RunContext, board: BootedBoard, drive: Drive, seed: int) -> None:
        self._context, self._board, self._drive = context, board, drive
        self._random = random.Random(seed)
        self._windows = drive.windows
        self._capacity = board.medium(drive.name).size // BLOCK_BYTES
        self.touched: set[range] = set()
        """The sectors of every request that it has had Linux make."""
        with gzip.open(board.get(_LISTING), "rt") as listing:
            self._sites = Sites(listing)
        board.execute("driverlet-cores one && modprobe driverlet_recorder")
        watches = [f"watch {w.base:x} {w.block.size:x}\n" for w in self._windows]
        self._command("watch 0 0\n", *watches)
        # The recorder must see the driver allocate what it keeps for good.
        drive.give_to(board, "secure")
        drive.give_to(board, "linux")

    def close(self) -> None:
        """Its probes would slow Linux's drivers."""
        self._board.execute("rmmod driverlet_recorder && driverlet-cores all")

    def reset_template(self) -> Path:
        """From binding the driver, which brings up the controller and then the medium. It has no
        inputs, so no run is held back."""
        runs: list[Run] = []
        while len(runs) < _MOST_RESETS:
            self._drive.give_to(self._board, "secure")
            self._command("begin\n")
            self._drive.give_to(self._board, "linux")
            self._command("end\n")
            runs += self._take_runs([None])
            if len(alike := commonest_path(runs)) == _RESETS:
                return self._keep("reset", alike, [], len(runs))
        raise CheckFailedError(
            f"Binding the driver did not go one way {_RESETS} times in {len(runs)}."
        )

    def request_template(self, write: bool, blocks: int) -> Path:
        last, runs = self._capacity - blocks, list[Run]()
        for _ in range(_MOST_BATCHES):
            runs += self._record([self._sample(write, blocks, n) for n in range(_BATCH)])
            alike = commonest_path(runs)
            sectors = [run.request.sector for run in alike if run.request]
            inner = [n for n, sector in enumerate(sectors) if 0 < sector < last - LAST_BLOCKS]
            spans_the_disk = min(sectors) == 0 and max(sectors) >= last - LAST_BLOCKS
            if spans_the_disk and len(inner) >= _DERIVED_FROM + _HELD_BACK:
                held = inner[-_HELD_BACK:]
                used = [run for n, run in enumerate(alike) if n not in held]
                name = f"{'write' if write else 'read'}-{blocks}"
                return self._keep(name, used, [alike[n] for n in held], len(runs))
        raise CheckFailedError(
            f"Of {len(runs)} such requests only {len(alike)} went one way, which is too few."
        )

    def _sample(self, write: bool, blocks: int, number: int) -> Request:
        """Some are at the ends of the disk, since a template covers no more than was seen."""
        last = self._capacity - blocks
        ends = {0: 0, 1: 0, 2: last, 3: last - LAST_BLOCKS, 4: last - LAST_BLOCKS}
        sector = ends.get(number % 12, self._random.randrange(last))
        return Request(write, sector, blocks, self._random.getrandbits(32))

    def _record(self, requests: Sequence[Request]) -> list[Run]:
        lines = [f"open {self._drive.disk}\n"]
        for request in requests:
            others = self._others(request)
            self.touched.update(each.sectors for each in (request, *others))
            if not request.write:
                lines.append(request._replace(write=True).line)
            lines += [*(other.line for other in others), "begin\n", request.line, "end\n"]
        self._command(*lines, "close\n")
        return self._take_runs(requests)

    def _others(self, request: Request) -> list[Request]:
        """Varied requests before each sample show which of its reads tell only of the past."""
        sector = (request.sector + self._capacity // 2) % (self._capacity - 64)
        kinds = [(self._random.random() < 0.5, self._random.choice([1, 8])) for _ in range(2)]
        return [
            Request(write, sector, blocks, 0)
            for write, blocks in kinds[self._random.randrange(2) :]
        ]

    def _command(self, *lines: str) -> None:
        each = f'while read -r line; do echo "$line" >{_FOLDER}/control || exit; done'
        self._board.execute(f'printf %s "$COMMANDS" | {each}', env={"COMMANDS": "".join(lines)})

    def _take_runs(self, requests: Sequence[Request | None]) -> list[Run]:
        self._board.execute(f"cat {_FOLDER}/notes >notes && : >{_FOLDER}/notes")
        notes = self._board.get("notes").read_bytes()
        return read_runs(notes, requests, self._windows, self._sites)

    def _keep(self, kind: str, used: list[Run], held_back: list[Run], recorded: int) -> Path:
        name = f"{self._drive.name}-{kind}"
        about = {"medium": self._drive.name, "blocks_in_all": str(self._capacity)}
        try:
            data = derive(name, used, self._windows, self._board.origin, about)
            for run in held_back:
                check(Recording(data), run, self._windows)
        except DerivingError as error:
            raise CheckFailedError(str(error)) from error
        self._context.log(
            f"{name}: {len(Recording(data).events)} events, from {len(used)} of {recorded} runs, "
            f"and checked on {len(held_back)} more."
        )
        path = self._context.scratch / f"{name}.rec"
        path.write_bytes(data)
        return self._context.keep_recording(path, sign=True)
