# SPDX-License-Identifier: Apache-2.0
"""The replayer in a Linux process, in the secure world and on bare metal."""

import shlex
import struct
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from boardyard_workers.experiments import (
    BareMetalProgram,
    BootedBoard,
    CheckFailedError,
    RunContext,
)
from boardyard_workers.experiments.gpurip.params import PlaceName, Replaying
from boardyard_workers.experiments.gpurip.report import Report

BARE_METAL_PROGRAM = "/usr/share/gpurip/baremetal.bin"
_PAUSE_US = 10_000
# As in firmware/gpurip/baremetal.
_PROGRAM_AT, _BUNDLE_AT = 0x4800_0000, 0x5000_0000
_KEY_PLACEHOLDER = b"<the lab's public key goes here>"
_BUNDLE = struct.Struct("<8sQQQIII4x")
_PREEMPTION = struct.Struct("<III")
_MOST_PREEMPTIONS = 64


class Preemption(NamedTuple):
    inference: int
    job: int
    after_us: int


@dataclass(frozen=True)
class Options:
    cap_bytes: int
    checkpoint_jobs: int = 0
    preemptions: Sequence[Preemption] = ()

    @classmethod
    def of(cls, params: Replaying) -> "Options":
        return cls(params.cap_mib << 20)


class Place(ABC):
    def __init__(self, context: RunContext, board: BootedBoard, name: PlaceName) -> None:
        self.name = name
        self._context, self._board = context, board

    @abstractmethod
    def run(self, recording: Path, inputs: bytes, options: Options) -> Report:
        """A refusal or a failure is in the report."""

    def _local(self, name: str, content: bytes) -> Path:
        path = self._context.scratch / f"gpurip-{name}"
        path.write_bytes(content)
        return path


class UnderLinux(Place):
    """The `gpurip` command, which replays by itself or calls the secure world."""

    _sent: Path | None = None

    def check(self, recording: Path, options: Options) -> Report:
        return self._command("check", recording, options, [])

    def run(self, recording: Path, inputs: bytes, options: Options) -> Report:
        self._board.put(self._local("inputs", inputs), f"{self.name}.in")
        report = self._command("run", recording, options, [f"{self.name}.in", "outputs"])
        if report.status == 0:
            report.outputs = self._board.get("outputs").read_bytes()
        self._board.execute(f"rm -f {self.name}.in outputs")
        return report

    @cached_property
    def _trust(self) -> list[str]:
        return (
            ["--secure"] if self.name == "secure" else ["--key", self._context.signing_key().hex()]
        )

    def _command(self, verb: str, recording: Path, options: Options, files: list[str]) -> Report:
        if recording != self._sent:
            self._board.put(recording, f"{self.name}.rec")
            self._sent = recording
        words = ["gpurip", verb, *self._trust, f"--cap={options.cap_bytes}"]
        words += [f"--checkpoint={options.checkpoint_jobs}", f"--pause={_PAUSE_US}"]
        words += [f"--preempt={':'.join(map(str, each))}" for each in options.preemptions]
        done = self._board.execute(shlex.join([*words, f"{self.name}.rec", *files]), check=False)
        if done.status == 127:
            raise CheckFailedError("This image has no replayer. Use lab-gpurip or gpu.")
        return Report.read(recording.name, done.status, done.stdout)


class OnBareMetal(Place):
    """Each run restarts the board."""

    def run(self, recording: Path, inputs: bytes, options: Options) -> Report:
        program = self._board.get(BARE_METAL_PROGRAM).read_bytes()
        keyed = program.replace(_KEY_PLACEHOLDER, self._context.signing_key(), 1)
        files = {
            _PROGRAM_AT: self._local("program", keyed),
            _BUNDLE_AT: self._local("bundle", bundle(recording.read_bytes(), inputs, options)),
        }
        done = self._board.run_bare_metal(BareMetalProgram(files, entry=_PROGRAM_AT))
        report = Report.read(recording.name, done.status, done.stdout)
        report.outputs = bytes.fromhex("".join(line["hex"] for line in report.lines["output"]))
        return report


def bundle(recording: bytes, inputs: bytes, options: Options) -> bytes:
    sizes = (len(recording), len(inputs), options.cap_bytes)
    counts = (options.checkpoint_jobs, _PAUSE_US, len(options.preemptions))
    preemptions = b"".join(_PREEMPTION.pack(*each) for each in options.preemptions)
    padded = preemptions.ljust(_MOST_PREEMPTIONS * _PREEMPTION.size, b"\0")
    return _BUNDLE.pack(b"GPURIPB1", *sizes, *counts) + padded + recording + inputs


def place_named(context: RunContext, board: BootedBoard, name: PlaceName) -> Place:
    return (OnBareMetal if name == "baremetal" else UnderLinux)(context, board, name)
