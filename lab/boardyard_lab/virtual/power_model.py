# SPDX-License-Identifier: Apache-2.0
"""Energy as a function of hardware activity.

The constants are of the size that a small Cortex-A53 board shows. They are not calibrated against
any board. docs/reference/virtual-boards.md says what the model leaves out.
"""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from boardyard_lab.virtual.states import CLOCK_LEVELS, RAILS, GpuState, RadioState

SOURCE = "Boardyard virt power model 2 (uncalibrated), from QEMU's per-core activity"

STATIC_W = {"cpu": 0.0, "dram": 0.09, "soc": 0.39, "radio": 0.01, "gpu": 0.0}
"""Drawn whenever the board is on."""
CORE_STATIC_W = 0.03
CORE_AWAKE_W = 0.22
"""At full speed and voltage, as are the three below."""
CLUSTER_AWAKE_W = 0.15
"""What the cores share. It is drawn once, however many are awake."""
INSTRUCTION_NJ = 0.08
ACCESS_NJ = 0.05
DRAM_ACCESS_NJ = 0.15
RADIO_W = {
    RadioState.ASLEEP: 0.0,
    RadioState.TAIL: 0.25,
    RadioState.ONE_STREAM: 0.60,
    RadioState.TWO_STREAMS: 0.75,
}
GPU_IDLE_W = 0.05
GPU_CYCLE_NJ = 2.0
GPU_SHARED_CYCLE_NJ = 4.0
"""What the queues share. While they overlap, each cycle bears half of it."""
GPU_ACCESS_NJ = 5.0

Rows = NDArray[np.float64]
States = NDArray[np.uint32]


class Usage(Protocol):
    """Turns a part's stamps into rows of quantities that add up over time."""

    def per_ns(self, states: States) -> Rows:
        """What passes in each nanosecond in these states."""

    def counted(self, states: States, instructions: Rows, accesses: Rows) -> Rows:
        """What comes with these counts, each made in the state beside it."""


def _by_core_state(asleep: float, values: Sequence[float]) -> Rows:
    return np.array([asleep, *values])


class CoreUsage:
    """Rows of time awake, the core's own energy, the energy that it would share, and DRAM's.

    A paced core runs one instruction a cycle, so its cycles are counted. The time by which a busy
    host holds it up is no activity of the board's.
    """

    _FULL = max((level for level in CLOCK_LEVELS if level.mhz), key=lambda level: level.volts)
    _AWAKE = _by_core_state(0, [1] * len(CLOCK_LEVELS))
    _FREE = _by_core_state(0, [level.mhz is None for level in CLOCK_LEVELS])
    _SWING = (_by_core_state(_FULL.volts, [each.volts for each in CLOCK_LEVELS]) / _FULL.volts) ** 2
    _FULL_CYCLE_NS = (_AWAKE - _FREE) * 1000 / (_FULL.mhz or 1)

    def per_ns(self, states: States) -> Rows:
        free = self._FREE[states]
        shares = [self._AWAKE[states], CORE_AWAKE_W * free, CLUSTER_AWAKE_W * free]
        return np.array([*shares, np.zeros(len(states))])

    def counted(self, states: States, instructions: Rows, accesses: Rows) -> Rows:
        swing = self._SWING[states]
        clocked_ns = instructions * self._FULL_CYCLE_NS[states] * swing
        work_nj = (INSTRUCTION_NJ * instructions + ACCESS_NJ * accesses) * swing
        own_nj, shared_nj = CORE_AWAKE_W * clocked_ns + work_nj, CLUSTER_AWAKE_W * clocked_ns
        return np.array([np.zeros(len(states)), own_nj, shared_nj, DRAM_ACCESS_NJ * accesses])


class RadioUsage:
    """One row, of energy."""

    _WATTS = np.array([RADIO_W[state] for state in RadioState])

    def per_ns(self, states: States) -> Rows:
        return self._WATTS[states][np.newaxis]

    def counted(self, states: States, instructions: Rows, accesses: Rows) -> Rows:
        return np.zeros((1, len(states)))


class GpuUsage:
    """One row, of energy. Work is charged by the cycle, so it costs the same on any host."""

    def per_ns(self, states: States) -> Rows:
        return np.where(states == GpuState.IDLE, GPU_IDLE_W, 0.0)[np.newaxis]

    def counted(self, states: States, instructions: Rows, accesses: Rows) -> Rows:
        shared_nj = GPU_SHARED_CYCLE_NJ / np.where(states == GpuState.MORE_QUEUES, 2, 1)
        return np.array([(GPU_CYCLE_NJ + shared_nj) * instructions + GPU_ACCESS_NJ * accesses])


def energy_nj(on_ns: NDArray[np.int64], cores: Sequence[Rows], radio: Rows, gpu: Rows) -> Rows:
    """Each rail's energy in each sample, from each part's usage in it."""
    _, own_nj, shared_nj, dram_nj = np.stack(cores, axis=1)
    dynamic_nj = {
        "cpu": len(cores) * CORE_STATIC_W * on_ns + own_nj.sum(axis=0) + shared_nj.max(axis=0),
        "dram": dram_nj.sum(axis=0),
        "soc": np.zeros(len(on_ns)),
        "radio": radio[0],
        "gpu": gpu[0],
    }
    return np.array([STATIC_W[rail] * on_ns + dynamic_nj[rail] for rail in RAILS])
