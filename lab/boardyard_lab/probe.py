# SPDX-License-Identifier: Apache-2.0
"""Looking into a virtual `virt` board from outside, as a bench's instruments would."""

import json
from dataclasses import dataclass

from boardyard_lab.daemon_link import DaemonLink

SOUGHT_BYTES = range(8, 513)


@dataclass(frozen=True)
class Sightings:
    in_memory: int
    """In the normal world's RAM."""
    on_disk: int


@dataclass(frozen=True)
class Probe:
    """The board must be on."""

    daemon: DaemonLink

    def search(self, sought: bytes) -> Sightings:
        """Counts 8 to 512 bytes in a dump, for which the image must have its own boot firmware."""
        return Sightings(**json.loads(self.daemon.ask("POST", "search", sought)))

    def instructions(self) -> list[int | None]:
        """Each core's, in both worlds, since the last call or since power-on.

        None if that was too long ago to tell: a core's record reaches back about two billion.
        """
        return list(self.daemon.ask_json("POST", "instructions"))
