# SPDX-License-Identifier: Apache-2.0
"""Six kinds of trustlet, each traced from a real program on inputs made from a seed."""

import os
import random
import tempfile
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Literal

from boardyard_lab.builds import Input, kept_build
from boardyard_lab.debian import Progress, quietly
from boardyard_lab.debian.sets import ROSBAG, TRACED
from boardyard_lab.errors import LabError
from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.trace_files import read_trace, write_trace
from boardyard_workers.experiments.enigma.workloads import (
    credentials,
    database,
    fulltext,
    historian,
    models,
    video,
)
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop

__all__ = ["WorkloadName", "trace_of"]

WorkloadName = Literal["database", "fulltext", "models", "historian", "video", "credentials"]

_TRACERS: dict[WorkloadName, Callable[[Workshop], Trace]] = {
    "database": database.trace,
    "fulltext": fulltext.trace,
    "models": models.trace,
    "historian": historian.trace,
    "video": video.trace,
    "credentials": credentials.trace,
}
_FILE = "segments.json"
_IN_MEMORY = "/dev/shm"
"""Where SQLite's syncs take no time."""


def trace_of(name: WorkloadName, progress: Progress = quietly) -> Trace:
    """Traced once, and then read from the cache. Raises LabError."""

    def build(empty: Path) -> None:
        parent = _IN_MEMORY if os.access(_IN_MEMORY, os.W_OK) else None
        with tempfile.TemporaryDirectory(prefix="boardyard-workload-", dir=parent) as scratch:
            workshop = Workshop(Path(scratch), random.Random(name), progress)
            workshop.folder.mkdir()
            try:
                write_trace(_TRACERS[name](workshop), empty / _FILE)
            except BadInputError as error:
                raise LabError(f"The workload {name} cannot be traced. {error}") from error

    return read_trace(kept_build(f"segments-{name}", _inputs(), build) / _FILE)


def _inputs() -> list[Input]:
    here = Path(__file__).parent
    sources = sorted([*here.glob("*.py"), *here.with_name("collecting").glob("*.py")])
    return [*sources, repr(TRACED), repr(ROSBAG), version("ncnn")]
