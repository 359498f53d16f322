# SPDX-License-Identifier: Apache-2.0
"""InfluxDB's history. A restore leaves it in the data folder, and the API sends it on."""

import json
import logging
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

import httpx

from boardyard_backend.backups.archive import read_records
from boardyard_backend.series.influx import DATABASE, Influx, InfluxError, Point

BACKLOG = "restored-series"
"""The folder, in the data folder."""

_UNDONE = "undone.json"
_BATCH_POINTS = 5000

logger = logging.getLogger(__name__)


def dump_series(url: str, until: datetime) -> Iterator[dict[str, Any]]:
    """Stretches of series as InfluxDB gives them: name, tags, columns and values."""
    query = {"db": DATABASE, "epoch": "ns", "chunked": "true", "chunk_size": str(_BATCH_POINTS)}
    query["q"] = f"SELECT * FROM /.*/ WHERE time <= {_ms(until)}ms GROUP BY *"
    try:
        with httpx.stream(
            "GET",
            f"{url}/query",
            params=query,
            timeout=httpx.Timeout(600, connect=5),
            trust_env=False,
        ) as response:
            for line in response.raise_for_status().iter_lines():
                [result] = json.loads(line)["results"]
                if "error" in result:
                    raise InfluxError(f"InfluxDB refused a query: {result['error']}.")
                yield from result.get("series", ())
    except (httpx.HTTPError, ValueError, KeyError) as error:
        raise InfluxError(f"InfluxDB is not answering ({type(error).__name__}).") from error


def unsent_series(home: Path) -> Iterator[dict[str, Any]]:
    for piece in _pieces(home / BACKLOG):
        with suppress(FileNotFoundError):  # then InfluxDB has it
            yield from read_records(piece)


def note_undone(backlog: Path, start: datetime, end: datetime) -> None:
    """Runs of this period are no longer in the database, and new ones will take their ids."""
    (backlog / _UNDONE).write_text(json.dumps([_ms(start), _ms(end)]))


class SeriesBacklog:
    def __init__(self, home: Path, influx: Influx) -> None:
        self._folder = home / BACKLOG
        self._influx = influx

    def tick(self) -> None:
        """Sends one piece. Sending it twice is harmless."""
        if not self._folder.is_dir():
            return
        with suppress(InfluxError):  # the series' recorder reports an outage
            if (undone := self._folder / _UNDONE).exists():
                start, end = map(int, json.loads(undone.read_text()))
                self._influx.query(
                    f"DELETE WHERE time > {start}ms AND time < {end}ms AND run != ''"
                )
                undone.unlink()
            elif pieces := _pieces(self._folder):
                self._send(pieces[0])
            else:
                self._folder.rmdir()
                logger.info("InfluxDB has the restored history.")

    def _send(self, piece: Path) -> None:
        points = [point for series in read_records(piece) for point in _points(series)]
        for start in range(0, len(points), _BATCH_POINTS):
            self._influx.write(points[start : start + _BATCH_POINTS])
        piece.unlink()


def _pieces(folder: Path) -> list[Path]:
    return sorted(folder.glob("*.jsonl.gz"))


def _points(series: dict[str, Any]) -> Iterator[Point]:
    for time_ns, *values in series["values"]:
        named = zip(series["columns"][1:], values, strict=True)
        if fields := {name: value for name, value in named if isinstance(value, int | float)}:
            yield Point(series["name"], series.get("tags", {}), fields, time_ns)


def _ms(moment: datetime) -> int:
    return round(moment.timestamp() * 1000)
