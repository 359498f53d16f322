# SPDX-License-Identifier: Apache-2.0
"""Writes logs as the recorder would, and plays recordings back against plain memory."""

import numpy as np

from boardyard_schemas.recordings.layout import Flag, Kind
from boardyard_workers.experiments.gpurip.recording.log import BLOCKS, HEADER, Note

PAGE = 4096


class Driver:
    """GPU memory is one array of floats, and a job is a function that changes it."""

    def __init__(self):
        self.memory = np.zeros(1 << 16, np.float32)
        self._seen = self.memory.copy()
        self._log, self._time_ns = b"", 0

    def note(self, note, first=0, second=0, block="", function="v3d_csd_job_run", task=7, page=b""):
        payload = page or f"../drivers/gpu/drm/v3d/v3d_sched.c\0{function}".encode()
        self._time_ns += 1_000_000
        fields = (first, second, task, 0 if page else 42, len(payload), note, BLOCKS.index(block))
        self._log += HEADER.pack(self._time_ns, *fields) + payload

    def interrupt(self, status=0x80):
        self.note(Note.IRQ, 30, function="v3d_irq", task=0)
        self.note(Note.READ, 0x50, status, "core", "v3d_irq", task=0)
        self.note(Note.WRITE, 0x58, status, "core", "v3d_irq", task=0)

    def wait(self, block, offset, bits, readings, task=7, timed_out=False):
        self.note(Note.WAIT, bits, 100, task=task)
        for value in readings:
            self.note(Note.READ, offset, value, block, task=task)
        self.note(Note.WAITED, 0, timed_out, task=task)

    def submit(self, buffers, job, number=0, meanwhile=lambda: None):
        """`buffers` has each one's size by its address. `number` goes to the start register."""
        self._time_ns += 10**9
        for address, size in buffers.items():
            self.note(Note.USES, address, size, function="v3d_lock_bo_reservations")
        self._pages(Note.CPU_PAGE, buffers)
        self.note(Note.WRITE, 0x30, 1, "core")
        self.note(Note.WRITE, 0x904, number, "core")
        job(self.memory)
        meanwhile()
        self.interrupt()
        self.note(Note.WRITE, 0x30, 5, "core")
        self.wait("core", 0x30, 1, [5, 5, 4])
        self._pages(Note.GPU_PAGE, buffers)
        self.note(Note.DONE)

    def take_log(self):
        log, self._log = self._log, b""
        return log

    def _pages(self, note, buffers):
        for start, size in buffers.items():
            for address in range(start, start + size, PAGE):
                page = slice(address // 4, (address + PAGE) // 4)
                if (now := self.memory[page].tobytes()) != self._seen[page].tobytes():
                    self._seen[page] = self.memory[page]
                    self.note(note, address, page=now)


def play(recording, jobs, given):
    """The output for an input, where writing N to the start register runs `jobs[N]`."""
    memory = np.zeros(1 << 16, np.float32)
    raw, output = memory.view(np.uint8), bytearray(int(recording.sections["buffers"]["size"][-1]))
    for event in recording.events[recording.events["flags"] & Flag.NOT_REPLAYED == 0]:
        kind, at, value, size = (
            int(event[name]) for name in ("kind", "address", "value", "extent")
        )
        if kind == Kind.UPLOAD:
            raw[at : at + size] = np.frombuffer(recording.dump(int(event["link"])), np.uint8)
        elif kind == Kind.COPY_IN:
            raw[at : at + size] = given.ravel().view(np.uint8)[value : value + size]
        elif kind == Kind.COPY_OUT:
            output[value : value + size] = raw[at : at + size].tobytes()
        elif (kind, at) == (Kind.WRITE, 0x904):
            jobs[value](memory)
    return np.frombuffer(output, np.float32)


def dumps_of(recording):
    return [recording.dump(ref + 1) for ref in range(len(recording.sections["dumps"]))]
