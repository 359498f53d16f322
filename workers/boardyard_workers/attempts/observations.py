# SPDX-License-Identifier: Apache-2.0
"""Power as software on a board saw it. Each series becomes a trace beside the board's own."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard_schemas.base import Origin
from boardyard_schemas.traces import Channel, Marker, SampleKind, TraceHeader, TraceWriter
from boardyard_schemas.traces.intake import MAX_VALUE
from boardyard_workers.attempts.alignment import Fit
from boardyard_workers.attempts.board_times import checked_times
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError

MAX_OBSERVED_SERIES = 16
MAX_OBSERVED_SAMPLES = 10_000_000
"""Of one board in one run, over all series."""
MAX_SERIES_NAME_LENGTH = 64


@dataclass(frozen=True, eq=False)
class Observation:
    name: str
    rail: str
    origin: Origin
    edges_ns: NDArray[np.int64]
    watts: NDArray[np.float32]

    @classmethod
    def checked(
        cls,
        name: str,
        rail: str,
        origin: Origin,
        edges_ns: ArrayLike,
        watts: ArrayLike,
        latest_ns: int,
    ) -> Self:
        """Holds copies, as the experiment may reuse its arrays."""
        whose = f"the observed series '{name}'"
        edges, values = checked_times(edges_ns, whose, latest_ns), np.asarray(watts, np.float64)
        if values.ndim != 1 or not 0 < len(values) == len(edges) - 1:
            raise CheckFailedError(
                f"There are {len(edges):,} edges and {values.size:,} samples in {whose}. "
                "Give a row of at least one sample, and one edge more."
            )
        if (backwards := np.flatnonzero(np.diff(edges) < 0)).size:
            raise CheckFailedError(f"Sample {backwards[0] + 1:,} of {whose} ends before it starts.")
        if (wild := np.flatnonzero(np.abs(values) > MAX_VALUE)).size:
            raise InvalidMeasurementError(
                f"Sample {wild[0] + 1:,} of {whose} is {values[wild[0]]:g} W. "
                "Give NaN for one that is missing."
            )
        return cls(name, rail, Origin(origin), edges, values.astype(np.float32))

    def write(self, path: Path, fit: Fit, markers: Iterable[Marker], started_at: datetime) -> None:
        header = TraceHeader(
            origin=self.origin,
            source=f"'{self.name}', as observed by software; not the board's meter",
            started_at=started_at,
            channels=[Channel(rail=self.rail)],
            rate_hz=None,
            sample_kind=SampleKind.MEAN,
        )
        worst_ns = fit.worst_ns(int(self.edges_ns[0]), int(self.edges_ns[-1]))
        with TraceWriter(path, header) as writer:
            # A last uneven mean has no length unless something follows it.
            values = np.append(self.watts, np.float32("nan"))[None]
            writer.append_stamped(fit.trace_times(self.edges_ns), values)
            for marker in markers:
                writer.mark(marker)
            writer.note(alignment=fit.alignment(worst_ns))
