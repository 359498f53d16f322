# SPDX-License-Identifier: Apache-2.0
"""What a flashing method offers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.strategy import State


@dataclass(frozen=True)
class FlashResult:
    written_bytes: int
    skipped: bool
    """The disk already held the image."""


class Flasher(Protocol):
    @property
    def needs(self) -> State:
        """The state that the board must be in, and stays in."""

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        """Make the disk start with the image, judging only by what is read back from it.

        Raises ImageError if the image does not fit.
        """
