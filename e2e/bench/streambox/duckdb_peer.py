# SPDX-License-Identifier: Apache-2.0
"""The same sums as one query on a loaded table: the judge of the others, and their ceiling."""

import time

import duckdb
import pyarrow as pa
from events import WINDOW_MS, Sums

from boardyard_workers.experiments.streambox.wire import KEY, TIME, VALUE, Events


class Table:
    def __init__(self, events: Events, threads: int) -> None:
        self._database = duckdb.connect(
            config={"autoinstall_known_extensions": False, "threads": threads}
        )
        columns = {"time_ms": events[:, TIME], "key": events[:, KEY], "value": events[:, VALUE]}
        self._database.from_arrow(pa.table(columns)).create("events")

    def turn(self) -> tuple[float, Sums]:
        query = f"SELECT time_ms // {WINDOW_MS}, sum(value) FROM events GROUP BY 1"
        start = time.perf_counter()
        rows = self._database.execute(query).fetchall()
        return time.perf_counter() - start, dict(rows)
