# SPDX-License-Identifier: Apache-2.0
"""The `sti` command and a shard file, on a board."""

import shlex
from collections.abc import Sequence

from boardyard_workers.experiments import BootedBoard, CheckFailedError, RunContext
from boardyard_workers.experiments.sti.inputs import Inputs
from boardyard_workers.experiments.sti.preparation import Example
from boardyard_workers.experiments.sti.program import build_program
from boardyard_workers.experiments.sti.reports import Classified, Info


class Installation:
    def __init__(self, context: RunContext, board: BootedBoard, inputs: Inputs) -> None:
        self._board = board
        self._scratch = context.scratch
        with context.step("Install STI") as show:
            machine, cores = board.execute("uname -m; nproc").stdout.split()
            board.put(build_program(machine, show), "sti", executable=True)
            show(f"{inputs.shard_file.stat().st_size >> 20} MiB of shards")
            self._shard_file = board.store(inputs.shard_file)
        self.cores = int(cores)
        self._execute("info", [], "> info.json")
        self.info = Info.model_validate_json(board.get("info.json").read_bytes())

    def send(self, name: str, examples: Sequence[Example]) -> None:
        lines = (
            each.text if each.pair is None else f"{each.text}\t{each.pair}" for each in examples
        )
        path = self._scratch / f"{name}.txt"
        path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
        self._board.put(path, path.name)

    def classify(self, name: str, options: dict[str, object]) -> None:
        """The sentences sent under that name. An option that is True takes no value."""
        words = []
        for option, value in options.items():
            if value is not None:
                words += [f"--{option}"] if value is True else [f"--{option}", str(value)]
        self._execute("classify", words, f"< {name}.txt > {name}.jsonl")

    def answers(self, name: str, count: int) -> Classified:
        found = Classified.read(self._board.get(f"{name}.jsonl"))
        if len(found.inferences) != count:
            raise CheckFailedError(f"STI answered {len(found.inferences)} of {count} sentences.")
        return found

    def _execute(self, action: str, words: Sequence[str], redirections: str) -> None:
        self._board.execute(
            f"{shlex.join(['./sti', action, self._shard_file, *words])} {redirections}"
        )
