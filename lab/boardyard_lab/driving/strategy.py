# SPDX-License-Identifier: Apache-2.0
"""Brings a board to a state, and says whose fault it is when that fails."""

import enum
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from labgrid import Target
from labgrid.protocol import LinuxBootProtocol, PowerProtocol
from labgrid.strategy import Strategy
from pexpect import TIMEOUT

from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.console import Alarms, ConsoleAlarmError, GuardedConsole
from boardyard_lab.driving.login import log_in
from boardyard_lab.driving.power import PowerSwitch
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.inventory import BoardDescription

BOOTLOADER_PROMPT = r"\n=> "
KERNEL_STARTS = r"Starting kernel|Booting /"

_MISSED_AUTOBOOT: Alarms = {KERNEL_STARTS.encode(): "it booted before it could be stopped"}
_RESTARTED: Alarms = {rb"\nU-Boot 2\d{3}\.\d\d": "the board restarted"}
_NO_KERNEL: Alarms = {
    BOOTLOADER_PROMPT.encode(): "U-Boot found nothing that it could start",
    **_RESTARTED,
}
_KERNEL_DIED: Alarms = {
    rb"Kernel panic - not syncing: (.*)\n": "the kernel panicked ({})",
    rb"reboot: (Power down|System halted|Restarting system)": "the kernel stopped ({})",
    rb"Dropping to a shell": "its initrd found no root file system",
    **_RESTARTED,
}


class State(enum.Enum):
    UNKNOWN = enum.auto()
    OFF = enum.auto()
    BOOTLOADER = enum.auto()
    SHELL = enum.auto()


class BoardStrategy(Strategy):  # type: ignore[misc]
    """After a step has failed it only powers off, and refuses the rest with the first cause."""

    bindings: Mapping[str, object] = {
        "power": PowerProtocol,
        "console": GuardedConsole,
        "bootloader": LinuxBootProtocol,
        "shell": "ShellDriver",
    }

    def __init__(self, target: Target, description: BoardDescription) -> None:
        super().__init__(target, None)
        self.status = State.UNKNOWN
        self.broken: BaseException | None = None
        self._description = description
        self._switch = PowerSwitch(self.power)

    def transition(self, state: State, deadline: Deadline | None = None) -> None:
        deadline = deadline or Deadline(self._description.timeouts.boot_s)
        if state is State.OFF:
            self._power_off()
        elif state is State.BOOTLOADER and self.status is not state:
            self._enter_bootloader(deadline)
        elif state is State.SHELL and self.status is not state:
            self.transition(State.BOOTLOADER, deadline)
            self._enter_shell(deadline)

    @contextmanager
    def step(self, blame: type[LabError], failure: str, deadline: Deadline) -> Iterator[None]:
        """Work at the console. What goes wrong there is raised as `blame`, with the last lines."""
        if self.broken:
            cause = str(self.broken) or type(self.broken).__name__
            raise LabError(
                f"An earlier step on {self.target.name} failed: {cause}"
            ) from self.broken
        self.console.guard(deadline, _KERNEL_DIED)
        try:
            yield
        except BaseException as error:
            self.status, self.broken = State.UNKNOWN, error
            if not isinstance(error, Exception):
                raise
            self.broken = self._explain(error, blame, failure, deadline)
            raise self.broken from error

    def _power_off(self) -> None:
        self.status = State.UNKNOWN
        self.target.deactivate(self.console)
        self._switch.off()
        self.status = State.OFF

    def _enter_bootloader(self, deadline: Deadline) -> None:
        deadline = deadline.at_most(self._description.timeouts.bootloader_s)
        with self.step(LabError, f"{self.target.name} did not reach U-Boot's prompt", deadline):
            self._power_off()
            self.target.activate(self.console)
            self._switch.on()
            self.console.guard(deadline, _MISSED_AUTOBOOT)
            while self.status is not State.BOOTLOADER:
                # labgrid gives U-Boot two seconds to answer, which a busy host can exceed.
                with suppress(TIMEOUT):
                    self.target.activate(self.bootloader)
                    self.status = State.BOOTLOADER

    def _enter_shell(self, deadline: Deadline) -> None:
        with self.step(ImageError, f"The image did not boot on {self.target.name}", deadline):
            self.console.guard(deadline, _NO_KERNEL)
            self.bootloader.boot()
            self.bootloader.await_boot()
            self.console.guard(deadline, _KERNEL_DIED)
            log_in(self.console, self._description.login)
            self.target.activate(self.shell)
            self.status = State.SHELL

    def _explain(
        self, error: Exception, blame: type[LabError], failure: str, deadline: Deadline
    ) -> LabError:
        match error:
            case LabError():
                blame, message = type(error), str(error)
            case ConsoleAlarmError():
                message = f"{failure}: {error}."
            case TimeoutError():
                message = f"{failure} within {deadline.seconds:g} s."
            case TIMEOUT():
                message = f"{failure}: the console stopped answering."
            case OSError():
                blame, message = LabError, f"The lab lost hold of {self.target.name}: {error}."
            case _:
                blame, message = LabError, f"{failure}: {type(error).__name__}: {error}."
        if lines := self.console.last_lines:
            message += f"\nThe last lines on the console:\n{lines}"
        return blame(message)
