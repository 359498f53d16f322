# SPDX-License-Identifier: Apache-2.0
"""The board's `enigma` program, which has the trustlet play a script and logs what Linux sees."""

from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments import CheckFailedError
from boardyard_workers.experiments.enigma.script import (
    MOST_BYTES,
    Entry,
    Script,
    Status,
    read_report,
)
from boardyard_workers.experiments.shell_access import Shell

FileSystem = Literal["ext4", "f2fs"]
SIGHTING = np.dtype(
    [
        *[("disk", "<u8"), ("time_ns", "<i8"), ("took_ns", "<u4")],
        *[(name, "u1") for name in ("what", "kind", "file", "has_failed")],
        *[(name, "<u4") for name in ("start", "count", "found", "round")],
    ]
)
Sightings = NDArray[np.void]
FIRST_ENIGMA_NAME = 1 << 63


class Saw(IntEnum):
    REQUEST = 0
    CALL = 1
    EXCHANGE = 2


@dataclass(frozen=True)
class Played:
    entries: list[Entry]
    sightings: Sightings
    """In the order of time. A request has the round in which it came."""
    said: str
    found_in_report: int

    @property
    def status(self) -> Status:
        return self.entries[-1].status

    def found(self, *, in_enigma: bool) -> int:
        """How often the marker came into Linux, from Enigma or from the baseline."""
        disks = self.sightings["disk"]
        is_bare = (disks > 0) & (disks < FIRST_ENIGMA_NAME)
        seen = int(self.sightings["found"][is_bare != in_enigma].sum())
        return seen + self.found_in_report * in_enigma

    def during(self, entry: int) -> Sightings:
        """Of a command that is not the first, with the exchange that ended it."""
        rounds = (self.entries[entry - 1].rounds + 1, self.entries[entry].rounds + 1)
        start, end = np.searchsorted(self.sightings["round"], rounds)
        return self.sightings[start : end + 1]


@dataclass(frozen=True)
class Service:
    board: Shell
    scratch: Path
    file_system: FileSystem

    def send(self, script: Script) -> str:
        """Returns the command that plays it."""
        if len(script.data) > MOST_BYTES:
            raise CheckFailedError("The script has over 1 MiB. Lower library or activities.")
        for name, content in (("script", script.data), ("sought", script.marker)):
            (path := self.scratch / f"for-{name}").write_bytes(content)
            self.board.put(path, name)
        return f"enigma {self.file_system} script sought report sightings"

    def try_to_play(self, script: Script, cheat: str = "none", spared: int = 0) -> Played:
        said = self.board.execute(f"{self.send(script)} {cheat} {spared}").stdout
        report = self.board.get("report").read_bytes()
        sightings = np.fromfile(self.board.get("sightings"), SIGHTING)
        sightings = sightings[np.argsort(sightings["time_ns"], kind="stable")]
        sightings["round"] = np.maximum.accumulate(sightings["round"])
        return Played(
            list(read_report(report)), sightings, said.strip(), report.count(script.marker)
        )

    def play(self, script: Script) -> Played:
        """It must go well."""
        played = self.try_to_play(script)
        if played.status or len(played.entries) != script.entries:
            last, number = played.entries[-1], len(played.entries)
            raise CheckFailedError(
                f"The trustlet stopped at command {number} of {script.entries}, "
                f"{last.command.name.lower()}: {last.status or 'its report is full'}."
            )
        return played
