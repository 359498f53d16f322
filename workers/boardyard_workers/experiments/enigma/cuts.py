# SPDX-License-Identifier: Apache-2.0
"""A trustlet that writes and shuffles until it is cut off, and what must be left of its files."""

import copy
import random
from collections.abc import Sequence

from boardyard_workers.experiments.enigma import deployment
from boardyard_workers.experiments.enigma.deployment import Site
from boardyard_workers.experiments.enigma.script import Command, Script, Settings, Target
from boardyard_workers.experiments.enigma.segments import Operation
from boardyard_workers.experiments.enigma.service import Service
from boardyard_workers.experiments.enigma.shadow import Shadow, in_pieces, writing

_LOG, _FILES, _ROOM_BLOCKS, _MOST_BYTES = 0, 6, 1500, 20_000
_GLANCE = Operation("read", _LOG, 4096, 100)
_LIBRARY = [
    [
        Operation("read", 1, 5000, 6000),
        Operation("write", _LOG, 0, 5000, True),
        Operation("sync", _LOG),
    ],
    [Operation("read", 2, 4096, 100), *writing(3, 9000)],
]


class Scribe:
    """Its files are a log, and others that it writes anew. Each change ends with a sync."""

    def __init__(self, service: Service, settings: Settings, marker: bytes, k: int) -> None:
        self._service, self._settings, self._marker = service, settings, marker
        site = Site(script := Script(settings, marker), Target.ENIGMA)
        files = [writing(number, _MOST_BYTES) for number in range(_FILES)]
        site.set_up(deployment.disk_blocks(service.file_system, _ROOM_BLOCKS), _ROOM_BLOCKS, files)
        script.add(Command.PROTECT, size=k)
        service.play(script)
        self._synced = site.shadow
        self._stages: list[tuple[int, Shadow]] = []

    def reading(self) -> Site:
        """Each file, in an activity of its own."""
        site = self._opening()
        for number, file in site.shadow.files.items():
            site.act(list(in_pieces(Operation("read", number, 0, len(file)))))
        return site

    def writing(
        self, chooser: random.Random, changes: int, *, shuffles: bool, only_the_log: bool = False
    ) -> Script:
        site = self._opening()
        self._stages = [(0, copy.deepcopy(site.shadow))]
        for _ in range(changes):
            file = _LOG if only_the_log else chooser.randrange(_FILES)
            # From its start until its sync, a file that is written anew is promised nothing.
            promised = copy.deepcopy(site.shadow)
            if file != _LOG:
                promised.files.pop(file, None)
            entry = site.act([_GLANCE, *self._change(file, chooser, site.shadow)])
            self._stages += [(entry, promised), (entry + 1, copy.deepcopy(site.shadow))]
            if shuffles:
                site.script.add(Command.SHUFFLE)
        site.script.add(Command.CLOSE)
        return site.script

    def note_progress(self, entries_done: int) -> None:
        """So many of the last script's commands are known to have ended well."""
        self._synced = [shadow for entry, shadow in self._stages if entry <= entries_done][-1]

    def lost_files(self) -> int:
        site = self.reading()
        entries = self._service.try_to_play(site.script).entries
        whole = [
            n < len(entries) and not entries[n].status and entries[n].checksum == checksum
            for n, checksum in site.checksums.items()
        ]
        return whole.count(False)

    def _opening(self) -> Site:
        site = Site(Script(self._settings, self._marker), Target.ENIGMA)
        site.shadow = copy.deepcopy(self._synced)
        site.script.add(Command.OPEN)
        site.script.add_library(_LIBRARY)
        return site

    def _change(self, file: int, chooser: random.Random, shadow: Shadow) -> Sequence[Operation]:
        size = chooser.randrange(4097, _MOST_BYTES)
        if file != _LOG:
            return writing(file, size)
        return [Operation("write", _LOG, len(shadow.files[_LOG]), size), Operation("sync", _LOG)]
