# SPDX-License-Identifier: Apache-2.0
"""Brings a board to a state, and says whose fault it is when that fails."""

import enum
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from subprocess import CalledProcessError
from typing import Any
from urllib.parse import urlsplit

from labgrid import Target
from labgrid.binding import BindingState
from labgrid.strategy import StrategyError
from pexpect import TIMEOUT

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.console import ConsoleAlarmError
from boardyard_lab.driving.console_text import last_lines
from boardyard_lab.driving.drivers import console_driver, power_driver
from boardyard_lab.driving.overdue import ending_at
from boardyard_lab.driving.power import PowerSwitch
from boardyard_lab.errors import ImageError, LabError, in_words
from boardyard_lab.inventory import BoardDescription


class State(enum.Enum):
    UNKNOWN = enum.auto()
    OFF = enum.auto()
    ON = enum.auto()
    """Just switched on, with the console open."""
    BOOTLOADER = enum.auto()
    SHELL = enum.auto()


class BoardStrategy(ABC):
    """After a step has failed it only powers off, and refuses the rest with the first cause."""

    def __init__(self, target: Target, description: BoardDescription) -> None:
        self.target = target
        self.description = description
        self.status = State.UNKNOWN
        self.power = power_driver(target)
        self.switch = PowerSwitch(self.power, rests=description.is_physical)
        self.serial = console_driver(target)
        self.console = self.serial
        """What to read and write through."""
        self.bootloader_blame: type[LabError] = LabError
        """Whose fault it is if the boot loader fails, which depends on who put it there."""
        self._broken: BaseException | None = None

    @property
    @abstractmethod
    def has_bootloader(self) -> bool:
        """Whether State.BOOTLOADER can be reached."""

    @property
    @abstractmethod
    def bootloader(self) -> Any:
        """labgrid's U-Boot driver, in State.BOOTLOADER."""

    @property
    @abstractmethod
    def shell(self) -> Any:
        """A driver with labgrid's CommandProtocol, in State.SHELL."""

    @property
    def daemon(self) -> DaemonLink:
        """Of a virtual board. It is where the power switch is."""
        return DaemonLink(urlsplit(self.power.port.host).netloc, self.description.name)

    def transition(self, state: State, deadline: Deadline | None = None) -> None:
        name, timeouts = self.target.name, self.description.timeouts
        deadline = deadline or Deadline(timeouts.boot_s)
        if state is State.OFF:
            self.status = State.UNKNOWN
            self._power_off()
        elif state is self.status:
            return
        elif state is State.ON:
            with self.step(LabError, f"{name} was not switched on", deadline):
                self._power_on()
        elif state is State.BOOTLOADER:
            deadline = deadline.at_most(timeouts.bootloader_s)
            failure = f"{name} did not reach U-Boot's prompt"
            if self.bootloader_blame is not LabError:
                failure = f"The image's firmware did not bring {name} to U-Boot's prompt"
            with self.step(self.bootloader_blame, failure, deadline):
                self._enter_bootloader(deadline)
        elif state is State.SHELL:
            self._approach_shell(deadline)
            with self.step(ImageError, f"The image did not boot on {name}", deadline):
                self._enter_shell(deadline)
        self.status = state

    def run(self, command: str, deadline: Deadline) -> tuple[str, int]:
        """A shell command's output and status. Call it within a step."""
        lines, _, status = self.shell.run(
            command, timeout=deadline.remaining_s + 1, decodeerrors="replace"
        )
        return "\n".join(lines), status

    def attend(self, keys: bytes, seconds: float) -> None:
        """Pass a person's keys to the console, and read from it for up to `seconds`."""
        try:
            if self.serial.state is not BindingState.active:
                self.target.activate(self.serial)
            if keys:
                self.serial.write(keys)
            with suppress(TIMEOUT):
                self.serial.read(timeout=seconds)
        except OSError as error:
            raise LabError(f"The lab lost hold of {self.target.name}: {error}.") from error

    def forget_failure(self) -> None:
        self._broken = None

    @contextmanager
    def step(self, blame: type[LabError], failure: str, deadline: Deadline) -> Iterator[None]:
        """Work at the board. What goes wrong there is raised as `blame`, with the last lines."""
        if self._broken:
            cause = str(self._broken) or type(self._broken).__name__
            raise LabError(
                f"An earlier step on {self.target.name} failed: {cause}"
            ) from self._broken
        try:
            with self._watching(deadline), ending_at(deadline):
                yield
        except BaseException as error:
            self.status, self._broken = State.UNKNOWN, error
            if not isinstance(error, Exception):
                raise
            self._broken = self._explain(error, blame, failure, deadline)
            raise self._broken from error

    def _power_on(self) -> None:
        self.transition(State.OFF)
        self.target.activate(self.console)
        self.switch.on()

    @abstractmethod
    def _power_off(self) -> None: ...

    @abstractmethod
    def _enter_bootloader(self, deadline: Deadline) -> None: ...

    @abstractmethod
    def _approach_shell(self, deadline: Deadline) -> None:
        """The part of a boot that cannot be the image's fault."""

    @abstractmethod
    def _enter_shell(self, deadline: Deadline) -> None: ...

    @abstractmethod
    def _watching(self, deadline: Deadline) -> AbstractContextManager[None]:
        """Keeps an eye on the console for one step."""

    @abstractmethod
    def _last_lines(self) -> str: ...

    def _explain(
        self, error: BaseException, blame: type[LabError], failure: str, deadline: Deadline
    ) -> LabError:
        while isinstance(error, StrategyError) and error.__cause__:
            error = error.__cause__
        match error:
            case LabError():
                blame, message = type(error), str(error)
            case ConsoleAlarmError():
                message = f"{failure}: {error}."
            case TimeoutError():
                message = f"{failure} within {deadline.seconds:g} s."
            case TIMEOUT():
                message = f"{failure}: the console stopped answering."
            case CalledProcessError():
                said = last_lines(error.stderr or error.output or b"", 5)
                blame = LabError
                message = f"{failure}: a program ended with status {error.returncode}.\n{said}"
            case FileNotFoundError():
                blame, message = (
                    LabError,
                    f"{failure}: the lab host has no {error.filename or error}.",
                )
            case OSError():
                blame, message = LabError, f"The lab lost hold of {self.target.name}: {error}."
            case _:
                blame, message = LabError, f"{failure}: {in_words(error)}."
        if lines := self._last_lines():
            message += f"\nThe last lines on the console:\n{lines}"
        return blame(message)
