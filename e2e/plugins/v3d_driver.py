# SPDX-License-Identifier: Apache-2.0
"""A small driver for the real process of the GPU's model, with a test in QEMU's place."""

import asyncio
import math
import mmap
import os
import select
import time
from contextlib import AsyncExitStack, contextmanager, suppress
from enum import IntEnum

import numpy as np

from boardyard_lab.virtual.bridge import Ram
from boardyard_lab.virtual.bridge.process import model_process
from boardyard_lab.virtual.bridge.protocol import Operation, Surroundings
from boardyard_lab.virtual.devices.gpu import V3d
from boardyard_lab.virtual.rings import create_activity
from qpu_assembler import assemble

PAGE = 4096
RAM_BYTES = 32 << 20
TABLE_BYTES = 4 << 20
VALID, WRITEABLE = 1 << 28, 1 << 29
RENDERED, BINNED, COMPUTED = 1, 2, 0x80
PTE_INVALID, WRITE_VIOLATION = 0x10, 0x20
END = "\n; ; thrsw\nnop\nnop"


class Register(IntEnum):
    HUB_INT_STS = 0x50
    HUB_INT_CLR = 0x58
    HUB_INT_MSK_CLR = 0x64
    MMU_CTL = 0x1200
    MMU_PT_PA_BASE = 0x1204
    MMU_ILLEGAL_ADDR = 0x1230
    MMU_VIO_ADDR = 0x1234
    INT_STS = 0x4050
    INT_SET = 0x4054
    INT_CLR = 0x4058
    INT_MSK_SET = 0x4060
    INT_MSK_CLR = 0x4064
    CT0CA = 0x4110
    CT1CA = 0x4114
    CT0QBA = 0x4160
    CT0QEA = 0x4168
    CSD_STATUS = 0x4900
    CSD_QUEUED_CFG0 = 0x4904
    CSD_CURRENT_CFG4 = 0x4930
    SW_INIT = 0x8008


@contextmanager
def running_gpu(log):
    rams = Ram.create(0x4000_0000, RAM_BYTES), Ram.create(0x0E00_0000, RAM_BYTES)
    activity, activity_fd = create_activity(2, time.monotonic_ns())
    board = Surroundings(*rams, activity_fd, 2, "one", ("127.0.0.1", 1))
    with asyncio.Runner() as runner:
        stack = AsyncExitStack()
        try:
            model = runner.run(stack.enter_async_context(model_process(V3d, board, log)))
            yield Driver(runner, model, board, activity, log)
        finally:
            runner.run(stack.aclose())
            for fd in board.fds:
                os.close(fd)


class Driver:
    def __init__(self, runner, model, board, activity, log):
        self._runner, self.model, self._log = runner, model, log
        self.board, self.activity = board, activity
        self._level = False
        self.use(board.ram)

    def use(self, ram):
        """Starts afresh, with the page table, the scratch page and every buffer in this RAM."""
        self._base = ram.base
        self.pages = np.frombuffer(mmap.mmap(ram.fd, ram.size), np.uint8).reshape(-1, PAGE)
        self.table = self.pages[: TABLE_BYTES // PAGE].reshape(-1).view("<u4")
        self.scratch = self.pages[TABLE_BYTES // PAGE].view("<u4")
        self._next_page, self._next_frame = 0x20, len(self.pages)
        self.bring_up()

    def bring_up(self):
        self.write(Register.MMU_PT_PA_BASE, self._base // PAGE)
        self.write(Register.MMU_CTL, 0x060D0C05)
        self.write(Register.MMU_ILLEGAL_ADDR, 1 << 31 | (self._base + TABLE_BYTES) // PAGE)
        self.write(Register.INT_MSK_CLR, 0xA7)
        self.write(Register.HUB_INT_MSK_CLR, 0x3A)

    def reset(self):
        self.write(Register.SW_INIT, 1)
        self.write(Register.SW_INIT, 0)

    def ask(self, operation, *arguments, **options):
        return self._runner.run(self.model.ask(operation, *arguments, **options))

    def read(self, offset):
        return self.ask(Operation.READ, offset)

    def write(self, offset, value):
        self.ask(Operation.WRITE, offset, value)

    def order(self, line=""):
        return self._runner.run(self.model.order(line.encode()))

    @property
    def log(self):
        return self._log.read_text()

    @property
    def interrupt(self):
        with suppress(BlockingIOError):
            while level := self.model.interrupt.recv(1):
                self._level = level == b"\1"
        return self._level

    def wait_until(self, condition):
        give_up = time.monotonic() + 60
        while not condition():
            assert time.monotonic() < give_up, self.log
            select.select([self.model.interrupt], [], [], 0.002)

    def wait_for(self, done):
        def has_ended():
            assert "hangs" not in self.log
            return self.interrupt and self.read(Register.INT_STS) & done

        self.wait_until(has_ended)
        self.write(Register.INT_CLR, done)

    def put(self, data):
        """Maps a copy, in pages that run backwards through RAM, with a hole after them."""
        data = np.frombuffer(data if isinstance(data, bytes) else data.tobytes(), np.uint8)
        count, first = len(data) // PAGE + 1, self._next_page
        frames = self._next_frame - 1 - np.arange(count)
        self._next_page, self._next_frame = first + count + 1, frames[-1]
        self.pages[frames] = np.pad(data, (0, count * PAGE - len(data))).reshape(-1, PAGE)
        self.table[first : first + count] = frames + self._base // PAGE | VALID | WRITEABLE
        return first * PAGE

    def page_of(self, address):
        return self.pages[(self.table[address // PAGE] & 0xFFFFFF) - self._base // PAGE]

    def get(self, address, count, dtype="<u4"):
        size, first = count * np.dtype(dtype).itemsize, address // PAGE
        entries = self.table[first : first + math.ceil(size / PAGE)]
        data = self.pages[(entries & 0xFFFFFF) - self._base // PAGE].reshape(-1)
        return data[:size].view(dtype)

    def submit(self, shader, uniforms=(), groups=(1, 1, 1), size=16, per_supergroup=1, flags=3):
        """By default the shader has four threads and one segment, so its first thrsw ends it."""
        code = self.put(np.array(assemble(shader + END), "<u8"))
        stream = self.put(np.array([int(each) % 2**32 for each in uniforms], "<u4"))
        whole, rest = divmod(math.prod(groups), per_supergroup)
        batches = math.ceil(per_supergroup * size / 16)
        settings = [
            *(count % 65536 << 16 for count in groups),
            (batches - 1) << 12 | per_supergroup % 16 << 8 | size % 256,
            whole * batches + math.ceil(rest * size / 16) - 1,
            code | flags,
            stream,
        ]
        for index in (1, 2, 3, 4, 5, 6, 0):
            self.write(Register.CSD_QUEUED_CFG0 + 4 * index, settings[index])

    def compute(self, *arguments, **options):
        self.submit(*arguments, **options)
        self.wait_for(COMPUTED)

    def submit_list(self, packets, *, render):
        start = self.put(packets)
        self.write(Register.CT0QBA + 4 * render, start)
        self.write(Register.CT0QEA + 4 * render, start + len(packets))
        return start

    def apply(self, body, *inputs, uniforms=()):
        """Runs `body` once for each element, with inputs from rf10 on, and returns its rf20.

        rf3 holds the element's offset in bytes.
        """
        count = len(inputs[0])
        output = self.put(np.zeros(count, "<u4"))
        addresses = [self.put(each) for each in inputs]
        load = "; ; ldunif\nadd tmua, r5, rf3\n; ; ldtmu.rf{}\n"
        shader = "shl r0, rf0, 4\neidx r1\nadd r0, r0, r1\nshl rf3, r0, 2\n; ; ldunifrf.rf4\n"
        shader += "".join(load.format(10 + n) for n in range(len(inputs)))
        shader += body + "\n; mov tmud, rf20\nadd tmua, rf4, rf3"
        self.compute(shader, [output, *addresses, *uniforms], groups=(count // 16, 1, 1))
        return self.get(output, count)
