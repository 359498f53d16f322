# SPDX-License-Identifier: Apache-2.0
"""Faults that the lab causes from outside the board, and input that must be refused."""

import random
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.layout import Kind
from boardyard_schemas.recordings.reader import Recording
from boardyard_schemas.results import EventLink
from boardyard_workers.experiments import BootedBoard, CheckFailedError
from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.judge import Judge
from boardyard_workers.experiments.driverlet.media import Drive
from boardyard_workers.experiments.driverlet.params import MOST_BLOCKS
from boardyard_workers.experiments.driverlet.payload import BLOCK_BYTES, Request
from boardyard_workers.experiments.driverlet.replayer import Outcome, Replayer


@dataclass
class Injector:
    board: BootedBoard
    drive: Drive
    driverlet: Driverlet
    replayer: Replayer
    rng: random.Random
    counts: Counter[str] = field(default_factory=Counter)
    links: list[EventLink] = field(default_factory=list)

    def pull(self) -> None:
        """Pulls the medium in mid-transfer. The replayer must give up, and work once it is back."""
        medium = self.board.medium(self.drive.name)
        kinds = [kind for kind in self.driverlet.templates if kind[1] > 1]
        request = self.driverlet.fresh_request(self.rng, self.rng.choice(kinds))
        moved = self.rng.randrange(1, request.blocks) * BLOCK_BYTES
        judge = Judge(medium, [request])
        medium.pull(after_bytes=moved)
        (outcome,) = self.replayer.run([request])
        if medium.is_present:
            raise CheckFailedError(f"The medium was not pulled out during {request}.")
        medium.insert()
        self.counts["pulls"] += 1
        self.counts["pulls_detected"] += outcome.status == "diverged"
        self._note(outcome, f"Pulled out after {moved:,} of {request.size:,} bytes")
        self.counts["mismatched_blocks"] += judge.mismatched_blocks(
            self.replayer.run_all([request])
        )

    def wrong_status(self) -> None:
        """Has a status register report an error once. The replayer must notice, and recover."""
        kind = self.rng.choice(list(self.driverlet.templates))
        request = self.driverlet.fresh_request(self.rng, kind)
        name, address, skip, bit = self.rng.choice(self._error_bits(self.driverlet.templates[kind]))
        judge = Judge(self.board.medium(self.drive.name), [request])
        with self.board.tamper(address, bit, skip) as tampering:
            (outcome,) = self.replayer.run([request])
        if not tampering.fired:
            raise CheckFailedError(f"{name} was not read during {request}.")
        self.counts["statuses"] += 1
        self.counts["statuses_detected"] += outcome.divergences > 0
        mismatched = judge.mismatched_blocks([outcome]) if outcome.is_done else 0
        self.counts["statuses_recovered"] += outcome.is_done and not mismatched
        self.counts["mismatched_blocks"] += mismatched
        self._note(outcome, f"{name} set in read {skip + 1}")

    def _note(self, outcome: Outcome, fault: str) -> None:
        self.links += [end.link(fault) for end in outcome.ends[:1]]

    def _reads(self, template: Path) -> list[int]:
        """The physical address of each read of a register, whether or not it is checked."""
        recording = Recording.open(template)
        events = recording.events
        reads = events[
            layout.is_any(events["kind"], (Kind.READ, Kind.POLL)) & (events["bank"] != 0)
        ]
        bases = recording.sections["banks"]["base"][reads["bank"] - 1]
        return list(map(int, bases + reads["address"]))

    def _error_bits(self, template: Path) -> list[tuple[str, int, int, int]]:
        """Each with its name, its register's address, and how many reads of that come first."""
        window, reads = self.drive.windows[0], self._reads(template)
        return [
            (f"{register.full_name}.{bit.name}", address, reads[:position].count(address), bit.mask)
            for position, address in enumerate(reads)
            if (register := window.block.by_offset.get(address - window.base))
            for bit in register.fields
            if bit.name in self.drive.errors.get(register.name, ())
        ]

    def check_refusals(self, scratch: Path) -> None:
        """The lab watches the first register that any template would read."""
        (write, blocks), template = next(iter(self.driverlet.templates.items()))
        signed = template.read_bytes()
        # Its name: a change that leaves the structure whole.
        name_at = signed.index(template.stem.encode())
        forged = {"unsigned": signed[: -layout.TRAILER_BYTES], "altered": _flipped(signed, name_at)}
        for name, data in forged.items():
            (scratch / name).write_bytes(data)
        beyond = self.driverlet.capacity - blocks + 1
        requests = [Request(write, 0, MOST_BLOCKS + 1, 0), Request(write, beyond, blocks, 0)]
        with self.board.tamper(self._reads(template)[0], 1) as watch:
            verdicts = self.replayer.load(*(scratch / name for name in forged))
            verdicts += [outcome.status for outcome in self.replayer.run(requests)]
        if verdicts != ["untrusted"] * 2 + ["not-covered"] * 2 or watch.fired:
            touched = ", and the device was touched" * watch.fired
            raise CheckFailedError(
                f"Forged templates and uncovered requests got {verdicts}{touched}."
            )


def _flipped(data: bytes, offset: int) -> bytes:
    return data[:offset] + bytes([data[offset] ^ 1]) + data[offset + 1 :]
