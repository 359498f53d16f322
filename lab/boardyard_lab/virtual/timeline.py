# SPDX-License-Identifier: Apache-2.0
"""Spreads one part's unevenly stamped activity over even samples, losing none of it."""

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.virtual.power_model import Usage
from boardyard_lab.virtual.rings import Ring

# A new reader looks back no further than this. It is over 0.1 s of the fastest emulation.
_HISTORY_STAMPS = 1 << 16


class Timeline:
    """Follows a ring. It holds the last stamp that has been consumed, and those after it."""

    def __init__(self, ring: Ring, usage: Usage, on_ns: int) -> None:
        self.known_from_ns = on_ns
        """Stamps before this were lost."""
        self._ring = ring
        self._usage = usage
        self._read = 0
        self._times_ns = np.array([on_ns], np.int64)
        self._states = np.zeros(1, np.uint32)
        self._counts = usage.counted(self._states, np.zeros(1), np.zeros(1))

    def refresh(self) -> None:
        """Take in the stamps that have been written since the last call."""
        wanted = self._read or max(0, self._ring.written - _HISTORY_STAMPS)
        first, stamps = self._ring.read(wanted)
        if len(stamps) == 0:
            return
        kept = len(self._times_ns)
        if first > self._read:
            kept, self.known_from_ns = 0, int(stamps["time_ns"][0])
        self._read = first + len(stamps)
        counts = self._usage.counted(
            np.append(self._states[-1], stamps["state"][:-1]),
            stamps["instructions"].astype(np.float64),
            stamps["accesses"].astype(np.float64),
        )
        self._times_ns = np.concatenate([self._times_ns[:kept], stamps["time_ns"]])
        self._states = np.concatenate([self._states[:kept], stamps["state"]])
        self._counts = np.concatenate([self._counts[:, :kept], counts], axis=1)
        self._counts[:, 0] = 0

    def longest_silence_ns(self, end_ns: int) -> int:
        """The longest time awake with no stamp, up to `end_ns`. One still going on counts too."""
        times_ns = np.minimum(self._times_ns, end_ns)
        return int((np.diff(times_ns, append=end_ns) * (self._states != 0)).max())

    def skip_to(self, time_ns: int) -> None:
        self.consume(np.array([min(self._times_ns[0], time_ns), time_ns]))

    def consume(self, edges_ns: NDArray[np.int64]) -> NDArray[np.float64]:
        """The rows of the usage between each edge and the next.

        A stamp's counts are spread evenly since the stamp before. If that time has already been
        consumed, they go into what is left of it, or else into the first sample.
        """
        edges = (edges_ns - edges_ns[0]).astype(np.float64)
        times = np.maximum(self._times_ns - edges_ns[0], 0).astype(np.float64)
        times = np.append(times, max(times[-1], edges[-1]))
        per_ns = self._usage.per_ns(self._states)
        totals = np.zeros((len(per_ns), len(times)))
        totals[:, 1:] = np.diff(times) * per_ns
        totals[:, :-1] += self._counts
        np.cumsum(totals, axis=1, out=totals)
        at_edges = np.array([np.interp(edges, times, total) for total in totals])
        at_edges[:, 0] = 0

        last = max(0, int(np.searchsorted(self._times_ns, edges_ns[-1], side="right")) - 1)
        self._times_ns, self._states = self._times_ns[last:], self._states[last:]
        self._counts = self._counts[:, last:]
        self._counts[:, 0] = 0
        by_time = per_ns[:, last] * (edges[-1] - times[last])
        self._counts[:, 1:2] -= (at_edges[:, -1] - totals[:, last] - by_time)[:, np.newaxis]
        return np.diff(at_edges)
