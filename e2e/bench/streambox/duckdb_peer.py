# SPDX-License-Identifier: Apache-2.0
"""The same sums as one query on a loaded table: it judges the others, and has no ingress."""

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
        self._database.execute("SET perfect_ht_threshold = 20")
        columns = {"time_ms": events[:, TIME], "key": events[:, KEY], "value": events[:, VALUE]}
        self._database.from_arrow(pa.table(columns)).create("events")

    def turn(self) -> tuple[float, Sums]:
        # A fifth quicker than dividing each event's time, given a perfect hash of the milliseconds.
        by_ms = "SELECT time_ms, sum(value) AS total FROM events GROUP BY 1"
        query = f"SELECT time_ms // {WINDOW_MS}, sum(total) FROM ({by_ms}) GROUP BY 1"
        start = time.perf_counter()
        rows = self._database.execute(query).fetchall()
        return time.perf_counter() - start, dict(rows)
