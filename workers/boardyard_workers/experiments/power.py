# SPDX-License-Identifier: Apache-2.0
"""The lab meter's samples, as an experiment is handed them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from boardyard_schemas.base import Origin


@dataclass(frozen=True, eq=False)
class Power:
    """Whole samples of one rail, none of them missing, on the board's clock."""

    edges_ns: NDArray[np.int64]
    """One more than the samples, rising. Sample i lasts from edge i to edge i + 1."""
    watts: NDArray[np.float64]
    """The mean across each sample."""
    origin: Origin
    uncertainty_ns: int
    """The most by which an edge may be out on the board's clock."""
    rises_w: NDArray[np.float64] | None = None
    """From a meter of instant readings: how far power climbs, in a line, across each sample."""

    def energy_j(self, starts_ns: ArrayLike, ends_ns: ArrayLike) -> NDArray[np.float64]:
        """The energy from each start to its end. All must lie between the outer edges."""
        starts, ends = np.broadcast_arrays(starts_ns, ends_ns)
        first_ns, last_ns = self.edges_ns[0], self.edges_ns[-1]
        if not (sound := (first_ns <= starts) & (starts <= ends) & (ends <= last_ns)).all():
            raise ValueError(
                f"The range from {starts[~sound][0]} to {ends[~sound][0]} ns runs backwards or "
                f"leaves the samples, which last from {first_ns} to {last_ns} ns."
            )
        return (self._nanojoules_until(ends) - self._nanojoules_until(starts)) / 1e9

    @cached_property
    def _nanojoules_before(self) -> NDArray[np.float64]:
        return np.concatenate([[0], np.cumsum(self.watts * np.diff(self.edges_ns))])

    def _nanojoules_until(self, times_ns: NDArray[np.int64]) -> NDArray[np.float64]:
        sample = np.searchsorted(self.edges_ns[1:-1], times_ns, side="right")
        into_ns, mean_w = times_ns - self.edges_ns[sample], self.watts[sample]
        if self.rises_w is not None:
            span_ns = self.edges_ns[sample + 1] - self.edges_ns[sample]
            mean_w = mean_w + self.rises_w[sample] * (into_ns / span_ns - 1) / 2
        found: NDArray[np.float64] = self._nanojoules_before[sample] + mean_w * into_ns
        return found
