# SPDX-License-Identifier: Apache-2.0
"""What the studies share: a board whose card the secure world drives, and a trace."""

import random
from dataclasses import replace

from boardyard_workers.experiments import CheckFailedError, RunContext
from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.media import DRIVES
from boardyard_workers.experiments.driverlet.replayer import Replayer
from boardyard_workers.experiments.enigma import deployment
from boardyard_workers.experiments.enigma.card import Card
from boardyard_workers.experiments.enigma.deployment import Segments, Site
from boardyard_workers.experiments.enigma.judge import judge
from boardyard_workers.experiments.enigma.metrics import METRICS
from boardyard_workers.experiments.enigma.params import EnigmaParams
from boardyard_workers.experiments.enigma.script import Command, Script, Settings, Target
from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.service import Played, Service

_READY = "/run/enigma-has-templates"
_THINK_US = 100


class Bench:
    def __init__(self, context: RunContext, params: EnigmaParams, trace: Trace) -> None:
        self.context, self.params, self.trace = context, params, trace
        self.board = context.boards["main"]
        self.service = Service(self.board, context.scratch, params.file_system)
        self.random = random.Random(params.seed)
        self.marker = self.random.randbytes(16)
        self.files = deployment.provisioning(trace)
        self.library, self.secrets = deployment.halves(trace, params.library)
        self.settings = Settings(
            key=self.random.randbytes(32),
            read_only=all(op.kind == "read" for segment in trace.segments for op in segment),
            pad_percentile=params.pad_percentile,
            think_us=_THINK_US,
            random_sybils=params.sybils == "random",
        )
        self._faults: list[str] = []
        self._take_the_card()

    def script(self, shuffle_after: int = 0) -> Script:
        return Script(replace(self.settings, shuffle_after=shuffle_after), self.marker)

    def protected_site(self, script: Script, activities: Segments) -> tuple[Site, int]:
        """With its files, its library and its K images; and the blocks of each of those."""
        site = Site(script, Target.ENIGMA)
        room = deployment.room_for(self.files, activities, self.marker)
        blocks = deployment.disk_blocks(self.params.file_system, room)
        site.set_up(blocks, room, self.files)
        script.add_library(self.library)
        script.add(Command.PROTECT, size=self.params.k)
        return site, blocks

    def report(self, **values: float) -> None:
        for name, value in values.items():
            unit = METRICS[name].unit if name in METRICS else "count"
            self.context.metric(name, float(value), unit, self.board.origin)

    def require(self, holds: object, fault: str) -> None:
        """The run goes on, and fails in the end."""
        if not holds:
            self._faults.append(fault)

    def conclude(self) -> None:
        if self._faults:
            raise CheckFailedError(" ".join(self._faults[:3]))

    def check(self, site: Site, played: Played) -> Card:
        """After Enigma has been closed."""
        with self.context.step("Check the actual image, on the USB stick"):
            card = Card(self.board.medium("sd").read, self.settings.key)
            stick, files = self.board.medium("usb"), site.shadow.files
            corrupt, complaint = judge(self.board, stick, card, self.params.file_system, files)
        wrong_reads, leaks = site.wrong_reads(played.entries), played.found(in_enigma=True)
        self.report(
            checked_files=len(files),
            corrupt_files=len(corrupt),
            fsck_failures=bool(complaint),
            wrong_reads=wrong_reads,
            plaintext_leaks=leaks,
        )
        self.require(not corrupt, f"The files {corrupt[:5]} are not as they were written.")
        self.require(not complaint, f"fsck complains: {complaint}")
        self.require(not wrong_reads, f"{wrong_reads} activities read what was not written.")
        self.require(not leaks, f"The marker came into Linux {leaks} times.")
        return card

    def _take_the_card(self) -> None:
        if self.board.execute(f"test -e {_READY}", check=False).status == 0:
            return
        drive, sizes = DRIVES["sd"], [8, *self.params.template_blocks]
        driverlet = Driverlet.record(self.context, drive, [False, True], sizes, self.params.seed)
        drive.give_to(self.board, "secure")
        Replayer(self.context, self.board, drive).install(
            driverlet.reset, *driverlet.templates.values()
        )
        self.board.execute(f"touch {_READY}")
