# SPDX-License-Identifier: Apache-2.0
"""Results in the terms of the files that the events came from."""

import csv
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import partial
from pathlib import Path

from boardyard_workers.experiments.streambox.results import Windows, column_names
from boardyard_workers.experiments.streambox.tables.cells import Keys
from boardyard_workers.experiments.streambox.tables.events import Legend
from boardyard_workers.experiments.streambox.workload import Workload

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def write_results(path: Path, windows: Windows, workload: Workload, legend: Legend) -> None:
    names = column_names(workload.plan, workload.fields)
    writers: dict[str, Callable[[int], object]] = {
        "time": partial(_time, legend),
        "key": partial(_key, legend.keys),
        "subkey": partial(_key, legend.subkeys),
    }
    write = [writers.get(name, partial(_value, workload.plan.decimals)) for name in names]
    unit = "" if legend.has_dates else "_ms"
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.writer(file)
        table.writerow(name + unit * (name in ("window", "time")) for name in ("window", *names))
        for number in sorted(windows):
            start = _time(legend, number * workload.window_ms)
            for row in windows[number].tolist():
                table.writerow([start, *(how(cell) for how, cell in zip(write, row, strict=True))])


def _time(legend: Legend, time_ms: int) -> str | int:
    if not legend.has_dates:
        return legend.origin_ms + time_ms
    moment = _EPOCH + timedelta(milliseconds=legend.origin_ms + time_ms)
    return moment.replace(tzinfo=None).isoformat(" ", "milliseconds")


def _key(keys: Keys | None, number: int) -> str | int:
    name = keys.name_of(number) if keys else number
    return f"'{name}" if isinstance(name, str) and name.startswith(_STARTS_A_FORMULA) else name


def _value(decimals: int, number: int) -> str:
    return f"{Decimal(number).scaleb(-decimals):f}"
