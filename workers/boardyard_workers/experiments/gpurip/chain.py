# SPDX-License-Identifier: Apache-2.0
"""Signed recordings that make up a network: one for all of it, or one for each layer."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.recordings.layout import Role
from boardyard_schemas.recordings.reader import Recording
from boardyard_workers.experiments import RunContext
from boardyard_workers.experiments.gpurip.networks import Network
from boardyard_workers.experiments.gpurip.networks.cpu import Floats
from boardyard_workers.experiments.gpurip.places import Options, Place
from boardyard_workers.experiments.gpurip.report import Report
from boardyard_workers.experiments.gpurip.views import require_success


class Replayed(NamedTuple):
    outputs: Floats
    reports: Sequence[Report]

    @property
    def startup_us(self) -> int:
        return sum(report.number("startup", "us") for report in self.reports)

    @property
    def inference_us(self) -> NDArray[np.int64]:
        each: NDArray[np.int64] = np.sum([r.numbers("inference", "us") for r in self.reports], 0)
        return each

    @property
    def peak_bytes(self) -> int:
        """Of the CPU's and the GPU's memory together."""
        return max(
            report.number("memory", "cpu_bytes") + report.number("memory", "gpu_bytes")
            for report in self.reports
        )


@dataclass(frozen=True)
class Chain:
    context: RunContext
    network: Network
    recordings: Sequence[Path]

    def replay(self, place: Place, inputs: Floats, options: Options) -> Replayed:
        """Each recording gets the blobs that its buffers name. One that fails, fails the run."""
        count, reports = len(inputs), []
        blobs = {self.network.input_blob: inputs.astype("<f4").reshape(count, -1)}
        for recording in self.recordings:
            taken = np.hstack([blobs[name] for name, _ in _buffers(recording, Role.INPUT)])
            reports.append(report := place.run(recording, taken.tobytes(), options))
            require_success(self.context, report, place.name)
            names, sizes = zip(*_buffers(recording, Role.OUTPUT), strict=True)
            given = np.frombuffer(report.outputs, "<f4").reshape(count, sum(sizes) // 4)
            cuts = [*accumulate(size // 4 for size in sizes[:-1])]
            blobs |= zip(names, np.hsplit(given, cuts), strict=True)
        outputs = blobs[self.network.output_blob].reshape(count, *self.network.output_shape)
        return Replayed(outputs, reports)


def _buffers(path: Path, role: Role) -> list[tuple[str, int]]:
    recording = Recording.open(path)
    found = (each for each in recording.sections["buffers"] if each["role"] == role)
    return [(recording.text(int(each["name"])), int(each["size"])) for each in found]
