# SPDX-License-Identifier: Apache-2.0
"""InfluxDB's v1 HTTP API."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import httpx

DATABASE = "boardyard"

# The line protocol cannot escape a line break, nor a backslash before a separator.
_TAG_ESCAPES = str.maketrans(
    {",": r"\,", "=": r"\=", " ": r"\ ", "\\": "/", "\n": r"\ ", "\r": r"\ "}
)


class InfluxError(Exception):
    pass


@dataclass(frozen=True)
class Point:
    measurement: str
    tags: Mapping[str, str]
    fields: Mapping[str, float]
    time_ns: int

    def line(self) -> str:
        tags = "".join(f",{k}={v.translate(_TAG_ESCAPES)}" for k, v in self.tags.items() if v)
        fields = ",".join(f"{key}={float(value)!r}" for key, value in self.fields.items())
        return f"{self.measurement}{tags} {fields} {self.time_ns}"


class Influx:
    def __init__(self, url: str) -> None:
        self._http = httpx.Client(base_url=url, params={"db": DATABASE}, timeout=5, trust_env=False)
        self._database_exists = False

    def write(self, points: Iterable[Point]) -> None:
        """Writing a point twice is harmless."""
        if lines := "\n".join(point.line() for point in points):
            self._post("/write", content=lines)

    def query(self, statement: str, **texts: str) -> list[dict[str, Any]]:
        """The result's series, with times in milliseconds. Text goes in only as `$name`."""
        form = {"q": statement, "params": json.dumps(texts), "epoch": "ms"}
        result = self._post("/query", data=form).json()["results"][0]
        if "error" in result:
            self._database_exists = False
            raise InfluxError(f"InfluxDB refused a query: {result['error']}.")
        series: list[dict[str, Any]] = result.get("series", [])
        return series

    def _post(self, path: str, **body: Any) -> httpx.Response:
        try:
            if not self._database_exists:
                create = {"q": f"CREATE DATABASE {DATABASE}"}
                self._http.post("/query", data=create).raise_for_status()
                self._database_exists = True
            return self._http.post(path, **body).raise_for_status()
        except httpx.HTTPError as error:
            self._database_exists = False
            raise InfluxError(f"InfluxDB is not answering ({type(error).__name__}).") from error
