# SPDX-License-Identifier: Apache-2.0
"""Importing a CSV file, beside only reading it with PyArrow's defaults."""

from collections.abc import Iterator
from functools import partial
from math import isclose
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv
from current import pool
from e2e.harness.timing import Job, race

from boardyard_schemas.traces import Trace, summarize
from boardyard_schemas.traces.importing.importer import import_trace
from boardyard_schemas.traces.importing.models import ImportOptions

ROWS = 10_000_000


def measure(folder: Path) -> dict[str, float]:
    source, target = folder / "a.csv", folder / "a.trace"
    energy_j = _write_csv(source)

    def fresh_imports() -> Iterator[tuple[Job, Job]]:
        for _ in range(9):
            target.unlink(missing_ok=True)
            ours = partial(import_trace, source, target, ImportOptions())
            yield ours, partial(pyarrow.csv.read_csv, source)

    read = race(fresh_imports())
    print(f"Importing {ROWS:,} rows: {read.ours_s:.2f} s, PyArrow's read {read.peer_s:.2f} s")
    with Trace.open(target) as trace:
        assert isclose(summarize(trace).energy_j or 0, energy_j, rel_tol=1e-6)
    return {"csv_import_time_ratio": read.ratio, "csv_import_s": read.ours_s}


def _write_csv(path: Path) -> float:
    """A logger's file, whose stamps wander by a few microseconds. Gives its energy."""
    random = np.random.default_rng(4)
    seconds = np.cumsum(random.integers(95, 106, ROWS)) / 1e6
    amperes = np.resize(pool(), ROWS).astype(float).round(6)
    volts = random.normal(3.3, 0.01, ROWS).round(4)
    table = pa.table({"time (s)": seconds, "current (A)": amperes, "voltage (V)": volts})
    pyarrow.csv.write_csv(table, path)
    return float(np.trapezoid(amperes * volts, seconds))
