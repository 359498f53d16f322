# SPDX-License-Identifier: Apache-2.0
"""A fast meter's readings as means, for hours of live power that would fill a disk in full."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.clocks import ClockReading
from boardyard_lab.meters.protocol import Meter, MeterInfo, SampleBlock
from boardyard_schemas.traces import Channel, Measurand, SampleKind, TraceHeader

RATE_HZ = 100


class CoarseMeter:
    """A meter that is about this slow already, or has no rate, is passed through."""

    def __init__(self, meter: Meter) -> None:
        self._meter = meter
        self._header = meter.describe().header
        self._factor = int((self._header.rate_hz or 0) // RATE_HZ)

    def describe(self) -> MeterInfo:
        info, header = self._meter.describe(), self._header
        if self._factor < 2 or header.rate_hz is None:
            return info
        coarse = {
            "channels": [Channel(rail=r, quantity=_quantity(header, r)) for r in header.rails],
            "digital": [],
            "rate_hz": header.rate_hz / self._factor,
            "sample_kind": SampleKind.MEAN,
            "resolution_ns": None,
        }
        return replace(info, header=header.model_copy(update=coarse))

    def blocks(self) -> Generator[SampleBlock]:
        with closing(self._meter.blocks()) as blocks:
            if self._factor < 2 or self._header.rate_hz is None:
                yield from blocks
            else:
                yield from self._means(blocks, 1e9 / self._header.rate_hz)

    def _means(self, blocks: Generator[SampleBlock], period_ns: float) -> Generator[SampleBlock]:
        rails = len(self._header.rails)
        left = np.empty((rails, 0), np.float32)
        expected_ns = 0.0
        readings: tuple[ClockReading, ...] = ()
        for block in blocks:
            if abs(block.start_ns - expected_ns) > period_ns / 2:
                left = left[:, :0]  # no mean spans a gap
            start_ns = round(block.start_ns - left.shape[1] * period_ns)
            expected_ns = block.start_ns + block.values.shape[1] * period_ns
            values = np.hstack([left, self._by_rail(block.values)])
            whole = values.shape[1] // self._factor * self._factor
            left, readings = values[:, whole:], readings + block.clock_readings
            if whole:
                means = values[:, :whole].reshape(rails, -1, self._factor).mean(axis=2)
                yield SampleBlock(start_ns, means, clock_readings=readings)
                readings = ()

    def _by_rail(self, values: NDArray[np.float32]) -> NDArray[np.float32]:
        """Multiplied first, as the mean of a product is not the product of the means."""
        header = self._header
        rows = {(c.rail, c.quantity): row for c, row in zip(header.channels, values, strict=True)}
        for rail in header.rails:
            if (rail, Measurand.CURRENT) in rows and (rail, Measurand.VOLTAGE) in rows:
                product = rows[rail, Measurand.CURRENT] * rows[rail, Measurand.VOLTAGE]
                rows.setdefault((rail, Measurand.POWER), product)
        return np.stack([rows[rail, _quantity(header, rail)] for rail in header.rails])


def _quantity(header: TraceHeader, rail: str) -> Measurand:
    """Power, if the rail has it or both its factors."""
    has = {channel.quantity for channel in header.channels if channel.rail == rail}
    return has.pop() if len(has) == 1 else Measurand.POWER
