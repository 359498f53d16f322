# SPDX-License-Identifier: Apache-2.0
"""The board's own port on its meter: the lab's samples, written into the board's memory.

Entry n of a rail's ring, modulo its length, is the nanojoules drawn until n periods of the meter's
clock. Its driver is firmware/platform/drivers/meter_port.c.
"""

import threading
import time
from contextlib import closing
from http.client import HTTPConnection
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.virtual.bridge import Bus, Device
from boardyard_lab.virtual.states import PERIOD_NS, RAILS

PERIOD = 0x00
ENABLE = 0x04
"""Once 0 has been written, memory is left alone."""
TIME = 0x08
SPAN_ADDRESS = 0x10
"""Of two 64-bit words: the numbers of the oldest entry since a gap, and of the newest."""
FIRST_RING_ADDRESS = 0x18
"""One follows for each rail. A driver that knows fewer rails leaves the last ones 0."""

RING_ENTRIES = 1 << 18


class Rings:
    def __init__(self, span: memoryview, rings: list[memoryview]) -> None:
        self._span = np.frombuffer(span, "<u8")
        self._rings = [np.frombuffer(ring, "<u8") for ring in rings]
        self._newest: int | None = None
        self._totals_nj: NDArray[np.float64] = np.zeros((len(rings), 1))

    def add(self, start_ns: int, watts: NDArray[np.float32]) -> None:
        first = start_ns // PERIOD_NS
        energy_nj = watts[: len(self._rings)].astype(np.float64) * PERIOD_NS
        self._totals_nj = np.hstack([self._totals_nj[:, -1:], energy_nj]).cumsum(axis=1)
        entries = (first + np.arange(self._totals_nj.shape[1])) % RING_ENTRIES
        if first != self._newest:
            self._span[0] = first
        for ring, totals_nj in zip(self._rings, self._totals_nj, strict=True):
            ring[entries] = totals_nj
        self._span[1] = self._newest = first + len(entries) - 1


class Meter(Device):
    name = "meter"
    compatible = "boardyard,meter"
    size = 0x1000

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._addresses = dict.fromkeys(
            range(SPAN_ADDRESS, FIRST_RING_ADDRESS + 8 * len(RAILS), 8), 0
        )
        self._rings: Rings | None = None
        self._writing = threading.Lock()
        self._feeding = threading.Thread(target=self._feed, daemon=True)

    def read(self, offset: int, size: int) -> int:
        if offset == TIME:
            return time.monotonic_ns()
        return PERIOD_NS if offset == PERIOD else super().read(offset, size)

    def write(self, offset: int, size: int, value: int) -> None:
        if offset in self._addresses:
            self._addresses[offset] = value
        elif offset == ENABLE and value:
            self._enable()
        elif offset == ENABLE:
            self.reset()
        else:
            super().write(offset, size, value)

    def reset(self) -> None:
        with self._writing:
            self._rings = None

    def _enable(self) -> None:
        span, *rings = self._addresses.values()
        rings = [rings[0], *takewhile(bool, rings[1:])]
        with self._writing:
            views = [self.bus.memory(address, 8 * RING_ENTRIES) for address in rings]
            self._rings = Rings(self.bus.memory(span, 16), views)
        if self._feeding.ident is None:
            self._feeding.start()

    def _feed(self) -> None:
        # This brings in Pydantic, for which no model should keep the board waiting at power-on.
        from boardyard_lab.meters.wire import read_block

        with closing(HTTPConnection(*self.bus.daemon_address)) as daemon:
            daemon.request("GET", f"/boards/{self.bus.board}/meter/samples")
            samples = daemon.getresponse()
            while True:
                block = read_block(samples.read)
                with self._writing:
                    if self._rings:
                        self._rings.add(block.start_ns, block.values)
