# SPDX-License-Identifier: Apache-2.0
"""Our own way to a shell: stop U-Boot if there is one, boot the disk, and log in."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from labgrid import Target
from labgrid.driver import ShellDriver, UBootDriver
from pexpect import TIMEOUT

from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.console import Alarms, GuardedConsole
from boardyard_lab.driving.login import INVITATION, LOGIN_PROMPT, SHELL_PROMPT, log_in
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.inventory import BoardDescription
from boardyard_lab.media import NOTHING_TO_BOOT

# The console's guard keeps the real deadlines, so labgrid's own must never come first.
_NEVER_S = 1_000_000
_GUARDED = "boardyard-console"
_KERNEL_STARTS = r"Starting kernel|Booting /"

_MISSED_AUTOBOOT: Alarms = {_KERNEL_STARTS.encode(): "it booted before it could be stopped"}
_RESTARTED: Alarms = {rb"\nU-Boot 2\d{3}\.\d\d": "the board restarted"}
_KERNEL_DIED: Alarms = {
    rb"Kernel panic - not syncing: (.*)\n": "the kernel panicked ({})",
    rb"reboot: (Power down|System halted|Restarting system)": "the kernel stopped ({})",
    rb"Dropping to a shell": "its initrd found no root file system",
}
_NO_KERNEL: Alarms = {rf"{NOTHING_TO_BOOT}: (.*)\.\r".encode(): "{}"}


class StockStrategy(BoardStrategy):
    def __init__(self, target: Target, description: BoardDescription) -> None:
        super().__init__(target, description)
        target.set_binding_map({"serial": self.serial.name})
        self.console = GuardedConsole(target, _GUARDED, self.switch)
        self._uboot: Any = None
        if settings := description.bootloader:
            # The disk alone: on a virtual board, plain bootcmd would try TFTP next.
            usual = "run bootcmd_virtio0" if description.virtual else "run bootcmd"
            self._uboot = self._add(
                UBootDriver,
                prompt=rf"\n{re.escape(settings.prompt)}",  # crc32 prints "==> " in mid-line
                autoboot=re.escape(settings.autoboot),
                interrupt=settings.interrupt,
                bootstring=_KERNEL_STARTS,
                boot_command=settings.boot_command or usual,
                boot_timeout=_NEVER_S,
            )
        self._shell = self._add(
            ShellDriver,
            prompt=f".*?{SHELL_PROMPT}",  # after any amount of noise
            login_prompt=LOGIN_PROMPT,
            username=description.login.username,
        )

    @property
    def has_bootloader(self) -> bool:
        return self._uboot is not None

    @property
    def bootloader(self) -> Any:
        return self._uboot

    @property
    def shell(self) -> Any:
        return self._shell

    def _add(self, driver: type, **arguments: object) -> Any:
        self.target.set_binding_map({"console": _GUARDED})
        return driver(self.target, None, login_timeout=_NEVER_S, **arguments)

    def _power_off(self) -> None:
        self.target.deactivate(self.console)
        self.switch.off()

    def _enter_bootloader(self, deadline: Deadline) -> None:
        self._power_on()
        self.console.guard(deadline, _MISSED_AUTOBOOT)
        while True:
            # labgrid gives U-Boot two seconds to answer, which a busy host can exceed.
            with suppress(TIMEOUT):
                self.target.activate(self._uboot)
                return

    def _approach_shell(self, deadline: Deadline) -> None:
        self.transition(State.BOOTLOADER if self._uboot else State.ON, deadline)

    def _enter_shell(self, deadline: Deadline) -> None:
        if self._uboot:
            no_kernel = {self._uboot.prompt.encode(): "U-Boot found nothing that it could start"}
            self.console.guard(deadline, {**no_kernel, **_RESTARTED})
            self._uboot.boot()
            self._uboot.await_boot()
            self.console.guard(deadline, {**_KERNEL_DIED, **_RESTARTED})
        else:
            self.console.guard(deadline, {**_KERNEL_DIED, **_NO_KERNEL})
            # A key pressed too soon would stop any boot loader that is on the disk.
            self.console.expect([LOGIN_PROMPT, SHELL_PROMPT, INVITATION], timeout=_NEVER_S)
            self.console.sendline("")
        log_in(self.console, self.description.login)
        self.target.activate(self._shell)

    @contextmanager
    def _watching(self, deadline: Deadline) -> Iterator[None]:
        started = self.status in (State.BOOTLOADER, State.SHELL)
        self.console.guard(deadline, {**_KERNEL_DIED, **(_RESTARTED if started else {})})
        yield

    def _last_lines(self) -> str:
        return str(self.console.last_lines)
