# SPDX-License-Identifier: Apache-2.0
"""What a flashing method offers."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.errors import ImageError

MIB = 1 << 20


@dataclass(frozen=True)
class FlashResult:
    written_bytes: int
    skipped: bool
    """The disk already held the image."""
    verified: bool = True
    """The disk was read back."""
    firmware_changed: bool = False

    def __str__(self) -> str:
        return self._of_the_disk + (". Changed the boot firmware" if self.firmware_changed else "")

    @property
    def _of_the_disk(self) -> str:
        if self.skipped:
            return "Skipped: the disk already holds this image"
        if self.verified:
            return f"Wrote and verified {self.written_bytes // MIB} MiB"
        return f"Wrote {self.written_bytes // MIB} MiB, which this method cannot read back"


class Flasher(Protocol):
    """Making one finds its drivers, or raises LabError, and touches no hardware."""

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        """Make the disk start with the image. Skip only on what is read back from the disk.

        Raises ImageError if the image is known not to fit.
        """


def too_large(size: int, board: str, capacity: int | None) -> ImageError:
    holds = "less" if capacity is None else f"{capacity // MIB} MiB"
    return ImageError(
        f"The image takes {-(-size // MIB)} MiB, but the disk of {board} "
        f"holds {holds}. Use a smaller image or a board with a larger disk."
    )
