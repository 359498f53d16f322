# SPDX-License-Identifier: Apache-2.0
"""The metrics and files that an attempt has produced so far."""

import math
from pathlib import Path

from boardyard_schemas.base import Origin
from boardyard_schemas.client import Client, RefusedError
from boardyard_schemas.dispatch import UploadedFile
from boardyard_schemas.results import Quantity
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError
from boardyard_workers.patience import patiently

MAX_METRICS = 10_000
MAX_FILES = 1000
MAX_NAME_LENGTH = 200


class Findings:
    def __init__(self, client: Client | None) -> None:
        """With no client, files are not kept."""
        self.metrics: dict[str, Quantity] = {}
        self.files: dict[str, UploadedFile] = {}
        self._client = client

    def add_metric(self, name: str, value: float, unit: str, origin: Origin) -> None:
        _check_name("metric", name, taken=name in self.metrics)
        if len(self.metrics) >= MAX_METRICS:
            raise CheckFailedError(f"A run may report {MAX_METRICS:,} metrics. Use an artifact.")
        if not math.isfinite(value):
            raise InvalidMeasurementError(f"The metric '{name}' is {value}.")
        self.metrics[name] = Quantity(value=value, unit=unit, origin=origin)

    def add_file(self, path: Path, name: str) -> None:
        _check_name("artifact", name, taken=name in self.files)
        if len(self.files) >= MAX_FILES:
            raise CheckFailedError(f"A run may keep {MAX_FILES:,} artifacts. Pack them with tar.")
        if (client := self._client) is None:
            return
        try:
            blob = patiently(lambda: client.upload(path))
        except RefusedError as error:
            raise CheckFailedError(f"The artifact '{name}' was not stored. {error}") from error
        self.files[name] = UploadedFile(name=name, sha256=blob.sha256)


def _check_name(noun: str, name: str, *, taken: bool) -> None:
    if taken:
        raise CheckFailedError(f"The {noun} '{name}' was reported twice. Give each its own name.")
    if not (name.strip() and name.isprintable() and len(name) <= MAX_NAME_LENGTH):
        limit = f"Use 1 to {MAX_NAME_LENGTH} printable characters."
        raise CheckFailedError(f"{name!r:.80} cannot name a {noun}. {limit}")
