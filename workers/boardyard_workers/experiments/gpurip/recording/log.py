# SPDX-License-Identifier: Apache-2.0
"""The log of /dev/gpu_recorder, as firmware/platform/gpu/recorder/recorder.h lays it out."""

import os
import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from boardyard_schemas.recordings.layout import PAGE_BYTES
from boardyard_workers.experiments import CheckFailedError

HEADER = struct.Struct("<QIIIIIHH")
BLOCKS = ("", "hub", "core", "bridge", "gca")
MAX_BUFFER_BYTES = 1 << 30


class RecordingError(CheckFailedError):
    """What the driver did cannot be made into a recording."""


class Note(IntEnum):
    READ = 1
    WRITE = 2
    WAIT = 3
    WAITED = 4
    IRQ = 5
    MAP = 6
    USES = 16
    CPU_PAGE = 17
    GPU_PAGE = 18
    DONE = 19
    # Only DriverShim's log has these: firmware/codry/cloud/log.h.
    COMMIT = 20
    UNMAP = 21
    METASTATE = 22
    PLACEHOLDERS = 23


class Site(NamedTuple):
    file: str
    function: str
    line: int


class Entry(NamedTuple):
    note: Note
    first: int
    second: int
    block: str
    site: Site
    task: int
    """0 in an interrupt handler."""
    time_ns: int
    commit: int = 0
    """Of CoDry's, counted from 1."""


@dataclass
class Submission:
    """One ioctl's jobs, and what the driver did since the last's."""

    entries: list[Entry] = field(default_factory=list)
    uses: dict[int, Entry] = field(default_factory=dict)
    """Its buffer objects, by GPU address."""
    cpu_pages: dict[int, bytes] = field(default_factory=dict)
    gpu_pages: dict[int, bytes] = field(default_factory=dict)

    def add(self, entry: Entry, payload: bytes) -> None:
        if entry.note in (Note.CPU_PAGE, Note.GPU_PAGE):
            is_own = any(0 <= entry.first - at < each.second for at, each in self.uses.items())
            if not is_own or entry.first % PAGE_BYTES or len(payload) != PAGE_BYTES:
                raise RecordingError(f"The log has a stray page at {entry.first:#x}.")
            pages = self.cpu_pages if entry.note == Note.CPU_PAGE else self.gpu_pages
            pages[entry.first] = payload
        elif entry.note == Note.USES:
            is_paged = (entry.first | entry.second) % PAGE_BYTES == 0
            is_new = self.uses.setdefault(entry.first, entry).second == entry.second
            if not (is_paged and is_new and 0 < entry.second <= MAX_BUFFER_BYTES):
                raise RecordingError(f"The log has an impossible buffer at {entry.first:#x}.")
        else:
            self.entries.append(entry)


def read_submissions(log: bytes) -> list[Submission]:
    """What follows the last one is the stack tidying up, and is left out."""
    submissions = [Submission()]
    for entry, payload in entries_in(log):
        if entry.note != Note.DONE:
            submissions[-1].add(entry, payload)
        elif entry.second:
            raise RecordingError(f"A submission failed: {os.strerror(entry.second & 0xFFFF)}.")
        else:
            submissions.append(Submission())
    if submissions.pop().uses:
        raise RecordingError("The log ends in the middle of a job.")
    if not submissions:
        raise RecordingError("The stack gave the GPU no job.")
    return submissions


def entries_in(log: bytes) -> Iterator[tuple[Entry, bytes]]:
    at = 0
    while at < len(log):
        try:
            time_ns, first, second, task, line, size, kind, block = HEADER.unpack_from(log, at)
            (payload,) = struct.unpack_from(f"{size}s", log, at + HEADER.size)
            names = payload.decode(errors="replace") if line else ""
            file, _, function = names.partition("\0")
            site = Site(file.removeprefix("../"), function, line)
            entry = Entry(Note(kind), first, second, BLOCKS[block], site, task, time_ns)
        except (struct.error, ValueError, IndexError) as error:
            raise RecordingError(f"The recorder's log is damaged at byte {at:,}.") from error
        yield entry, payload
        at += HEADER.size + size
