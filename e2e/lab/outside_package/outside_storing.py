# SPDX-License-Identifier: Apache-2.0
"""An outside experiment that prepares files on the lab host, and reads them from a board's disk."""

import random
import shlex
import time
from typing import ClassVar

from boardyard_workers.experiments import BoardNeeds, CheckFailedError, Experiment, Model


class StoringParams(Model):
    seeds: tuple[int, ...] = (1,)
    mib: int = 1
    prepare_s: float = 0
    then: str = "true"


class Storing(Experiment[StoringParams]):
    """Prints the MD5 of each seed's file, as the board reads it past its page cache."""

    params = StoringParams
    roles: ClassVar = {"main": BoardNeeds(host=True)}

    def prepare(self, context, params):
        if not params.mib:
            raise CheckFailedError("There is nothing to prepare.")
        self.files = [context.scratch / f"{seed}.bin" for seed in params.seeds]
        with context.step("Make the files") as show:
            for seed, file in zip(params.seeds, self.files, strict=True):
                with file.open("wb") as written:
                    written.write(random.Random(seed).randbytes(1 << 20))
                    written.truncate(params.mib << 20)
                show(f"Made {file.name}")
            time.sleep(params.prepare_s)

    def run(self, context, params):
        board = context.boards["main"]
        for stored in [board.store(file) for file in self.files]:
            board.execute(f"dd if={shlex.quote(stored)} iflag=direct bs=1M count=1 | md5sum")
        board.execute(params.then)
