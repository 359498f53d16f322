# SPDX-License-Identifier: Apache-2.0
"""Scripts for the trustlet of firmware/enigma/player, and its reports."""

import struct
from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass
from enum import IntEnum, auto
from typing import NamedTuple, get_args

from boardyard_workers.experiments.enigma.segments import Kind, Operation

BLOCK_BYTES = 4096
MOST_BYTES = 1 << 20
_FROM_END = 1 << 31
_COMMAND = struct.Struct("<BBHII")
_ENTRY = struct.Struct("<18I")
_IDENTITY = struct.Struct("<QQII")


class Command(IntEnum):
    FORMAT = len(get_args(Kind))
    OPEN = auto()
    CLOSE = auto()
    PROTECT = auto()
    SHUFFLE = auto()
    SEGMENT = auto()
    ACTIVITY = auto()
    LAY_OUT = auto()


class Target(IntEnum):
    ENIGMA = 0
    BARE = auto()
    SECOND_BARE = auto()
    ORAM = auto()


class Status(IntEnum):
    OK = 0
    BAD_ARGUMENT = auto()
    BAD_STATE = auto()
    NO_FILE = auto()
    NO_ROOM = auto()
    NOT_FORMATTED = auto()
    DROPPED = auto()
    MISPLACED = auto()
    CARD_FAILED = auto()

    def __str__(self) -> str:
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True)
class Settings:
    key: bytes
    read_only: bool = False
    shuffle_after: int = 0
    shuffle_after_ms: int = 0
    pad_percentile: int = 0
    think_us: int = 0
    random_sybils: bool = False


class Stamped(NamedTuple):
    """What a write writes is made from the stamp."""

    operation: Operation
    stamp: int = 0


class Script:
    def __init__(self, settings: Settings, marker: bytes) -> None:
        self.settings, self.marker = settings, marker
        inverted = bytes(each ^ 0xFF for each in marker)
        self.data = bytearray(struct.pack("<32s6I", *astuple(settings)) + inverted)
        self.entries = 0

    def add(
        self, command: Command, target: Target = Target.ENIGMA, offset: int = 0, size: int = 0
    ) -> int:
        """Returns the number of its entry in the report."""
        self.data += _COMMAND.pack(command, target, 0, offset, size)
        self.entries += command != Command.SEGMENT
        return self.entries - 1

    def add_operations(
        self, command: Command, operations: Sequence[Stamped], target: Target = Target.ENIGMA
    ) -> int:
        number = self.add(command, target, size=len(operations))
        for (kind, file, offset, size, from_end), stamp in operations:
            place = offset | _FROM_END * from_end
            self.data += _COMMAND.pack(get_args(Kind).index(kind), file, stamp, place, size)
        return number

    def add_library(self, segments: Sequence[Sequence[Operation]]) -> None:
        for segment in segments:
            self.add_operations(Command.SEGMENT, [Stamped(each) for each in segment])


class Identity(NamedTuple):
    name: int
    former_name: int
    lineage: int
    is_actual: int


class Tally(NamedTuple):
    shuffles: int
    shuffling_us: int
    actual_blocks: int
    most_other_blocks: int
    refused_reads: int
    refused_references: int
    moved_blocks: int
    paddings: int
    overruns: int
    sybil_operations: int
    sybil_omissions: int


class Entry(NamedTuple):
    command: Command
    status: Status
    checksum: int
    delay_us: int
    whole_us: int
    """With the sybils' remaining calls, and any shuffle."""
    rounds: int
    """Since the script began."""
    tally: Tally
    identities: list[Identity]
    """If they have changed."""


def read_report(report: bytes) -> Iterator[Entry]:
    at = 0
    while at < len(report):
        command, status, checksum, delay_us, whole_us, rounds, count, *tally = _ENTRY.unpack_from(
            report, at
        )
        start, at = at + _ENTRY.size, at + _ENTRY.size + count * _IDENTITY.size
        identities = [Identity(*each) for each in _IDENTITY.iter_unpack(report[start:at])]
        yield Entry(
            Command(command),
            Status(status),
            checksum,
            delay_us,
            whole_us,
            rounds,
            Tally(*tally),
            identities,
        )
