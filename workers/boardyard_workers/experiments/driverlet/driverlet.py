# SPDX-License-Identifier: Apache-2.0
"""A medium's templates together, and the requests that they cover."""

import random
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from boardyard_workers.experiments import RunContext
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.payload import BLOCK_BYTES, Request
from boardyard_workers.experiments.driverlet.recorder import LAST_BLOCKS, Recorder


@dataclass(frozen=True)
class Driverlet:
    reset: Path
    templates: dict[tuple[bool, int], Path]
    """By whether it writes, and its blocks."""
    capacity: int
    recorded_sectors: Collection[range]

    @classmethod
    def record(
        cls,
        context: RunContext,
        drive: Drive,
        ways: Sequence[bool],
        sizes: Sequence[int],
        seed: int,
    ) -> "Driverlet":
        board = context.boards["main"]
        with context.step("Record the driver's start"):
            recorder = Recorder(context, board, drive, seed)
            reset = recorder.reset_template()
        templates = {}
        with context.step("Record requests") as show:
            for blocks, write in product(sorted(set(sizes)), ways):
                show(f"{'Writes' if write else 'Reads'} of {blocks} blocks")
                templates[write, blocks] = recorder.request_template(write, blocks)
            show(f"{len(templates)} templates")
        recorder.close()
        return cls(reset, templates, board.medium(drive.name).size // BLOCK_BYTES, recorder.touched)

    def fresh_request(self, rng: random.Random, kind: tuple[bool, int]) -> Request:
        """At a random place, with no sector that a recording used."""
        write, blocks = kind
        while True:
            sector = rng.randrange(self.capacity - blocks - LAST_BLOCKS)
            if not any(used.start - blocks < sector < used.stop for used in self.recorded_sectors):
                return Request(write, sector, blocks, rng.getrandbits(32))

    def fresh_requests(self, rng: random.Random, count: int) -> list[Request]:
        """Of every template in turn, and then shuffled."""
        kinds = list(self.templates)
        requests = [self.fresh_request(rng, kinds[n % len(kinds)]) for n in range(count)]
        return rng.sample(requests, count)

    def split(self, request: Request) -> Iterator[Request]:
        """Into sizes that it has, the largest first. What none fits is left as it is."""
        sizes = [blocks for write, blocks in self.templates if write == request.write]
        while request.blocks:
            blocks = max((size for size in sizes if size <= request.blocks), default=request.blocks)
            yield request._replace(blocks=blocks)
            request = request._replace(
                sector=request.sector + blocks, blocks=request.blocks - blocks
            )
