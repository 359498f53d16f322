# SPDX-License-Identifier: Apache-2.0
"""What a workload is made with."""

import random
import shlex
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.debian import Progress, provide
from boardyard_lab.debian.sets import TRACED
from boardyard_lab.errors import LabError
from boardyard_workers.experiments.enigma.collecting import Command, collect
from boardyard_workers.experiments.enigma.segments import Trace


@dataclass(frozen=True)
class Workshop:
    scratch: Path
    """For inputs, whose reading is no part of the trace."""
    chooser: random.Random
    progress: Progress

    @property
    def folder(self) -> Path:
        """For the trustlet's files."""
        return self.scratch / "files"

    def program(self, name: str) -> Path:
        return provide(TRACED, self.progress).program(name)

    def trace(self, commands: Iterable[str]) -> Trace:
        """Refuses a trace that is not all that the program did."""
        trace, warnings = collect([Command(each) for each in commands], self.folder, self.progress)
        if warnings:
            raise LabError(f"A workload's program cannot be followed. {' '.join(warnings)}")
        return trace


def command(*words: str | Path) -> str:
    return shlex.join(map(str, words))


def listed_twice(trace: Trace) -> Trace:
    """For a finite set of secrets, all of which both the sybils and the trustlet have."""
    return Trace(files=trace.files, segments=trace.segments * 2)
