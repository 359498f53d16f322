# SPDX-License-Identifier: Apache-2.0
"""Flashing through U-Boot: TFTP into RAM, write to the disk, read back and compare."""

import re
import zlib
from collections.abc import Mapping
from pathlib import Path

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import LabError
from boardyard_lab.flashing.chunks import SECTOR_BYTES, Chunk, Span, chunks_of
from boardyard_lab.flashing.protocol import MIB, FlashResult, too_large
from boardyard_lab.flashing.settings import UBootTftpFlashing
from boardyard_lab.flashing.tftp import Stage

_READ_OK = "blocks read: OK"


class UBootTftpFlasher:
    """Works a chunk at a time, and writes only the chunks that the disk does not hold."""

    def __init__(self, strategy: BoardStrategy, settings: UBootTftpFlashing, stage: Stage) -> None:
        self._strategy = strategy
        self._board = strategy.description.name
        self._settings = settings
        self._stage = stage
        self._chunk_bytes = settings.chunk_mib * MIB
        self._read_back_address = settings.load_address + self._chunk_bytes
        self._unpacks: bool | None = None

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        self._strategy.transition(State.BOOTLOADER, deadline)
        with self._strategy.step(LabError, f"{self._board} was not flashed", deadline):
            self._set_up(deadline)
            self._check_fit(image.stat().st_size, deadline)
            written = self._write_what_differs(image, deadline, progress)
        return FlashResult(written, skipped=written == 0)

    def load(self, contents: Mapping[int, bytes], deadline: Deadline) -> None:
        """Puts them in RAM, by their addresses, and leaves the board at U-Boot's prompt."""
        self._strategy.transition(State.BOOTLOADER, deadline)
        with self._strategy.step(LabError, f"{self._board} was not loaded", deadline):
            self._set_up(deadline)
            for address, content in contents.items():
                self._download(content, address, deadline)
                crc32 = f"==> {zlib.crc32(content):08x}"
                self._run(f"crc32 {address:x} {len(content):x}", crc32, deadline)

    def _set_up(self, deadline: Deadline) -> None:
        for command in (*self._settings.setup, self._network()):
            self._output(command, deadline)

    def _write_what_differs(self, image: Path, deadline: Deadline, progress: Progress) -> int:
        size, written = image.stat().st_size, 0
        for chunk in chunks_of(image, self._chunk_bytes):
            doing = "Writing" if written else "Checking"
            progress(f"{doing} the disk: {chunk.offset // MIB} of {-(-size // MIB)} MiB")
            # Another image differs from the start, and after one chunk has differed most do.
            # Their first bytes show it sooner.
            spans = (chunk.start, chunk) if written or not chunk.offset else (chunk,)
            if not all(self._holds(span, deadline) for span in spans):
                self._write(chunk, deadline)
                written += chunk.size
        return written

    def _check_fit(self, size: int, deadline: Deadline) -> None:
        select = f"{self._settings.interface} dev {self._settings.device}"
        answer = self._run(select, "is (now )?current device", deadline).string
        if sectors := re.search(rf"\((\d+) x {SECTOR_BYTES}\)", answer):
            if size > (capacity := int(sectors[1]) * SECTOR_BYTES):
                raise too_large(size, self._board, capacity)
            return
        # `mmc` gives only a rounded size, so try the first and the last sector that are needed.
        first, last = (
            self._transfer("read", self._read_back_address, offset, SECTOR_BYTES)
            for offset in (0, size - 1)
        )
        self._run(first, _READ_OK, deadline)
        if _READ_OK not in self._output(last, deadline):
            raise too_large(size, self._board, None)

    def _holds(self, span: Span, deadline: Deadline, *first: str) -> bool:
        """The `first` commands must succeed before the disk is read."""
        read = self._transfer("read", self._read_back_address, span.offset, span.size)
        command = " && ".join([*first, read, f"crc32 {self._read_back_address:x} {span.size:x}"])
        found = self._run(command, rf"{_READ_OK}.*==> ([0-9a-f]{{8}})", deadline)[1]
        return int(found, 16) == span.crc32

    def _write(self, chunk: Chunk, deadline: Deadline) -> None:
        address, spare = self._settings.load_address, self._read_back_address
        commands = [self._transfer("write", address, chunk.offset, chunk.size)]
        if len(chunk.packed) < chunk.size and self._can_unpack(deadline):
            self._download(chunk.packed, spare, deadline)
            commands.insert(0, f"unlz4 {spare:x} {address:x} {chunk.size:x}")
        else:
            self._download(chunk.content, address, deadline)
        if not self._holds(chunk, deadline, *commands):
            raise LabError(
                f"The disk of {self._board} does not hold what was just written at "
                f"{chunk.offset // MIB} MiB. It may be failing."
            )

    def _download(self, content: bytes, address: int, deadline: Deadline) -> None:
        with self._stage.offer(content) as name:
            self._run(f"tftpboot {address:x} {name}", f"transferred = {len(content)} ", deadline)

    def _can_unpack(self, deadline: Deadline) -> bool:
        if self._unpacks is None:
            self._unpacks = "Unknown command" not in self._output("unlz4", deadline)
        return self._unpacks

    def _network(self) -> str:
        own = self._strategy.description.own_address
        mine = f"setenv ipaddr {own.ip}; setenv netmask {own.netmask}; " if own else ""
        return f"{mine}setenv serverip {self._settings.server}"

    def _transfer(self, direction: str, address: int, offset: int, size: int) -> str:
        first, count = offset // SECTOR_BYTES, size // SECTOR_BYTES
        return f"{self._settings.interface} {direction} {address:x} {first:x} {count:x}"

    def _run(self, command: str, success: str, deadline: Deadline) -> re.Match[str]:
        if match := re.search(success, self._output(command, deadline), re.DOTALL):
            return match
        raise self._strategy.bootloader_blame(f"U-Boot on {self._board} failed to run: {command}")

    def _output(self, command: str, deadline: Deadline) -> str:
        # The step ends the wait at the deadline, so labgrid's timeout comes after it.
        lines, _, _ = self._strategy.bootloader.run(command, timeout=deadline.remaining_s + 1)
        return "\n".join(lines)
