# SPDX-License-Identifier: Apache-2.0
from pathlib import Path
from typing import Protocol

from boardyard_workers.experiments.interface import Completed


class Shell(Protocol):
    """A board's commands and files, for code that tests and benchmarks also use with no lab."""

    def execute(self, command: str) -> Completed: ...

    def put(self, source: Path, remote: str) -> None: ...

    def get(self, remote: str) -> Path: ...
