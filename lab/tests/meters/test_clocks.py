# SPDX-License-Identifier: Apache-2.0
"""Simulated clocks, whose truth is known."""

import numpy as np
import pytest

from boardyard_lab.clocks import WANDER, ClockMap, ClockReading, Moment

SECOND = 10**9


class World:
    """A board whose crystal is off by `drift` and wanders, behind a link of lopsided delays."""

    def __init__(self, seed, drift, seconds=600):
        self.random = np.random.default_rng(seed)
        self.hosts_ns = 7 * 10**14 + np.arange(-20, seconds + 21) * SECOND
        wander = np.repeat(self.random.choice([-0.99, 0.99], 1000), 7)[: len(self.hosts_ns)]
        self.boards_ns = np.cumsum((1 + drift + wander * WANDER) * SECOND)
        self.start_ns = int(self.hosts_ns[20])
        self.seconds = seconds

    def board(self, host_ns):
        return round(np.interp(host_ns, self.hosts_ns, self.boards_ns))

    def readings(self, every_s=10):
        for second in np.arange(0, self.seconds + 1, every_s):
            there, back = self.random.exponential([200_000, 20_000]).astype(int) + 20_000
            there += 30_000_000 * (self.random.random() < 0.1)
            asked_ns, half_ns = self.start_ns + int(second * SECOND), (there + back + 3) // 2
            yield ClockReading(self.board(asked_ns + there), int(asked_ns + half_ns), int(half_ns))

    def moments(self, count=400):
        seconds = self.random.uniform(-10, self.seconds + 10, count)
        return sorted(self.start_ns + int(second * SECOND) for second in seconds)


@pytest.mark.parametrize("seed", range(30))
def test_the_truth_lies_within_the_uncertainty_either_way(seed):
    drift = np.random.default_rng(seed).uniform(-900e-6, 900e-6)
    world = World(seed, drift, seconds=[0, 3, 30, 600][seed % 4])
    readings = list(world.readings(every_s=[10, 0.7, 3][seed % 3]))
    to_host, to_board = ClockMap.to_host(readings), ClockMap.from_host(readings)
    assert not to_host.jumped
    assert not to_host.drift.is_excessive
    placed = []
    for host_ns in world.moments():
        on_host = to_host.carry(Moment(world.board(host_ns), 0))
        on_board = to_board.carry(Moment(host_ns, 0))
        assert abs(on_host.time_ns - host_ns) <= on_host.uncertainty_ns
        assert abs(on_board.time_ns - world.board(host_ns)) <= on_board.uncertainty_ns
        placed.append(on_host.time_ns)
    assert placed == sorted(placed)


@pytest.mark.parametrize("drift_ppm", [-80, 50, 400])
def test_drift_is_found_and_without_its_correction_the_truth_lies_outside(drift_ppm):
    world = World(1, drift_ppm / 1e6)
    readings = list(world.readings())
    to_host = ClockMap.to_host(readings)
    assert to_host.drift.is_clear
    assert -to_host.drift.rate * 1e6 == pytest.approx(drift_ppm, abs=10)

    best = min(readings[:3], key=lambda reading: reading.uncertainty_ns)
    for host_ns in [world.start_ns + second * SECOND for second in range(103, 590, 17)]:
        found = to_host.carry(Moment(world.board(host_ns), 0))
        assert abs(found.time_ns - host_ns) <= found.uncertainty_ns < 1_500_000
        uncorrected_ns = world.board(host_ns) + best.host_ns - best.clock_ns
        assert abs(uncorrected_ns - host_ns) > found.uncertainty_ns


def test_noisy_readings_do_not_stretch_a_short_phase():
    world = World(2, 0, seconds=30)
    to_host = ClockMap.to_host(world.readings(every_s=0.05))
    for host_ns in world.moments():
        begin, end = (to_host.carry(Moment(world.board(host_ns) + d, 0)) for d in (0, 10**7))
        assert end.time_ns - begin.time_ns == pytest.approx(10**7, rel=1e-4)


@pytest.mark.parametrize("asleep_ms", [5, 2000])
@pytest.mark.parametrize("seconds", [10, 60])
def test_a_clock_that_stood_still_widens_the_uncertainty(asleep_ms, seconds):
    def board(host_ns):
        return host_ns - np.clip(host_ns - 4 * SECOND, 0, asleep_ms * 10**6)

    hosts_ns = [0, SECOND, *range(10 * SECOND, (seconds + 3) * SECOND, 2 * SECOND)]
    to_host = ClockMap.to_host(ClockReading(int(board(t)), t, 100_000) for t in hosts_ns)
    assert to_host.jumped
    for host_ns in range(0, seconds * SECOND, SECOND // 7):
        found = to_host.carry(Moment(int(board(host_ns)), 0))
        assert abs(found.time_ns - host_ns) <= found.uncertainty_ns
