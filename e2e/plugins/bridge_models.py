# SPDX-License-Identifier: Apache-2.0
"""A device for testing the bridge: a scratch register, a timer and a DMA engine."""

import os
import threading
import time
from enum import IntEnum

from boardyard_lab.virtual.bridge import BusError, Device


class Register(IntEnum):
    SCRATCH = 0x00
    LAST_ACCESS = 0x08  # its size, and bit 8 if it was secure
    RING_IN_US = 0x10
    ACKNOWLEDGE = 0x18
    SOURCE = 0x20
    COPY_TO = 0x28  # 8 bytes, by DMA
    COPY_FAILED = 0x30
    RESETS = 0x38
    BREAK = 0x40
    LATE_NS = 0x48


class Break(IntEnum):
    EXIT = 1
    HANG = 2
    HANG_LATER = 3
    RAISE = 4
    RAISE_IN_THREAD = 5


class Doorbell(Device):
    name = "doorbell"
    compatible = "boardyard,test-doorbell"
    size = 0x1000

    def __init__(self, bus):
        super().__init__(bus)
        self.values = dict.fromkeys(Register, 0)

    def read(self, offset, size):
        if offset not in self.values:
            return super().read(offset, size)
        return self.values[offset]

    def write(self, offset, size, value):
        self.values |= {offset: value, Register.LAST_ACCESS: size | self.bus.secure_access << 8}
        if offset == Register.RING_IN_US:
            self.due_ns = time.monotonic_ns() + 1000 * value
        elif offset == Register.ACKNOWLEDGE:
            self.bus.interrupt(False)
        elif offset == Register.COPY_TO:
            self.values[Register.COPY_FAILED] = not self._copy(self.values[Register.SOURCE], value)
        elif offset == Register.BREAK:
            self._break(Break(value))

    def wake(self):
        if self.values[Register.BREAK]:
            time.sleep(3600)
        self.values[Register.LATE_NS] = time.monotonic_ns() - self.due_ns
        self.due_ns = None
        self.bus.interrupt(True)

    def reset(self):
        self.values[Register.RESETS] += 1

    def _copy(self, source, target):
        try:
            self.bus.memory(target, 8)[:] = self.bus.memory(source, 8)
        except BusError:
            return False
        return True

    def _break(self, how):
        match how:
            case Break.EXIT:
                os._exit(3)
            case Break.HANG:
                time.sleep(3600)
            case Break.HANG_LATER:
                self.due_ns = time.monotonic_ns() + 10**7
            case Break.RAISE:
                raise RuntimeError("the doorbell broke")
            case Break.RAISE_IN_THREAD:
                threading.Thread(target=self._break, args=[Break.RAISE]).start()


class TwoPartDoorbell(Doorbell):
    name = "second"
    regions = {"hub": range(0x400), "core0": range(0x800, 0x1000)}  # noqa: RUF012
