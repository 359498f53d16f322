# SPDX-License-Identifier: Apache-2.0
"""What each window should hold, by DuckDB. It reads the operators, and knows nothing of plans."""

from dataclasses import dataclass
from decimal import Decimal

import duckdb
import numpy as np
import pyarrow as pa

from boardyard_schemas.files.errors import refusal
from boardyard_workers.experiments.streambox.operators import Operator
from boardyard_workers.experiments.streambox.results import Windows
from boardyard_workers.experiments.streambox.wire import (
    END_OF_TIME,
    KEY,
    SUBKEY,
    TIME,
    VALUE,
    Events,
)
from boardyard_workers.experiments.streambox.workload import Workload

MOST_MATCHES = 5_000_000
_MEAN = "(sum(value) - (sum(value) % count(*) + count(*)) % count(*)) // count(*)"
_AGGREGATES = {
    "min": "min(value)",
    "max": "max(value)",
    "sum": "sum(value)",
    "count": "count(*)",
    "avg": _MEAN,
    "median": "quantile_disc(value, 0.5)",
}
_FITS = "key BETWEEN -32768 AND 32767 AND subkey BETWEEN 0 AND 65535"


@dataclass(frozen=True)
class Expected:
    windows: Windows
    late: int
    malformed: int

    def wrong_windows(self, found: Windows) -> list[int]:
        """Missing and surplus ones too."""
        both = self.windows.keys() & found.keys()
        wrong = {
            number for number in both if not np.array_equal(self.windows[number], found[number])
        }
        return sorted(wrong | (self.windows.keys() ^ found.keys()))


def expected_of(workload: Workload) -> Expected:
    """Raises BadInputError if there would be too much of it."""
    with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
        tables = [_table_of(number, events) for number, events in enumerate(workload.streams)]
        database.register("sent", pa.concat_tables(tables))
        return _Query(database, workload).expected()


def _table_of(stream: int, events: Events) -> pa.Table:
    times = events[:, TIME].view(np.uint32).astype(np.int64)
    return pa.table(
        {
            "stream": np.full(len(events), stream, np.int8),
            "time": times,
            "latest": np.maximum.accumulate(np.where(times == END_OF_TIME, 0, times)),
            "key": events[:, KEY],
            "value": events[:, VALUE],
            "subkey": events[:, SUBKEY if events.shape[1] > SUBKEY else KEY],
        }
    )


class _Query:
    def __init__(self, database: duckdb.DuckDBPyConnection, workload: Workload) -> None:
        self._database = database
        self._operators = workload.operators
        self._decimals = workload.decimals
        self._keys = "key"
        self._columns = ", ".join(("time", "key", "value", "subkey")[: workload.fields])
        self._malformed = self._count(f"FROM sent WHERE time = {END_OF_TIME}")
        timed = f"SELECT *, time // {workload.window_ms} AS w FROM sent WHERE time < {END_OF_TIME}"
        is_late = f"w < (latest - {workload.lateness_ms}) // {workload.window_ms}"
        self._late = self._count(f"FROM ({timed}) WHERE {is_late}")
        self._sql = f"FROM ({timed}) WHERE NOT {is_late}"
        database.execute(f"CREATE TABLE windows AS SELECT DISTINCT w FROM ({self._sql})")

    def expected(self) -> Expected:
        for operator in self._operators:
            if operator.aggregate:
                self._aggregate(operator.aggregate)
            elif operator.op != "union":
                self._apply(operator)
        ordered = f"SELECT w, {self._columns} FROM ({self._sql}) ORDER BY ALL"
        found = self._database.sql(f"SELECT COLUMNS(*)::BIGINT FROM ({ordered})").fetchnumpy()
        numbers, *columns = map(np.asarray, found.values())
        rows = np.stack(columns, axis=1)
        windows = {
            number: rows[slice(*np.searchsorted(numbers, (number, number + 1)))]
            for (number,) in self._database.sql("FROM windows").fetchall()
        }
        return Expected(windows, self._late, self._malformed)

    def _count(self, sql: str) -> int:
        return int(self._database.sql(f"SELECT count(*) FROM ({sql})").fetchall()[0][0])

    def _apply(self, operator: Operator) -> None:
        rows, keys = f"({self._sql})", self._keys
        match operator.op:
            case "filter":
                self._filter(operator)
            case "group_by_key" | "sort_by_key":
                self._group(with_subkey=bool(operator.subkey))
            case "distinct":
                self._become(f"SELECT DISTINCT w, {keys} FROM {rows}", keys)
            case "top_k_per_key":
                rank = f"row_number() OVER (PARTITION BY w, {keys} ORDER BY value DESC)"
                self._become(f"FROM {rows} QUALIFY {rank} <= {operator.k}")
            case "largest":
                self._become(f"FROM {rows} QUALIFY value = max(value) OVER (PARTITION BY w)")
            case "above_average":
                of_all = "sum({}) OVER (PARTITION BY w)"
                self._become(
                    f"SELECT w, {keys}, mean AS value FROM ("
                    f"SELECT w, {keys}, {_MEAN} AS mean, sum(value) AS s, count(*) AS n "
                    f"FROM {rows} GROUP BY w, {keys}) "
                    f"QUALIFY s * {of_all.format('n')} > {of_all.format('s')} * n"
                )
            case "drop_subkey":
                self._keys, self._columns = "key", self._columns.replace(", subkey", "")
            case "temp_join":
                self._check_join()
                self._become(
                    f"SELECT w, {keys}, a.value AS left_value, b.value AS right_value "
                    f"FROM (FROM {rows} WHERE stream = 0) a "
                    f"JOIN (FROM {rows} WHERE stream = 1) b USING (w, {keys})",
                    f"{keys}, left_value, right_value",
                )
            case "count_by_window" | "sum_by_window":
                number = _AGGREGATES[operator.op.partition("_")[0]]
                self._become(
                    "SELECT w, coalesce(number, 0) AS value FROM windows LEFT JOIN "
                    f"(SELECT w, {number} AS number FROM {rows} GROUP BY w) USING (w)",
                    "value",
                )

    def _check_join(self) -> None:
        each = "count(*) FILTER (stream = 0) * count(*) FILTER (stream = 1)"
        groups = f"SELECT {each} AS matches FROM ({self._sql}) GROUP BY w, {self._keys}"
        ((matches,),) = self._database.sql(f"SELECT sum(matches) FROM ({groups})").fetchall()
        if (matches or 0) > MOST_MATCHES:
            message = f"The join would give {matches:,} rows, and the limit is {MOST_MATCHES:,}."
            raise refusal(message, "Shorten the windows, or join on a key with more values.")

    def _become(self, sql: str, columns: str | None = None) -> None:
        self._sql, self._columns = sql, columns or f"{self._keys}, value"

    def _filter(self, operator: Operator) -> None:
        scale = 1 if operator.field == "key" else 10**self._decimals
        for bound, holds in ((operator.low, ">="), (operator.high, "<=")):
            if bound is not None:
                scaled = float(Decimal(str(bound)) * scale)
                test = f"{operator.field or 'value'} {holds} '{scaled}'::DOUBLE"
                self._sql = f"FROM ({self._sql}) WHERE {test}"

    def _group(self, *, with_subkey: bool) -> None:
        if not self._columns.startswith("time"):
            return
        if with_subkey:
            self._malformed += self._count(f"FROM ({self._sql}) WHERE NOT ({_FITS})")
            self._sql, self._keys = f"FROM ({self._sql}) WHERE {_FITS}", "key, subkey"
        self._become(self._sql)

    def _aggregate(self, function: str) -> None:
        self._become(
            f"SELECT w, {self._keys}, {_AGGREGATES[function]} AS value "
            f"FROM ({self._sql}) GROUP BY w, {self._keys}"
        )
        if function == "count":
            self._decimals = 0
