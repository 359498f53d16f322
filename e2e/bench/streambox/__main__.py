# SPDX-License-Identifier: Apache-2.0
"""StreamBox-TZ's sort beside std::sort, and WinSum beside Flink. See docs/systems/streambox.md."""

import json
import os
import sys
import tempfile
from pathlib import Path

sys.path.append(str(Path(__file__).parents[3]))

import sorting
import winsum

from boardyard_lab.errors import LabError

MOST_CORES = 2


def say(line: object) -> None:
    print(line, file=sys.stderr, flush=True)


def main() -> None:
    cores = sorted(os.sched_getaffinity(0))[:MOST_CORES]
    os.sched_setaffinity(0, cores)  # every thread and process started from here inherits them
    with tempfile.TemporaryDirectory(prefix="boardyard-bench-") as folder:
        bench = winsum.Bench(Path(folder), len(cores), say)
        figures = sorting.measure(Path(folder), say) | bench.measure() | {"cores": len(cores)}
    print(json.dumps({name: float(f"{value:.4g}") for name, value in figures.items()}))


try:
    main()
except LabError as error:
    say(error)
    sys.exit(1)
