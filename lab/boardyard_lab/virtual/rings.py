# SPDX-License-Identifier: Apache-2.0
"""The shared memory in which plugin/activity.c stamps a board's activity. The layout is its own."""

import mmap
import os
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.virtual.states import CLOCK_LEVELS

HEARTBEAT_NS = 50_000_000
RING_STAMPS = 1 << 19
STAMP = np.dtype(
    [("time_ns", "i8"), ("instructions", "u2"), ("accesses", "u2"), ("state", "u4")],
)
"""The counts are those since the stamp before; `state` holds until the stamp after."""
_RING = np.dtype([("written", "u8"), ("padding", "V56"), ("stamps", STAMP, RING_STAMPS)])
_CLOCK_BYTES = 64

Stamps = NDArray[np.void]


class Ring:
    """One writer's stamps. The writer never waits: it overwrites the oldest."""

    def __init__(self, memory: NDArray[np.void]) -> None:
        self.counter = memory["written"]
        self.slots: Stamps = memory["stamps"][0]

    @property
    def written(self) -> int:
        return int(self.counter[0])

    def append(self, time_ns: int, state: int) -> None:
        """For the ring's one writer."""
        self.slots[self.written % RING_STAMPS] = (time_ns, 0, 0, state)
        self.counter += 1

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
    radio: Ring
    gpu: Ring
    clock_word: NDArray[np.uint32]
    on_ns: int
    off_ns: int | None = None
    _counted_stamps: dict[int, int] = field(default_factory=dict)

    def take_instruction_count(self) -> list[int | None]:
        """By core, since the last call. None where stamps have been overwritten since then."""
        counts = []
        for core, ring in enumerate(self.cores):
            first, stamps = ring.read(wanted := self._counted_stamps.get(core, 0))
            self._counted_stamps[core] = first + len(stamps)
            total = int(stamps["instructions"].sum(dtype=np.int64))
            counts.append(total if first == wanted else None)
        return counts

    def set_clock(self, level: int) -> None:
        """Each core takes it up at its next stamp. One word, so that none sees half of it."""
        self.clock_word[0] = level << 16 | (CLOCK_LEVELS[level].mhz or 0)


def create_activity(cores: int, on_ns: int) -> tuple[Activity, int]:
    """Empty rings, and a file descriptor of their memory that the caller must close."""
    fd = os.memfd_create("boardyard-activity")
    os.ftruncate(fd, _CLOCK_BYTES + (cores + 3) * _RING.itemsize)
    return map_activity(fd, on_ns), fd


def map_activity(fd: int, on_ns: int = 0) -> Activity:
    shared = mmap.mmap(fd, 0)
    memory = np.frombuffer(shared, _RING, offset=_CLOCK_BYTES)
    *cores, heartbeat, radio, gpu = (Ring(memory[at : at + 1]) for at in range(len(memory)))
    return Activity(cores, heartbeat, radio, gpu, np.frombuffer(shared, np.uint32, count=1), on_ns)
