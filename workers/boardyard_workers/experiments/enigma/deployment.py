# SPDX-License-Identifier: Apache-2.0
"""A trace's files on fresh disks, and activities on them: a script, and what it should give."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, field

from boardyard_workers.experiments.enigma.script import (
    BLOCK_BYTES,
    Command,
    Entry,
    Script,
    Target,
)
from boardyard_workers.experiments.enigma.segments import Operation, Trace
from boardyard_workers.experiments.enigma.service import FileSystem
from boardyard_workers.experiments.enigma.shadow import Shadow, blocks_for, writing

Segments = Sequence[Sequence[Operation]]

_MIB = 2**20 // BLOCK_BYTES


def disk_blocks(file_system: FileSystem, room_blocks: int) -> int:
    """About the least that has so much room for files. ext4's journal takes 4 MiB, and at most half
    of the disk. F2FS needs 52 MiB for anything, and then has room for a few."""
    if file_system == "ext4":
        return max(9 * _MIB, room_blocks + room_blocks // 32 + 5 * _MIB)
    return max(52 * _MIB, -(-(room_blocks + room_blocks // 8) // (2 * _MIB)) * 2 * _MIB + 44 * _MIB)


def provisioning(trace: Trace) -> list[list[Operation]]:
    return [writing(n, file.size) for n, file in enumerate(trace.files) if file.size is not None]


def synced(segment: Sequence[Operation]) -> list[Operation]:
    """With a sync at the end for each file that needs one. Enigma has no cache, and the baseline's
    writes would otherwise never reach the card."""
    unsynced: dict[int, None] = {}
    for operation in segment:
        if operation.kind in ("write", "create"):
            unsynced[operation.file] = None
        elif operation.kind != "read":
            unsynced.pop(operation.file, None)
    return [*segment, *(Operation("sync", file) for file in unsynced)]


def halves(trace: Trace, library: int) -> tuple[Segments, Segments]:
    """For the sybils, and apart from those for the trustlet."""
    segments = [synced(each) for each in trace.segments]
    middle = len(segments) // 2
    return segments[:middle][:library], segments[middle:]


def draw(segments: Segments, count: int, chooser: random.Random) -> Segments:
    """None twice, while there are enough."""
    if count <= len(segments):
        return chooser.sample(segments, count)
    return chooser.choices(segments, k=count)


def room_for(first: Segments, activities: Segments, marker: bytes) -> int:
    """In blocks, with half as much growth again, since sybils' files grow in their own way."""
    shadow = Shadow(marker)
    for segment in first:
        shadow.play(shadow.stamped(segment))
    before = shadow.most_blocks
    for segment in activities:
        shadow.play(shadow.stamped(segment))
    return shadow.most_blocks + (shadow.most_blocks - before) // 2 + blocks_for(64 << 10)


@dataclass
class Site:
    """One target's share of a script."""

    script: Script
    target: Target
    shadow: Shadow = field(init=False)
    checksums: dict[int, int] = field(default_factory=dict)
    """By entry of the report."""

    def __post_init__(self) -> None:
        self.shadow = Shadow(self.script.marker)

    def set_up(self, blocks: int, room_blocks: int, files: Segments) -> None:
        self.script.add(Command.FORMAT, self.target, blocks, room_blocks)
        self.act([operation for file in files for operation in file])

    def act(self, operations: Sequence[Operation]) -> int:
        """Returns its entry."""
        stamped = self.shadow.stamped(operations)
        entry = self.script.add_operations(Command.ACTIVITY, stamped, self.target)
        self.checksums[entry] = self.shadow.play(stamped)
        return entry

    def wrong_reads(self, entries: Sequence[Entry]) -> int:
        return sum(entries[n].checksum != checksum for n, checksum in self.checksums.items())
