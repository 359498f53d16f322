# SPDX-License-Identifier: Apache-2.0
"""Drives a board through the labgrid strategy in its environment file."""

import logging
from contextlib import AbstractContextManager
from typing import Any

from labgrid import Target
from labgrid.driver import UBootDriver
from labgrid.protocol import CommandProtocol

from boardyard_lab.deadline import Deadline
from boardyard_lab.driving.console_text import last_lines
from boardyard_lab.driving.overdue import ending_at
from boardyard_lab.driving.strategy import BoardStrategy
from boardyard_lab.driving.watcher import overhear
from boardyard_lab.errors import in_words
from boardyard_lab.inventory import BoardDescription

_TAIL_BYTES = 8192
_OFF_LIMIT_S = 30

_log = logging.getLogger(__name__)


class UsersStrategy(BoardStrategy):
    def __init__(self, target: Target, description: BoardDescription) -> None:
        super().__init__(target, description)
        self._theirs = target.get_strategy()
        self._states = description.states
        self._tail = b""

    @property
    def has_bootloader(self) -> bool:
        drives_uboot = any(isinstance(each, UBootDriver) for each in self._theirs.suppliers)
        return drives_uboot and self.description.bootloader is not None

    @property
    def bootloader(self) -> Any:
        return self.target.get_active_driver(UBootDriver)

    @property
    def shell(self) -> Any:
        return self.target.get_active_driver(CommandProtocol)

    def _power_off(self) -> None:
        """A strategy may be broken, or believe that the board is off, so the switch follows it."""
        try:
            if not self._broken:
                with ending_at(Deadline(_OFF_LIMIT_S)):
                    self._theirs.transition(self._states.off)
        except Exception as error:
            _log.warning(
                "The strategy did not switch %s off: %s", self.target.name, in_words(error)
            )
        finally:
            self.switch.off()
        self.target.deactivate(self.serial)

    def _enter_bootloader(self, deadline: Deadline) -> None:
        self._theirs.transition(self._states.bootloader)

    def _approach_shell(self, deadline: Deadline) -> None:
        """Their strategy goes the whole way in one transition."""

    def _enter_shell(self, deadline: Deadline) -> None:
        self._theirs.transition(self._states.shell)

    def _watching(self, deadline: Deadline) -> AbstractContextManager[None]:
        return overhear(self.serial, self._remember)

    def _remember(self, data: bytes) -> None:
        self._tail = (self._tail + data)[-_TAIL_BYTES:]

    def _last_lines(self) -> str:
        return last_lines(self._tail)
