# SPDX-License-Identifier: Apache-2.0
"""What a device model is."""

import sys
from collections.abc import Callable, Mapping
from typing import ClassVar

from boardyard_lab.virtual.bridge.bus import Bus
from boardyard_lab.virtual.bridge.memory import BusError


class Device:
    """Made at power-on, and killed at power-off. One thread calls all of its methods.

    The guest's core waits for each of them, so long work belongs in a thread of the model's own.
    Raising BusError from `read` or `write` gives the guest one. Any other exception, in any
    thread, cuts the board's power.
    """

    name: ClassVar[str]
    """Of its node in the device tree."""
    compatible: ClassVar[str]
    size: ClassVar[int]
    """Of its register window, in bytes."""
    regions: ClassVar[Mapping[str, range]] = {}
    """Named parts of the window, for a driver that looks for `reg-names`."""
    takes_orders: ClassVar[bool] = False
    """Whether its own program answers the daemon on BRIDGE_CONTROL_FD."""

    due_ns: int | None = None
    """When to call `wake`, by `time.monotonic_ns`. It is looked at after every method returns."""

    def __init__(self, bus: Bus) -> None:
        self.bus = bus

    @classmethod
    def build(cls, progress: Callable[[str], None]) -> None:
        """Makes what `command` needs, when the lab is set up and when the daemon starts."""

    @classmethod
    def command(cls) -> list[str]:
        """What starts the model. One in another language gives its own program here."""
        return [sys.executable, "-P", "-m", __package__, cls.__module__, cls.__name__]

    def read(self, offset: int, size: int) -> int:
        raise BusError(f"{self.name} has no register to read at {offset:#x}.")

    def write(self, offset: int, size: int, value: int) -> None:
        raise BusError(f"{self.name} has no register to write at {offset:#x}.")

    def wake(self) -> None:
        """`due_ns` has come. Move it on, or set it to None."""
        self.due_ns = None

    def reset(self) -> None:
        """The board restarts without losing power."""

    def claim_changed(self) -> None:
        """The secure world has claimed or released the device: see `bus.claimed`."""
