# SPDX-License-Identifier: Apache-2.0
"""The single values that a run reports under one name, such as each inference's latency."""

import statistics
import tempfile
from array import array
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from boardyard_schemas.base import Origin
from boardyard_schemas.client import Client
from boardyard_schemas.dispatch import UploadedSamples
from boardyard_workers.experiments.metric_names import PERCENTILE_ENDINGS, SAMPLE_COUNT
from boardyard_workers.patience import patiently


@dataclass
class Samples:
    name: str
    unit: str
    origin: Origin
    values: "array[float]" = field(default_factory=lambda: array("d"))

    def metrics(self) -> dict[str, tuple[float, str]]:
        """What stands for them in statistics, whose unit is the run. Each is a value and a unit."""
        ranks = np.percentile(self.values, list(PERCENTILE_ENDINGS.values())).tolist()
        values = {"": statistics.mean(self.values)} | dict(
            zip(PERCENTILE_ENDINGS, ranks, strict=True)
        )
        found = {self.name + ending: (value, self.unit) for ending, value in values.items()}
        return found | {self.name + SAMPLE_COUNT: (len(self.values), "count")}

    def upload(self, client: Client, scratch: Path) -> UploadedSamples:
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            path = Path(folder, "samples")
            path.write_bytes(np.asarray(self.values, "<f8").tobytes())
            blob = patiently(lambda: client.upload(path))
        return UploadedSamples(
            name=self.name,
            unit=self.unit,
            origin=self.origin,
            count=len(self.values),
            sha256=blob.sha256,
        )
