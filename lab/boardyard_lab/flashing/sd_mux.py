# SPDX-License-Identifier: Apache-2.0
"""Flashing through an SD multiplexer, which lends the board's card to a host."""

import shlex
import subprocess
import time
from pathlib import Path

from labgrid.driver import USBSDMuxDriver, USBSDWireDriver, USBStorageDriver

from boardyard_lab.builds import file_sha256
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.drivers import find_or_add
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import LabError
from boardyard_lab.flashing.protocol import MIB, FlashResult, too_large

_CARD_APPEARS_S = 10


class SdMuxFlasher:
    def __init__(self, strategy: BoardStrategy) -> None:
        self._strategy = strategy
        self._board = strategy.description.name
        lacking = "USBSDMuxDevice or USBSDWireDevice. Export one, or flash it another way"
        self._mux = find_or_add(strategy.target, [USBSDMuxDriver, USBSDWireDriver], lacking)
        self._card = find_or_add(strategy.target, [USBStorageDriver], lacking)

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        self._strategy.transition(State.OFF)
        with self._strategy.step(LabError, f"{self._board} was not flashed", deadline):
            self._strategy.target.activate(self._mux)
            self._strategy.target.activate(self._card)
            self._mux.set_mode("host")
            try:
                return self._write_unless_held(image, deadline, progress)
            finally:
                self._mux.set_mode("dut")

    def _write_unless_held(self, image: Path, deadline: Deadline, show: Progress) -> FlashResult:
        size, digest = image.stat().st_size, file_sha256(image)
        if size > (capacity := self._capacity(deadline.at_most(_CARD_APPEARS_S))):
            raise too_large(size, self._board, capacity)
        show("Checking the card")
        if self._read_back(size) == digest:
            return FlashResult(0, skipped=True)
        show(f"Writing {size // MIB} MiB to the card")
        self._card.write_image(str(image))
        show("Reading the card back")
        if self._read_back(size) != digest:
            raise LabError(
                f"The card of {self._board} does not hold what was just written. It may be failing."
            )
        return FlashResult(size, skipped=False)

    def _capacity(self, deadline: Deadline) -> int:
        while not (size := int(self._card.get_size())):
            if deadline.expired:
                raise LabError(f"The SD mux of {self._board} shows no card. Put one in.")
            time.sleep(0.2)
        return size

    def _read_back(self, size: int) -> str:
        """Where the card is, and past that host's cache. Images are whole MiB."""
        storage = self._card.storage
        read = f"dd if={shlex.quote(storage.path)} iflag=direct bs={MIB} count={size // MIB}"
        command = storage.wrap_command(["bash", "-o", "pipefail", "-c", f"{read} | sha256sum"])
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True)
        return done.stdout.decode()[:64]
