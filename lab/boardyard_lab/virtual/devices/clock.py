# SPDX-License-Identifier: Apache-2.0
"""The controller of the cores' one clock. Its driver is firmware/platform/drivers/board_clock.c."""

from boardyard_lab.virtual.bridge import Bus, Device
from boardyard_lab.virtual.rings import map_activity
from boardyard_lab.virtual.states import CLOCK_LEVELS

LEVELS = 0x00
LEVEL = 0x04
FIRST_MHZ = 0x10
"""A register for each level. It reads 0 for one that is not paced."""


class Clock(Device):
    name = "clock"
    compatible = "boardyard,clock"
    size = 0x1000

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._activity = map_activity(bus.activity_fd)
        self._level = 0

    def read(self, offset: int, size: int) -> int:
        registers = {LEVELS: len(CLOCK_LEVELS), LEVEL: self._level}
        registers |= {FIRST_MHZ + 4 * n: level.mhz or 0 for n, level in enumerate(CLOCK_LEVELS)}
        return registers[offset] if offset in registers else super().read(offset, size)

    def write(self, offset: int, size: int, value: int) -> None:
        if offset == LEVEL and value < len(CLOCK_LEVELS):
            self._set(value)
        else:
            super().write(offset, size, value)

    def reset(self) -> None:
        self._set(0)

    def _set(self, level: int) -> None:
        self._level = level
        self._activity.set_clock(level)
