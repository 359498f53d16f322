# SPDX-License-Identifier: Apache-2.0
"""Tries each step of using a board in turn, and says what to mend at the first that fails."""

import time
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager, ExitStack, closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.board import Board, open_boards
from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.strategy import State
from boardyard_lab.driving.target import build_strategy
from boardyard_lab.errors import LabError
from boardyard_lab.host.board import open_host_board
from boardyard_lab.host.facts import cpu_model
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.labgrid_files.environment import load_target
from boardyard_lab.meters.settings import SensorSettings
from boardyard_lab.places import Coordinator
from boardyard_lab.sites import site_of
from boardyard_schemas.health import CheckFinding
from boardyard_schemas.problems import BadInputError

_SWITCH_SETTLES_S = 10
_READABLE_TEXT = r"[A-Za-z]{3}[ -~]{5}"

_FIXES = {
    "coordinator": "Start it ('boardyard up' starts the lab's own), or correct 'coordinator'.",
    "place": "Check the board's 'place', its matches ('labgrid-client show') and its exporter.",
    "lock": "Try again when 'labgrid-client who' and 'labgrid-client reservations' show it free.",
    "power": "Check the switch's address, model and index in the exporter or environment file.",
    "console": "Check the cable, the port's speed, and that the switch feeds this board.",
    "boot loader": "Check 'bootloader' against what the console shows, or 'states' for a strategy.",
    "flash": "Check 'flashing', and 'timeouts.flash_s' for a slow disk.",
    "boot": "Check 'console', 'login' and the boot command. To write the disk, add --flash.",
    "runner": "Check 'address', and that the lab host can reach the board's 'runner_port'.",
    "meter": "Check 'meter', and that nothing else is reading the instrument.",
    "clean-up": "Switch the board off by hand.",
}


class _SkippedError(Exception):
    pass


def _wrong(step: str, error: Exception) -> CheckFinding:
    return CheckFinding(step=step, verdict="wrong", text=str(error), fix=_FIXES.get(step, ""))


def check_description(board: BoardDescription) -> CheckFinding:
    """Touches neither the network nor hardware, but runs an environment file's imports."""
    if board.is_host:
        text = f"the lab host's own {cpu_model()}; its numbers are {board.origin}"
        return CheckFinding(step="description", verdict="ok", text=text)
    where = "a virtual board" if board.virtual else f"the place {board.place}"
    if board.environment:
        try:
            load_target(board)
        except BadInputError as error:
            return _wrong("description", error)
        where = f"the target {board.target} of {board.environment}"
    text = f"{where}; flashed by {board.flashing.method}; its numbers are {board.origin}"
    return CheckFinding(step="description", verdict="ok", text=text)


@dataclass
class Checkup:
    description: BoardDescription
    coordinator: str
    holder: str
    state_dir: Path
    disk: BootDisk | None = None
    """The image that the board holds, or with `flash` is to hold."""
    flash: bool = False
    watch: Callable[[Board], AbstractContextManager[object]] = nullcontext
    """Entered before the console is first used."""

    def run(self) -> Generator[CheckFinding]:
        """Closing it leaves the board off and unlocked, unless someone else holds it."""
        yield (described := check_description(self.description))
        if described.verdict == "wrong":
            return
        self._site = site_of(self.description, self.coordinator)
        with ExitStack() as self._held:
            self._places = self._held.enter_context(closing(Coordinator(self._site.coordinator)))
            for step, attempt in self._steps().items():
                try:
                    yield CheckFinding(step=step, verdict="ok", text=attempt())
                except _SkippedError as reason:
                    yield CheckFinding(step=step, verdict="skip", text=str(reason))
                except LabError as error:
                    yield _wrong(step, error)
                    break
            try:
                self._held.close()
            except LabError as error:
                yield _wrong("clean-up", error)

    def _steps(self) -> dict[str, Callable[[], str]]:
        finding = {"coordinator": self._coordinator, "place": self._place}
        if self.description.is_host:
            return {**finding, "commands": self._host_commands}
        return {
            **finding,
            "resources": self._resources,
            "lock": self._lock,
            "power": self._power,
            "console": self._console,
            "boot loader": self._bootloader,
            "flash": self._flash,
            "boot": self._boot,
            "runner": self._runner,
            "meter": self._meter,
        }

    def _coordinator(self) -> str:
        self._places.status()
        return self._site.coordinator

    def _place(self) -> str:
        if fault := self._site.fault(self._places.status()):
            raise LabError(fault)
        return self._site.place

    def _host_commands(self) -> str:
        opening = open_host_board(
            self.description,
            coordinator=self.coordinator,
            holder=self.holder,
            state_dir=self.state_dir,
        )
        with opening as board, board.start() as runner:
            runner.output("true", Deadline(self.description.timeouts.boot_s))
        return f"they run in {board.working_folder}"

    def _resources(self) -> str:
        strategy = build_strategy(self.description, self._places, self._site.place)
        board = Board(strategy, self._site, self.state_dir)
        parts = (strategy.power, strategy.serial, board.flasher, board.meter)
        host, port = board.runner_address
        return f"{', '.join(type(part).__name__ for part in parts if part)}; {host}:{port}"

    def _lock(self) -> str:
        [self._board] = self._held.enter_context(
            open_boards(
                [self.description],
                coordinator=self.coordinator,
                holder=self.holder,
                state_dir=self.state_dir,
            )
        )
        return f"as {self.holder}"

    def _power(self) -> str:
        if self.flash and self.disk:
            # The steps from here on must not be judged on firmware that another image left.
            self._board.prepare_for(self.disk)
        switch = self._board.strategy.switch
        for wanted, word in ((False, "off"), (True, "on"), (False, "off")):
            (switch.on if wanted else switch.off)()
            patience = Deadline(_SWITCH_SETTLES_S)
            while (state := switch.is_on()) not in (wanted, None):
                if patience.expired:
                    raise LabError(f"The switch was told to go {word}, and says that it has not.")
                time.sleep(0.2)
        return "off, on and off" + (
            ", though the switch cannot confirm it" if state is None else ""
        )

    def _console(self) -> str:
        self._held.enter_context(self.watch(self._board))
        strategy, deadline = self._board.strategy, Deadline(self.description.timeouts.bootloader_s)
        strategy.transition(State.ON, deadline)
        with strategy.step(LabError, "No readable text came after power-on", deadline):
            strategy.console.expect(_READABLE_TEXT, timeout=deadline.remaining_s + 5)
        strategy.transition(State.OFF)
        return "it prints readable text"

    def _bootloader(self) -> str:
        if not self._board.strategy.has_bootloader:
            raise _SkippedError("The board is not stopped in U-Boot.")
        self._board.strategy.transition(State.BOOTLOADER)
        return "U-Boot answers at its prompt"

    def _flash(self) -> str:
        if not (self.flash and self.disk):
            raise _SkippedError("It would overwrite the disk. Ask with --image NAME --flash.")
        return str(self._board.flash(self.disk, Deadline(self.description.timeouts.flash_s)))

    def _boot(self) -> str:
        if self.description.flashing.method == "strategy" and not self.flash:
            raise _SkippedError("The strategy might write the disk on its way. Add --flash.")
        self._board.start_system(self.disk, Deadline(self.description.timeouts.boot_s))
        return "the image came up" if self.disk else "what the disk holds gives a shell"

    def _runner(self) -> str:
        self._runner_answers = False
        if self.disk is None:
            raise _SkippedError("It rides with an image. Name the board's with --image NAME.")
        if self._board.strategy.status is not State.SHELL:
            raise _SkippedError("The board has not booted.")
        deadline = Deadline(self.description.timeouts.boot_s)
        with self._board.start_runner(self.disk, deadline) as runner:
            clock = runner.read_clock()
        self._runner_answers = True
        return f"it answers, with its clock known to {clock.uncertainty_ns / 1e6:.2f} ms"

    def _meter(self) -> str:
        if (meter := self._board.meter) is None:
            raise _SkippedError("The board has none.")
        if isinstance(self.description.meter, SensorSettings) and not self._runner_answers:
            raise _SkippedError("On-board sensors are read through the runner.")
        header = meter.describe().header
        with closing(meter.blocks()) as blocks:
            next(blocks)
        return f"{header.origin} samples from {header.source}"
