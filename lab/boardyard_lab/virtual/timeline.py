# SPDX-License-Identifier: Apache-2.0
"""Spreads one core's unevenly stamped activity over even samples, losing none of it."""

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.virtual.rings import Ring

# A new reader looks back no further than this. It is over 0.1 s of the fastest emulation.
_HISTORY_STAMPS = 1 << 16


class Timeline:
    """Follows a ring. It holds the last stamp that has been consumed, and those after it."""

    def __init__(self, ring: Ring, on_ns: int) -> None:
        self.known_from_ns = on_ns
        """Stamps before this were lost."""
        self._ring = ring
        self._read = 0
        self._times_ns = np.array([on_ns], np.int64)
        self._awake = np.zeros(1, np.bool_)
        self._counts = np.zeros((2, 1))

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
        counts = [stamps["instructions"], stamps["accesses"]]
        self._times_ns = np.concatenate([self._times_ns[:kept], stamps["time_ns"]])
        self._awake = np.concatenate([self._awake[:kept], stamps["awake"] != 0])
        self._counts = np.concatenate([self._counts[:, :kept], counts], axis=1)
        self._counts[:, 0] = 0

    def longest_silence_ns(self, end_ns: int) -> int:
        """The longest time awake with no stamp, up to `end_ns`. One still going on counts too."""
        times_ns = np.minimum(self._times_ns, end_ns)
        return int((np.diff(times_ns, append=end_ns) * self._awake).max())

    def skip_to(self, time_ns: int) -> None:
        self.consume(np.array([min(self._times_ns[0], time_ns), time_ns]))

    def consume(self, edges_ns: NDArray[np.int64]) -> NDArray[np.float64]:
        """Rows of nanoseconds awake, instructions and accesses between each edge and the next.

        A stamp's counts are spread evenly since the stamp before. If that time has already been
        consumed, they go into what is left of it, or else into the first sample.
        """
        edges = (edges_ns - edges_ns[0]).astype(np.float64)
        times = np.maximum(self._times_ns - edges_ns[0], 0).astype(np.float64)
        times = np.append(times, max(times[-1], edges[-1]))
        totals = np.zeros((3, len(times)))
        totals[0, 1:] = np.diff(times) * self._awake
        totals[1:, :-1] = self._counts
        np.cumsum(totals, axis=1, out=totals)
        at_edges = np.array([np.interp(edges, times, total) for total in totals])
        at_edges[:, 0] = 0

        last = max(0, int(np.searchsorted(self._times_ns, edges_ns[-1], side="right")) - 1)
        self._times_ns, self._awake = self._times_ns[last:], self._awake[last:]
        self._counts = self._counts[:, last:]
        self._counts[:, 0] = 0
        self._counts[:, 1:2] -= (at_edges[1:, -1] - totals[1:, last])[:, np.newaxis]
        return np.diff(at_edges)
