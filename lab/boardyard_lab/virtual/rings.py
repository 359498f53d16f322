# SPDX-License-Identifier: Apache-2.0
"""The shared memory in which plugin/activity.c stamps a board's activity. The layout is its own."""

import mmap
import os
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

HEARTBEAT_NS = 50_000_000
RING_STAMPS = 1 << 19
STAMP = np.dtype(
    [("time_ns", "i8"), ("instructions", "u2"), ("accesses", "u2"), ("awake", "u4")],
)
"""The counts are those since the stamp before; `awake` holds until the stamp after."""
_RING = np.dtype([("written", "u8"), ("padding", "V56"), ("stamps", STAMP, RING_STAMPS)])

Stamps = NDArray[np.void]


class Ring:
    """One writer's stamps. The writer never waits: it overwrites the oldest."""

    def __init__(self, memory: NDArray[np.void]) -> None:
        self.counter = memory["written"]
        self.slots: Stamps = memory["stamps"][0]

    @property
    def written(self) -> int:
        return int(self.counter[0])

    def read(self, first: int) -> tuple[int, Stamps]:
        """Copy what is left of the stamps from number `first` on, with the first one's number."""
        end = self.written
        first = max(first, end - RING_STAMPS)
        stamps = self.slots.take(np.arange(first, end) % RING_STAMPS)
        # The writer may have come round during the copy, and may be in the middle of a slot.
        intact = min(max(first, self.written + 1 - RING_STAMPS), end)
        return intact, stamps[intact - first :]


@dataclass(eq=False)
class Activity:
    """What a board did between one power-on and the power-off after it."""

    cores: list[Ring]
    heartbeat: Ring
    on_ns: int
    off_ns: int | None = None


def create_activity(cores: int, on_ns: int) -> tuple[Activity, int]:
    """Empty rings, and a file descriptor of their memory that the caller must close."""
    size = (cores + 1) * _RING.itemsize
    fd = os.memfd_create("boardyard-activity")
    os.ftruncate(fd, size)
    memory = np.frombuffer(mmap.mmap(fd, size), _RING)
    *core_rings, heartbeat = (Ring(memory[index : index + 1]) for index in range(cores + 1))
    return Activity(core_rings, heartbeat, on_ns), fd
