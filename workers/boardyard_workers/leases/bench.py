# SPDX-License-Identifier: Apache-2.0
"""A lease's boards: locked when first needed, and off and unlocked when it is done with them."""

import logging
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import cached_property, partial
from typing import BinaryIO

from boardyard_lab.board import Board, open_boards
from boardyard_lab.errors import LabError
from boardyard_lab.host.board import HostBoard, open_host_board
from boardyard_lab.inventory import BoardDescription, load_inventory
from boardyard_schemas.dispatch import Grant, holder_of
from boardyard_workers.settings import HostSettings
from boardyard_workers.spool import Spool

MAX_CONSOLE_BYTES = 256 << 20

logger = logging.getLogger(__name__)


@contextmanager
def open_any(
    descriptions: Sequence[BoardDescription], settings: HostSettings, holder: str
) -> Iterator[list[Board | HostBoard]]:
    """`open_boards`, for a lease that may hold the lab host's own CPU."""
    coordinator, state_dir = settings.coordinator, settings.state_dir
    others = [each for each in descriptions if not each.is_host]
    with (
        open_boards(others, coordinator=coordinator, holder=holder, state_dir=state_dir) as boards,
        ExitStack() as stack,
    ):
        own = (
            open_host_board(each, coordinator=coordinator, holder=holder, state_dir=state_dir)
            for each in descriptions
            if each.is_host
        )
        yield [*boards, *map(stack.enter_context, own)]


class Bench:
    def __init__(self, settings: HostSettings, grant: Grant, spool: Spool) -> None:
        self.holder = holder_of(grant.lease_id)
        self._settings = settings
        self._consoles = grant.consoles
        self._spool = spool
        self._held = ExitStack()
        self._boards: dict[str, Board | HostBoard] = {}
        self._listeners: dict[str, Callable[[bytes], None]] = {}

    @cached_property
    def descriptions(self) -> dict[str, BoardDescription]:
        known = {board.name: board for board in load_inventory(self._settings.inventory).boards}
        if missing := [name for name in self._consoles if name not in known]:
            raise LabError(f"{missing[0]} is not in {self._settings.inventory}.")
        return {name: known[name] for name in self._consoles}

    def open(self) -> dict[str, Board | HostBoard]:
        """From here on, all that the boards print goes into their console streams."""
        if self._consoles and not self._boards:
            descriptions = list(self.descriptions.values())
            self._spool.driving.touch()
            boards = self._held.enter_context(open_any(descriptions, self._settings, self.holder))
            self._boards = {board.description.name: board for board in boards}
            for board in boards:
                if isinstance(board, Board):
                    self._held.enter_context(self.recording_console(board))
        return self._boards

    @contextmanager
    def recording_console(self, board: Board) -> Iterator[None]:
        name = board.description.name
        with (
            self._spool.stream_path(self._consoles[name]).open("wb", buffering=0) as stream,
            board.watch_console(partial(self._record, name, stream)),
        ):
            yield

    @contextmanager
    def overhearing(self, board: str, on_bytes: Callable[[bytes], None]) -> Iterator[None]:
        self._listeners[board] = on_bytes
        try:
            yield
        finally:
            del self._listeners[board]

    def close(self) -> None:
        """If this fails, the spool's mark stays, and the agent makes sure of the clean-up."""
        was_open, self._boards = bool(self._boards), {}
        try:
            self._held.close()
        except LabError as error:
            logger.warning("%s: clean-up failed: %s", self.holder, error)
        else:
            if was_open:
                self._spool.driving.unlink()

    def _record(self, board: str, stream: BinaryIO, data: bytes) -> None:
        if stream.tell() < MAX_CONSOLE_BYTES:
            with suppress(OSError):  # a full disk must not pass for a console that has gone dead
                stream.write(data)
                if stream.tell() >= MAX_CONSOLE_BYTES:
                    most = f"{MAX_CONSOLE_BYTES >> 20} MiB, the most shown"
                    stream.write(f"\r\nThis lease has printed {most}.".encode())
        if listener := self._listeners.get(board):
            listener(data)
