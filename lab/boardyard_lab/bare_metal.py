# SPDX-License-Identifier: Apache-2.0
"""A program with no operating system, which U-Boot fetches and starts."""

import re
import struct
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.strategy import BoardStrategy
from boardyard_lab.errors import BadRequestError, LabError

MAX_OUTPUT_BYTES = 64 << 20
_LAST_LINE = re.compile(r"exit (\d{1,3})")
_UBOOT_CAUGHT_IT = re.compile(r'"[\w ]+" handler, esr \w+')
_UBOOT_STARTS_IT = r"Starting kernel \.\.\.\s*?\n\s*?\n"

# An arm64 kernel image that is all header: `ldr x4, [pc, #32]; br x4`, to go at any 2 MiB boundary.
# U-Boot's `go` would leave the MMU on and the network running, and in 2023.01 it hangs.
_STUB = struct.Struct("<IIQQQQ16x4s4x")
_JUMP = (0x5800_0104, 0xD61F_0080)
_STUB_ALIGNMENT = 2 << 20
_ANYWHERE_IN_RAM = 8


class ProgramError(LabError):
    """The program crashed or hung. That casts no doubt on the board."""


@dataclass(frozen=True)
class BareMetalProgram:
    """Entered as Linux would be. It reports on the console, and ends with `exit STATUS`."""

    files: Mapping[int, Path]
    """By the physical address at which each is loaded."""
    entry: int

    def __post_init__(self) -> None:
        places = self._places
        if not any(self.entry in place for place in places):
            raise BadRequestError(f"The entry, {self.entry:#x}, lies in none of the files.")
        for place, following in pairwise(places):
            if place.stop > following.start:
                raise BadRequestError(
                    f"The file at {place.start:#x} runs into the one at {following.start:#x}."
                )

    @property
    def stub_address(self) -> int:
        return -(-self._places[-1].stop // _STUB_ALIGNMENT) * _STUB_ALIGNMENT

    def contents(self) -> dict[int, bytes]:
        """All that goes into RAM, by address."""
        stub = _STUB.pack(*_JUMP, 0, _STUB.size, _ANYWHERE_IN_RAM, self.entry, b"ARM\x64")
        files = {address: path.read_bytes() for address, path in self.files.items()}
        return files | {self.stub_address: stub}

    @property
    def _places(self) -> list[range]:
        return [range(at, at + path.stat().st_size) for at, path in sorted(self.files.items())]


def start_and_listen(
    strategy: BoardStrategy, program: BareMetalProgram, deadline: Deadline
) -> tuple[str, int]:
    """From U-Boot's prompt to the program's last line. Returns its output and status."""
    failure = f"The bare-metal program on {strategy.description.name} did not finish"
    lines: list[str] = []
    size, console = 0, strategy.console
    with strategy.step(ProgramError, failure, deadline):
        console.sendline(f"booti {program.stub_address:x} - $fdtcontroladdr")
        console.expect(_UBOOT_STARTS_IT, timeout=deadline.remaining_s + 1)
        while size < MAX_OUTPUT_BYTES:
            raw = console.expect("\n", timeout=deadline.remaining_s + 1)[1]
            line = raw.decode(errors="replace").rstrip("\r")
            if last := _LAST_LINE.fullmatch(line):
                return "".join(lines), int(last[1])
            if caught := _UBOOT_CAUGHT_IT.search(line):
                raise ProgramError(f"{failure}: it crashed into U-Boot's {caught[0]}.")
            lines.append(f"{line}\n")
            size += len(raw) + 1
        raise ProgramError(f"{failure}: it printed more than {MAX_OUTPUT_BYTES >> 20} MiB.")
