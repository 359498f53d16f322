# SPDX-License-Identifier: Apache-2.0
"""Samples that come with no times, from simulated instruments whose truth is known."""

import numpy as np
import pytest

from boardyard_lab.clocks import ClockMap, Moment
from boardyard_lab.errors import LabError
from boardyard_lab.meters.conversion import Conversion
from boardyard_lab.meters.pacing import Pacer
from boardyard_lab.meters.rails import RailSettings
from boardyard_lab.meters.stamping import Round, Stamper

MS = 10**6
RATE_HZ = 3000
START_NS = 5 * 10**13


def stream(seed, drift=0, seconds=120, lost=range(0), stalled_s=(0, 0)):
    """Blocks whose values are the samples' true numbers, and each number's true time."""
    random, pacer = np.random.default_rng(seed), Pacer(RATE_HZ, 20 * MS)
    true_ns = START_NS + (np.arange(seconds * RATE_HZ) * 1e9 / RATE_HZ / (1 + drift)).astype(int)
    blocks, arrived_ns = [], 0
    for numbers in np.arange(len(true_ns)).reshape(-1, 100):
        latency_ms = random.uniform(12, 19) + 150 * (random.random() < 0.03)
        arrived_ns = max(arrived_ns, int(true_ns[numbers[-1]] + latency_ms * MS))
        if stalled_s[0] < (arrived_ns - START_NS) / 1e9 < stalled_s[1]:
            arrived_ns = START_NS + stalled_s[1] * 10**9
        if numbers[0] not in lost:
            blocks += pacer.take(numbers[None].astype(np.float32), arrived_ns)
    return blocks, true_ns


def worst_uncertainty_ns(blocks, true_ns):
    """Checks that a mark made as a sample was taken lands on it, within its uncertainty."""
    to_meter = ClockMap.from_host(r for block in blocks for r in block.clock_readings)
    worst_ns = 0
    for block in blocks:
        for position in (0, block.values.shape[1] - 1):
            found = to_meter.carry(Moment(int(true_ns[int(block.values[0, position])]), 0))
            sample_ns = block.start_ns + position * 1e9 / RATE_HZ
            assert abs(found.time_ns - sample_ns) <= found.uncertainty_ns
            worst_ns = max(worst_ns, found.uncertainty_ns)
    return worst_ns


@pytest.mark.parametrize(("seed", "drift"), [(0, 0), (1, 600e-6), (2, -600e-6), (3, 50e-6)])
def test_a_drifting_meter_is_followed_with_no_gap(seed, drift):
    blocks, true_ns = stream(seed, drift)
    numbers = np.hstack([block.values[0] for block in blocks])
    assert np.array_equal(numbers, np.arange(len(numbers)))
    assert sum(block.after_gap for block in blocks) == 1
    # 600 ppm comes to 72 ms, which no fixed start could hide in this.
    assert worst_uncertainty_ns(blocks, true_ns) < 35 * MS


def test_a_reader_that_was_held_up_loses_nothing():
    blocks, true_ns = stream(1, seconds=20, stalled_s=(5, 9))
    assert sum(block.after_gap for block in blocks) == 1
    assert worst_uncertainty_ns(blocks, true_ns) < 35 * MS


@pytest.mark.parametrize("count", [100, 1500, 9000])
def test_lost_samples_become_a_gap_and_those_after_keep_their_time(count):
    blocks, true_ns = stream(2, seconds=20, lost=range(15_000, 15_000 + count))
    assert sum(block.after_gap for block in blocks) == 2
    assert all(np.all(np.diff(block.values[0]) == 1) for block in blocks)
    assert worst_uncertainty_ns(blocks, true_ns) < 35 * MS


def test_a_meter_far_above_its_rate_is_found_out():
    blocks, _ = stream(3, drift=0.02, seconds=10)
    assert ClockMap.from_host(r for b in blocks for r in b.clock_readings).drift.is_excessive


@pytest.fixture
def conversion():
    return Conversion(RailSettings(rails={"board": {"power": "P"}}))


def test_a_polled_reading_is_stamped_amid_all_the_times_it_may_stand_for(conversion):
    stamper = Stamper(conversion, gap_ns=50 * MS, update_ns=4 * MS)
    [block] = stamper.blocks([Round(100 * MS, 102 * MS, [1]), Round(110 * MS, 120 * MS, [2])])
    assert (block.times_ns.tolist(), block.stamp_error_ns) == ([98 * MS, 112 * MS], 8 * MS)


def test_a_long_step_and_a_slow_round_are_gaps(conversion):
    stamper = Stamper(conversion, gap_ns=50 * MS)
    spans_ms = [(10, 12), (20, 22), (90, 92), (100, 160), (161, 163), (170, 172), (300, 302)]
    rounds = [Round(before * MS, after * MS, [before]) for before, after in spans_ms]
    blocks = [
        *stamper.blocks(rounds[:5]),
        *stamper.blocks(rounds[5:6]),
        *stamper.blocks(rounds[6:]),
    ]
    assert [(block.after_gap, block.values[0].tolist()) for block in blocks] == [
        (False, [10, 20]),
        (True, [90]),
        (True, [161]),
        (False, [170]),
        (True, [300]),
    ]


def test_an_instrument_that_is_always_too_slow_is_an_error(conversion):
    rounds = [Round(n * 900 * MS, (n + 1) * 900 * MS, [1]) for n in range(20)]
    with pytest.raises(LabError, match=r"takes 900 ms.*Raise its 'gap_ms'"):
        list(Stamper(conversion, gap_ns=500 * MS).blocks(rounds))
