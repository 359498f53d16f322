# SPDX-License-Identifier: Apache-2.0
"""The board's rails, and the power states of its parts."""

from enum import IntEnum
from typing import NamedTuple

RAILS = ("cpu", "dram", "soc", "radio", "gpu")
PERIOD_NS = 10_000
"""Of the meter on them."""


class ClockLevel(NamedTuple):
    mhz: int | None
    """A core runs one instruction a cycle. With None, it runs as fast as the host can."""
    volts: float


CLOCK_LEVELS = (
    ClockLevel(None, 1.2),
    ClockLevel(50, 0.7),
    ClockLevel(100, 0.85),
    ClockLevel(150, 1.0),
    ClockLevel(200, 1.2),
)
"""All cores share one. A board starts at the first. A core's state is 0 asleep, or 1 + this."""


class RadioState(IntEnum):
    ASLEEP = 0
    TAIL = 1
    ONE_STREAM = 2
    TWO_STREAMS = 3


class GpuState(IntEnum):
    GATED = 0
    IDLE = 1
    """Powered, with a job that has hung or in the tail after the last."""
    ONE_QUEUE = 2
    MORE_QUEUES = 3
