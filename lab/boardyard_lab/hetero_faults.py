# SPDX-License-Identifier: Apache-2.0
"""A hetero board's peripheral core, watched and hindered from outside the board."""

import json
from dataclasses import dataclass

from boardyard_lab.daemon_link import DaemonLink

DEVICE_NAME = "m3"
DEVICE_LINES = {"uart": 1, "rtc": 2, "sd": 3, "usb": 4, "disk": 5, "network": 6}

_PATH = f"devices/{DEVICE_NAME}"


@dataclass(frozen=True)
class PeripheralCoreCounts:
    """Since power-on, as the board's hardware counted them."""

    hand_overs: int
    """From the CPU to the M3."""
    sleeps: int
    """With both cores stopped."""
    most_instructions_while_stopped: int
    """That the CPU ran between giving up the board and getting it back."""
    device_accesses: int
    """By the M3."""
    accesses_until_error: int
    silence_to_come_ms: int


@dataclass(frozen=True)
class PeripheralCore:
    """A fault happens once, and arming one calls off any other. The board must be on."""

    daemon: DaemonLink

    def fail_access(self, number: int) -> None:
        """Makes the M3's access of this number to a device, from now and from 1, a bus error."""
        self.daemon.ask("POST", _PATH, f"bus-error {number}".encode())

    def silence(self, device: str, ms: int) -> None:
        """When the device next interrupts with the M3 in charge, no core hears it for so long."""
        self.daemon.ask("POST", _PATH, f"silence {device} {ms}".encode())

    def disarm(self) -> None:
        self.daemon.ask("POST", _PATH, b"disarm")

    def counts(self) -> PeripheralCoreCounts:
        return PeripheralCoreCounts(**json.loads(self.daemon.ask("GET", _PATH)))
