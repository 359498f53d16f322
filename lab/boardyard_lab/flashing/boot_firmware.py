# SPDX-License-Identifier: Apache-2.0
"""An image's boot firmware, which only a virtual board's daemon can write."""

import json
from contextlib import closing
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlsplit

from boardyard_lab.builds import file_sha256
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import FirmwareError, LabError
from boardyard_lab.inventory import BoardDescription

_ANSWER_LIMIT_S = 30


def check_takes_firmware(board: BoardDescription) -> None:
    if not board.virtual:
        raise FirmwareError(
            f"The image has a firmware part, which {board.flashing.method} cannot write to "
            f"{board.name}: it writes only the disk. Use a virtual board, or an image without "
            "that part."
        )


class FirmwareProgrammer:
    """Reaches the daemon where the board's power switch is."""

    def __init__(self, strategy: BoardStrategy) -> None:
        self._strategy = strategy
        self._board = strategy.description.name

    def program(self, firmware: Path | None) -> bool:
        """Leave the board with this firmware, or with the default. Returns whether it changed."""
        wanted = file_sha256(firmware) if firmware else None
        if self._read_back() == wanted:
            return False
        self._strategy.transition(State.OFF)
        if firmware:
            self._ask("PUT", "firmware", firmware.read_bytes())
        else:
            self._ask("DELETE", "firmware")
        if self._read_back() != wanted:
            raise LabError(f"{self._board} does not hold the firmware that was just written.")
        return True

    def board_switched_itself_off(self) -> bool:
        return self._ask("GET", "power/cause") == b"guest"

    def _read_back(self) -> object:
        return json.loads(self._ask("GET", "firmware"))["sha256"]

    def _ask(self, method: str, path: str, body: bytes | None = None) -> bytes:
        daemon = urlsplit(self._strategy.power.port.host).netloc
        try:
            with closing(HTTPConnection(daemon, timeout=_ANSWER_LIMIT_S)) as connection:
                connection.request(method, f"/boards/{self._board}/{path}", body)
                response = connection.getresponse()
                answer = response.read()
        except (OSError, HTTPException) as error:
            raise LabError(
                f"The power switch of {self._board} does not answer ({error}). "
                "Check that the virtual-board daemon is running and can be reached."
            ) from error
        if response.status != HTTPStatus.OK:
            said = answer.decode(errors="replace")[:600]
            raise LabError(f"The firmware of {self._board} is out of reach: {said}")
        return answer
