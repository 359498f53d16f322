# SPDX-License-Identifier: Apache-2.0
"""Flashing a virtual board whose daemon reaches the disk as an SD mux reaches a card."""

from pathlib import Path

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import LabError
from boardyard_lab.flashing.protocol import MIB, FlashResult, too_large
from boardyard_lab.media import MAX_PIECE_BYTES, SYSTEM_DISK, Disk


class VirtualMuxFlasher:
    """Writes only the pieces that the disk does not hold."""

    def __init__(self, strategy: BoardStrategy) -> None:
        self._strategy = strategy
        self._board = strategy.description.name
        self._disk = Disk(strategy.daemon, SYSTEM_DISK)

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        self._strategy.transition(State.OFF)
        size, written = image.stat().st_size, 0
        failure = f"{self._board} was not flashed"
        with self._strategy.step(LabError, failure, deadline), image.open("rb") as file:
            if size > self._disk.size:
                raise too_large(size, self._board, self._disk.size)
            for offset in range(0, size, MAX_PIECE_BYTES):
                doing = "Writing" if written else "Checking"
                progress(f"{doing} the disk: {offset // MIB} of {size // MIB} MiB")
                written += self._write_unless_held(offset, file.read(MAX_PIECE_BYTES))
        return FlashResult(written, skipped=written == 0)

    def _write_unless_held(self, offset: int, piece: bytes) -> int:
        if self._disk.read(offset, len(piece)) == piece:
            return 0
        self._disk.write(offset, piece)
        if self._disk.read(offset, len(piece)) != piece:
            raise LabError(
                f"The disk of {self._board} does not hold what was just written at "
                f"{offset // MIB} MiB."
            )
        return len(piece)
