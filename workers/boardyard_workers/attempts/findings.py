# SPDX-License-Identifier: Apache-2.0
"""The metrics, samples and files that an attempt has produced so far."""

import math
from collections.abc import Iterable
from pathlib import Path

from boardyard_schemas.base import Origin
from boardyard_schemas.client import Client, RefusedError
from boardyard_schemas.dispatch import (
    MAX_SAMPLED_NAMES,
    MAX_SAMPLES,
    UploadedCompanion,
    UploadedFile,
    UploadedSamples,
)
from boardyard_schemas.images import Blob
from boardyard_schemas.problems import BadInputError
from boardyard_schemas.recordings.listings import SignatureRequest
from boardyard_schemas.results import Quantity
from boardyard_schemas.traces.companions import CompanionKind
from boardyard_workers.attempts.samples import Samples
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError
from boardyard_workers.experiments.metric_names import SAMPLE_COUNT
from boardyard_workers.patience import patiently

MAX_METRICS = 10_000
MAX_FILES = 1000
MAX_NAME_LENGTH = 200
_MAX_SAMPLED_NAME_LENGTH = MAX_NAME_LENGTH - len(SAMPLE_COUNT)


class Findings:
    def __init__(self, client: Client | None) -> None:
        """With no client, samples and files are not kept."""
        self.metrics: dict[str, Quantity] = {}
        self.files: dict[str, UploadedFile] = {}
        self.recordings: dict[str, UploadedFile] = {}
        self.samples: list[UploadedSamples] = []
        self.companions: list[UploadedCompanion] = []
        self._client = client
        self._open_samples: dict[str, Samples] = {}
        self._sample_count = 0

    def add_metric(self, name: str, value: float, unit: str, origin: Origin) -> None:
        check_name("metric", name, taken=name in self.metrics)
        if len(self.metrics) >= MAX_METRICS:
            raise CheckFailedError(f"A run may report {MAX_METRICS:,} metrics. Use an artifact.")
        if not math.isfinite(value):
            raise InvalidMeasurementError(f"The metric '{name}' is {value}.")
        self.metrics[name] = Quantity(value=value, unit=unit, origin=origin)

    def add_samples(self, name: str, values: Iterable[float], unit: str, origin: Origin) -> None:
        samples = self._open_samples.get(name) or self._start_samples(name, unit, origin)
        if (unit, origin) != (samples.unit, samples.origin):
            raise CheckFailedError(
                f"The samples of '{name}' are in {samples.unit} ({samples.origin}), and then in "
                f"{unit} ({origin}). Keep to one unit and origin, or use another name."
            )
        for value in values:
            if self._sample_count == MAX_SAMPLES:
                raise CheckFailedError(
                    f"A run may report {MAX_SAMPLES:,} samples. Report fewer, or use an artifact."
                )
            if not math.isfinite(value):
                del self._open_samples[name]  # the rest would pass for all of them
                number = len(samples.values) + 1
                raise InvalidMeasurementError(f"Sample {number:,} of '{name}' is {value}.")
            samples.values.append(value)
            self._sample_count += 1

    def close_samples(self, scratch: Path) -> None:
        """Adds the samples' metrics, and stores them."""
        for samples in self._open_samples.values():
            metrics = samples.metrics() if samples.values else {}
            for name, (value, unit) in metrics.items():
                if name in self.metrics:
                    raise CheckFailedError(
                        f"The samples of '{samples.name}' yield the metric '{name}', which the run "
                        "has already. Give each its own name."
                    )
                self.add_metric(name, value, unit, samples.origin)
            if metrics and self._client:
                self.samples.append(samples.upload(self._client, scratch))

    def add_file(self, path: Path, name: str) -> None:
        self._add_artifact(self.files, path, name)

    def add_recording(self, path: Path, name: str) -> None:
        self._add_artifact(self.recordings, path, name)

    def add_companion(self, path: Path, kind: CompanionKind, name: str, board: str) -> None:
        if self._client:
            sha256 = _upload(self._client, path, name)
            self.companions.append(
                UploadedCompanion(kind=kind, name=name, board=board, sha256=sha256)
            )

    def _add_artifact(self, kept: dict[str, UploadedFile], path: Path, name: str) -> None:
        check_name("artifact", name, taken=name in self.files or name in self.recordings)
        if len(self.files) + len(self.recordings) >= MAX_FILES:
            raise CheckFailedError(f"A run may keep {MAX_FILES:,} artifacts. Pack them with tar.")
        if self._client:
            kept[name] = UploadedFile(name=name, sha256=_upload(self._client, path, name))

    def _start_samples(self, name: str, unit: str, origin: Origin) -> Samples:
        check_name("sample", name, taken=False, longest=_MAX_SAMPLED_NAME_LENGTH)
        if len(self._open_samples) >= MAX_SAMPLED_NAMES:
            raise CheckFailedError(
                f"A run may report samples under {MAX_SAMPLED_NAMES} names. Use fewer."
            )
        return self._open_samples.setdefault(name, Samples(name, unit, origin))


def _upload(client: Client, path: Path, name: str) -> str:
    try:
        return patiently(lambda: client.upload(path)).sha256
    except RefusedError as error:
        raise CheckFailedError(f"The artifact '{name}' was not stored. {error}") from error


def have_signed(client: Client, path: Path, name: str, route: str = "/signatures") -> str:
    """Returns the hash of the copy that the lab has signed."""
    asked = SignatureRequest(blob=_upload(client, path, name))
    try:
        return patiently(lambda: client.post(route, asked, Blob, timeout_s=600)).sha256
    except BadInputError as error:
        raise CheckFailedError(f"The lab did not sign '{name}'. {error}") from error


def check_name(noun: str, name: str, *, taken: bool, longest: int = MAX_NAME_LENGTH) -> None:
    if taken:
        raise CheckFailedError(f"The {noun} '{name}' was reported twice. Give each its own name.")
    if not (name.strip() and name.isprintable() and len(name) <= longest):
        limit = f"Use 1 to {longest} printable characters."
        raise CheckFailedError(f"{name!r:.80} cannot name a {noun}. {limit}")
