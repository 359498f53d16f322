# SPDX-License-Identifier: Apache-2.0
"""An image's boot firmware, which only a virtual board's daemon can write."""

from pathlib import Path

from boardyard_lab.builds import file_sha256
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import FirmwareError, LabError
from boardyard_lab.inventory import BoardDescription


def check_takes_firmware(board: BoardDescription) -> None:
    if not board.virtual:
        raise FirmwareError(
            f"The image has a firmware part, which {board.flashing.method} cannot write to "
            f"{board.name}: it writes only the disk. Use a virtual board, or an image without "
            "that part."
        )


class FirmwareProgrammer:
    def __init__(self, strategy: BoardStrategy) -> None:
        self._strategy = strategy
        self._daemon = strategy.daemon
        self._board = strategy.description.name

    def program(self, firmware: Path | None) -> bool:
        """Leave the board with this firmware, or with the default. Returns whether it changed."""
        wanted = file_sha256(firmware) if firmware else None
        if self._read_back() == wanted:
            return False
        self._strategy.transition(State.OFF)
        if firmware:
            self._daemon.ask("PUT", "firmware", firmware.read_bytes())
        else:
            self._daemon.ask("DELETE", "firmware")
        if self._read_back() != wanted:
            raise LabError(f"{self._board} does not hold the firmware that was just written.")
        return True

    def board_switched_itself_off(self) -> bool:
        return self._daemon.ask("GET", "power/cause") == b"guest"

    def _read_back(self) -> object:
        return self._daemon.ask_json("GET", "firmware")["sha256"]
