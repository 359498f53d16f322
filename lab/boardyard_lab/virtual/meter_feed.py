# SPDX-License-Identifier: Apache-2.0
"""Shares one board's samples among its readers. With no reader, nothing is computed."""

import asyncio
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from boardyard_lab.meters.wire import encode_block
from boardyard_lab.virtual.power_model import SOURCE
from boardyard_lab.virtual.rings import Activity
from boardyard_lab.virtual.sampler import BLOCK_SAMPLES, Sampler, resolution_ns
from boardyard_lab.virtual.states import PERIOD_NS, RAILS

_BLOCK_NS = BLOCK_SAMPLES * PERIOD_NS
# A block waits this long for the stamps that tell what the cores did at its very end.
_SETTLE_NS = 20_000_000
_QUEUED_BLOCKS = 50


class MeterFeed:
    def __init__(self, history: Sequence[Activity], cores: int) -> None:
        self._history = history
        self._cores = cores
        self._readers: set[asyncio.Queue[bytes]] = set()
        self._sampling: asyncio.Task[None] | None = None

    def describe(self) -> dict[str, object]:
        return {
            "rails": list(RAILS),
            "digital": [f"core{core}_awake" for core in range(self._cores)],
            "period_ns": PERIOD_NS,
            "resolution_ns": resolution_ns(self._history),
            "source": SOURCE,
        }

    @contextmanager
    def subscribe(self) -> Iterator[asyncio.Queue[bytes]]:
        """A queue of encoded blocks. Those that find it full are dropped, which leaves a gap."""
        reader: asyncio.Queue[bytes] = asyncio.Queue(_QUEUED_BLOCKS)
        self._readers.add(reader)
        self._sampling = self._sampling or asyncio.create_task(self._sample())
        try:
            yield reader
        finally:
            self._readers.remove(reader)
            if not self._readers:
                self._sampling.cancel()
                self._sampling = None

    async def _sample(self) -> None:
        # Starting a little in the past covers the time that the reader took to connect.
        sampler = Sampler(self._history, time.monotonic_ns() - 2 * _BLOCK_NS)
        while True:
            await asyncio.sleep((sampler.next_end_ns + _SETTLE_NS - time.monotonic_ns()) / 1e9)
            if block := sampler.next_block(time.monotonic_ns()):
                encoded = encode_block(block)
                for reader in self._readers:
                    with suppress(asyncio.QueueFull):
                        reader.put_nowait(encoded)
