# SPDX-License-Identifier: Apache-2.0
import numpy as np
import pytest

from boardyard_lab.meters.coarse import CoarseMeter
from boardyard_lab.meters.protocol import MeterInfo, SampleBlock
from boardyard_schemas.traces import Channel, TraceHeader

PERIOD_NS = 100_000
CHANNELS = [("core", "current"), ("fan", "current"), ("core", "voltage"), ("io", "power")]


class Replay:
    def __init__(self, blocks):
        self._blocks = blocks

    def describe(self):
        channels = [Channel(rail=rail, quantity=quantity) for rail, quantity in CHANNELS]
        facts = {"origin": "measured", "source": "test", "sample_kind": "instant"}
        return MeterInfo(TraceHeader(channels=channels, rate_hz=10_000, **facts), "host")

    def blocks(self):
        yield from self._blocks


@pytest.mark.parametrize("seed", range(5))
def test_means_are_of_power_whatever_the_blocks_and_span_no_gap(seed):
    random = np.random.default_rng(seed)
    values = random.uniform(0, 5, (4, 2000)).astype(np.float32)
    cuts = sorted({0, 1050, *random.integers(1, 2000, 30)})
    blocks = [
        SampleBlock((start + 500 * (start >= 1050)) * PERIOD_NS, values[:, start:stop])
        for start, stop in zip(cuts, [*cuts[1:], 2000], strict=True)
    ]
    meter = CoarseMeter(Replay(blocks))
    header = meter.describe().header
    assert [c.quantity for c in header.channels] == ["power", "current", "power"]
    assert (header.rails, header.rate_hz) == (["core", "fan", "io"], 100)

    found = {
        block.start_ns // PERIOD_NS + 100 * n: column
        for block in meter.blocks()
        for n, column in enumerate(block.values.T)
    }
    assert list(found) == [*range(0, 1000, 100), *range(1550, 2450, 100)]
    for time, means in found.items():
        start = time - 500 * (time > 1050)
        amperes, fan, volts, io = values[:, start : start + 100].astype(float)
        assert means == pytest.approx([(amperes * volts).mean(), fan.mean(), io.mean()], rel=1e-5)
