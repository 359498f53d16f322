# SPDX-License-Identifier: Apache-2.0
"""Carries out a person's commands, and between them passes their keystrokes to the console."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from boardyard_lab.board import Board
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.meters.coarse import CoarseMeter
from boardyard_lab.meters.settings import SensorSettings
from boardyard_schemas.client import RefusedError
from boardyard_schemas.dispatch import Command, Heartbeat, ReservationTask
from boardyard_schemas.images import ImageContent
from boardyard_workers.attempts.capture import Capture
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.leases.tenancy import Tenancy
from boardyard_workers.pipes import Pipe

_LISTEN_S = 0.02
_POWER_READING_S = 5
_STEPS_SHOWN = 10
_TITLES = {"on": "Power on", "off": "Power off", "cycle": "Power cycle"}


class Desk:
    deadline = None  # the backend keeps the time

    def __init__(self, tenancy: Tenancy, task: ReservationTask) -> None:
        self._tenancy = tenancy
        self._task = task
        self._journal = Journal(Path(os.devnull), tenancy.lease.beat_soon)
        self._keys = Pipe(tenancy.spool.keys)
        self._commands_done = 0
        self._powered: bool | None = None
        self._power_reading = Deadline(0)

    def heartbeat(self) -> Heartbeat:
        # Read first, so that a command is never called done before its step says how it went.
        done = self._commands_done
        steps = self._journal.steps[-_STEPS_SHOWN:]
        return Heartbeat(steps=steps, commands_done=done, powered=self._powered)

    def serve(self) -> None:
        """Until the lease is stopped."""
        lease = self._tenancy.lease
        with lease.doing(self), ExitStack() as metering:
            [board] = self._tenancy.bench.open().values()
            assert isinstance(board, Board), "nobody can reserve the lab host's own CPU"
            with lease.interruptible():
                self._start_meter(metering, board)
                while True:
                    if self._power_reading.expired:
                        self._note_power(board)
                    if (command := lease.command) and command.number > self._commands_done:
                        self._obey(board, command)
                    board.attend_console(self._keys.read(0), _LISTEN_S)

    def _obey(self, board: Board, command: Command) -> None:
        if image := command.image:
            with self._step(f"Flash and boot {image.name}") as show:
                self._flash(board, image, show)
        else:
            with self._step(_TITLES[command.action]):
                self._switch(board, command)
        self._note_power(board)
        self._commands_done = command.number
        self._tenancy.lease.beat_soon()

    @contextmanager
    def _step(self, name: str) -> Iterator[Callable[[str], None]]:
        """A failure is shown, and leaves the board as it is for the person to look at."""
        with suppress(LabError, RefusedError), self._journal.step(name) as show:
            try:
                yield show
            except (LabError, RefusedError) as error:
                show(str(error))
                raise

    def _switch(self, board: Board, command: Command) -> None:
        if command.action == "on" and board.strategy.switch.is_on():
            return
        board.start_over()
        if command.action != "off":
            board.power_on()

    def _flash(self, board: Board, image: ImageContent, show: Callable[[str], None]) -> None:
        timeouts = board.description.timeouts
        disk = self._tenancy.blobs.disk(image, board.description)
        board.start_over()
        flashed = board.flash(disk, Deadline(timeouts.flash_s), show)
        show("Booting")
        board.start_system(disk, Deadline(timeouts.boot_s))
        show(str(flashed))

    def _note_power(self, board: Board) -> None:
        """The person may shut the board down from its own shell."""
        before, self._power_reading = self._powered, Deadline(_POWER_READING_S)
        try:
            self._powered = board.strategy.switch.is_on()
        except LabError:
            self._powered = None
        if self._powered != before:
            self._tenancy.lease.beat_soon()

    def _start_meter(self, metering: ExitStack, board: Board) -> None:
        """On-board sensors are read through a runner, which a person's board need not have."""
        stream, on_board = (
            self._task.trace_stream,
            isinstance(board.description.meter, SensorSettings),
        )
        if board.meter and stream and not on_board:
            path = self._tenancy.spool.stream_path(stream)
            capture = Capture(CoarseMeter(board.meter), path, self._journal, lambda: None)
            with self._step("Start the meter"):
                metering.enter_context(capture)
