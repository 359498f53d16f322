# SPDX-License-Identifier: Apache-2.0
"""A radio's transmitter. It times frames and draws power; the driver carries their bytes.

Its driver is firmware/platform/drivers/board_radio.c.
"""

import time

from boardyard_lab.virtual.bridge import Bus, Device
from boardyard_lab.virtual.devices.air import Air
from boardyard_lab.virtual.rings import map_activity

SEND = 0x00
"""Write a frame's length in bytes."""
FINISHED = 0x04
"""Frames so far, modulo 2**32. Reading it lowers the interrupt."""
TAIL_US = 0x08
"""What is left of the power-save timer. It can be written."""

QUEUE_FRAMES = 8
MAX_FRAME_BYTES = 2048


class Radio(Device):
    name = "radio"
    compatible = "boardyard,radio"
    size = 0x1000

    def __init__(self, bus: Bus) -> None:
        super().__init__(bus)
        self._air = Air(map_activity(bus.activity_fd).radio.append)
        self._acknowledged = 0

    def read(self, offset: int, size: int) -> int:
        self.wake()
        if offset == TAIL_US:
            return self._air.tail_ns // 1000
        if offset != FINISHED:
            return super().read(offset, size)
        self._acknowledged = self._air.finished
        self._signal()
        return self._acknowledged % 2**32

    def write(self, offset: int, size: int, value: int) -> None:
        self._air.advance(time.monotonic_ns())
        if offset == TAIL_US:
            self._air.set_tail(value * 1000)
        elif offset == SEND and value <= MAX_FRAME_BYTES and self._air.held < QUEUE_FRAMES:
            self._air.send(value)
        else:
            super().write(offset, size, value)
        self._signal()

    def wake(self) -> None:
        self._air.advance(time.monotonic_ns())
        self._signal()

    def reset(self) -> None:
        self._air.advance(time.monotonic_ns())
        self._air.drop_all()
        self._acknowledged = 0
        self._signal()

    def _signal(self) -> None:
        self.due_ns = self._air.next_event_ns
        self.bus.interrupt(self._air.finished != self._acknowledged)
