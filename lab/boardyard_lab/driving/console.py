# SPDX-License-Identifier: Apache-2.0
"""The console that labgrid's U-Boot and shell drivers read through.

Those drivers know only what they are waiting for. Underneath them, this one ends any wait as soon
as it has become hopeless, and hides kernel messages that would break their parsing.
"""

import re
from collections.abc import Mapping
from contextlib import suppress

from labgrid import Target
from labgrid.driver import Driver
from labgrid.driver.consoleexpectmixin import ConsoleExpectMixin
from labgrid.protocol import ConsoleProtocol
from labgrid.util import PtxExpect
from pexpect import TIMEOUT

from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.console_text import KernelMessageFilter, last_lines
from boardyard_lab.driving.power import PowerSwitch
from boardyard_lab.errors import PowerLostError

_TAIL_BYTES = 8192
_READ_SLICE_S = 0.1
_SILENCE_BEFORE_POWER_CHECK_S = 1

Alarms = Mapping[bytes, str]
"""Patterns within a line, and what each means. A line starts with the newline before it."""


class ConsoleAlarmError(Exception):
    """The console showed that what was being waited for will not come."""


class GuardedConsole(ConsoleExpectMixin, Driver, ConsoleProtocol):  # type: ignore[misc]
    bindings: Mapping[str, object] = {"serial": ConsoleProtocol}
    txdelay = 0.0

    def __init__(self, target: Target, name: str, switch: PowerSwitch) -> None:
        super().__init__(target, name)
        self._switch = switch
        self._filter = KernelMessageFilter()
        self._tail = b""
        self.guard(Deadline(0), {})

    def guard(self, deadline: Deadline, alarms: Alarms) -> None:
        """Reads now raise TimeoutError, ConsoleAlarmError, or PowerLostError."""
        self._deadline = deadline
        self._alarms = alarms
        self._line = b""
        self._power_check = Deadline(_SILENCE_BEFORE_POWER_CHECK_S)

    @property
    def last_lines(self) -> str:
        return last_lines(self._tail)

    def on_activate(self) -> None:
        """Forget what was printed before. Activate it while the board is off."""
        with suppress(TIMEOUT):
            while not self._deadline.expired:
                self.serial.read(timeout=0.01)
        self._expect = PtxExpect(self)
        self._filter = KernelMessageFilter()
        self._tail = b""

    def _write(self, data: bytes) -> int:
        return int(self.serial.write(data))

    def _read(self, size: int = 1, timeout: float = 0, max_size: int | None = None) -> bytes:
        patience = Deadline(max(0, timeout))
        while not self._deadline.expired:
            try:
                data = self.serial.read(timeout=min(patience.remaining_s, _READ_SLICE_S))
            except TIMEOUT:
                self._check_power()
            else:
                self._inspect(data)
                if text := self._filter.feed(data):
                    return text
            if patience.expired:
                raise TIMEOUT(f"The console was silent for {timeout:.1f} s")
        raise TimeoutError

    def _inspect(self, data: bytes) -> None:
        self._power_check = Deadline(_SILENCE_BEFORE_POWER_CHECK_S)
        self._tail = (self._tail + data)[-_TAIL_BYTES:]
        text = self._line + data
        for pattern, meaning in self._alarms.items():
            if match := re.search(pattern, text):
                # What led up to it says more than the stack dump after it.
                self._tail = self._tail.removesuffix(text[match.end() :])
                raise ConsoleAlarmError(meaning.format(*map(last_lines, match.groups())))
        self._line = text[max(0, text.rfind(b"\n")) :][-_TAIL_BYTES:]

    def _check_power(self) -> None:
        if self._power_check.expired:
            if self._switch.is_on() is False:
                raise PowerLostError(f"{self.target.name} lost power.")
            self._power_check = Deadline(_SILENCE_BEFORE_POWER_CHECK_S)
