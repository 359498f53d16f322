# SPDX-License-Identifier: Apache-2.0
"""What an experiment adds to a board's trace. It is stored last, when the clocks are best known."""

import tempfile
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.traces import Marker
from boardyard_schemas.traces.companions import lanes_file, observed_file
from boardyard_workers.attempts.alignment import Fit
from boardyard_workers.attempts.findings import Findings, check_name
from boardyard_workers.attempts.lanes import GatheredLanes
from boardyard_workers.attempts.observations import (
    MAX_OBSERVED_SAMPLES,
    MAX_OBSERVED_SERIES,
    MAX_SERIES_NAME_LENGTH,
    Observation,
)
from boardyard_workers.experiments import CheckFailedError


class Companions:
    def __init__(self, board: BoardDescription, prefix: str) -> None:
        self.lanes = GatheredLanes()
        self._observations: dict[str, Observation] = {}
        self._board = board
        self._prefix = prefix

    def __bool__(self) -> bool:
        return bool(self.lanes or self._observations)

    def add(self, observation: Observation) -> None:
        name, others = observation.name, self._observations
        check_name("series", name, taken=name in others, longest=MAX_SERIES_NAME_LENGTH)
        if "/" in name:
            raise CheckFailedError(f"'{name}' cannot name a series, as it names a file. Drop '/'.")
        samples = sum(len(each.watts) for each in (observation, *others.values()))
        if len(others) == MAX_OBSERVED_SERIES or samples > MAX_OBSERVED_SAMPLES:
            raise CheckFailedError(
                f"A board may have {MAX_OBSERVED_SERIES} observed series in a run, with "
                f"{MAX_OBSERVED_SAMPLES:,} samples in all, and '{name}' goes past that."
            )
        others[name] = observation

    def store(
        self,
        findings: Findings,
        fit: Fit,
        markers: Sequence[Marker],
        started_at: datetime,
        scratch: Path,
    ) -> None:
        board = self._board.name
        with tempfile.TemporaryDirectory(dir=scratch) as folder:
            if self.lanes:
                self.lanes.write(path := Path(folder, "lanes"), fit, self._board.origin)
                findings.add_companion(path, "lanes", lanes_file(board), board)
            for number, (name, observation) in enumerate(self._observations.items()):
                observation.write(path := Path(folder, str(number)), fit, markers, started_at)
                findings.add_companion(path, "observed", observed_file(self._prefix + name), board)
