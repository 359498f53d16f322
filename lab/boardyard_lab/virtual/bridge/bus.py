# SPDX-License-Identifier: Apache-2.0
"""What a device model sees of its board."""

import threading
from collections.abc import Callable

from boardyard_lab.virtual.bridge.memory import BusError, Ram, Window


class Bus:
    """Any thread may use it. A test makes its own, with only the arguments that it needs."""

    def __init__(
        self,
        *,
        ram: Ram | None = None,
        secure_ram: Ram | None = None,
        activity_fd: int = -1,
        cores: int = 1,
        board: str = "",
        daemon_address: tuple[str, int] = ("", 0),
        on_interrupt: Callable[[bool], object] = bool,
    ) -> None:
        self.activity_fd = activity_fd
        """The shared memory of the board's activity rings."""
        self.cores = cores
        self.board = board
        self.daemon_address = daemon_address
        """The host and port of the daemon's HTTP interface."""
        self.level = False
        """Of the interrupt line."""
        self.secure_access = False
        """Whether the read or write that is being served comes from the secure world."""
        self._ram = Window(ram) if ram else None
        self._secure_ram = Window(secure_ram) if secure_ram else None
        self._on_interrupt = on_interrupt
        self._in_order = threading.Lock()
        self.claimed = False

    @property
    def claimed(self) -> bool:
        """Whether the secure world holds the device. Only the bridge, or a test, sets it."""
        return self._claimed

    @claimed.setter
    def claimed(self, claimed: bool) -> None:
        if self._secure_ram:
            (self._secure_ram.open if claimed else self._secure_ram.shut)()
        self._claimed = claimed

    def interrupt(self, level: bool) -> None:
        """Set the line. A change made during an access reaches the guest before that returns."""
        with self._in_order:
            if bool(level) != self.level:
                self.level = bool(level)
                self._on_interrupt(self.level)

    def memory(self, address: int, length: int) -> memoryview:
        """The guest's RAM itself, at a physical address. Raises BusError if it is out of reach.

        A view of secure RAM is cut off from it while the device is not claimed.
        """
        if self._ram and self._ram.ram.holds(address, length):
            return self._ram.view(address, length)
        if not (self._secure_ram and self._secure_ram.ram.holds(address, length)):
            raise BusError(f"The {length} bytes at {address:#x} are not in the board's RAM.")
        if not self.claimed:
            raise BusError(f"{address:#x} is secure RAM, and the device is not claimed.")
        return self._secure_ram.view(address, length)
