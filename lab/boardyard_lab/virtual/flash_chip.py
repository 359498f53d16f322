# SPDX-License-Identifier: Apache-2.0
"""A virtual board's boot firmware, which lasts until it is written again."""

import hashlib
import os
from pathlib import Path

from boardyard_lab.builds import file_sha256
from boardyard_lab.errors import LabError
from boardyard_lab.images.firmware import holds_fip
from boardyard_lab.images.parts import FIP_MAGIC, FIP_OFFSET


class FlashChip:
    """Until it is written, and once it is erased, the board has the default U-Boot."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @property
    def is_written(self) -> bool:
        return self.path.exists()

    @property
    def wants_trustzone(self) -> bool:
        with self.path.open("rb") as file:
            return holds_fip(file.read(FIP_OFFSET + len(FIP_MAGIC)))

    def read_back(self) -> str | None:
        """The SHA-256 of what it holds."""
        return file_sha256(self.path) if self.is_written else None

    def write(self, firmware: bytes | None) -> None:
        """None erases it. If this fails or is cut short, the chip is as it was."""
        draft = self.path.with_suffix(".partial")
        try:
            if firmware is None:
                self.path.unlink(missing_ok=True)
                return
            with draft.open("wb") as file:
                file.write(firmware)
                file.flush()
                os.fsync(file.fileno())
            if file_sha256(draft) != hashlib.sha256(firmware).hexdigest():
                raise LabError(f"{draft} does not hold what was just written to it.")
            draft.replace(self.path)
        except OSError as error:
            raise LabError(f"Cannot write {self.path}: {error.strerror}.") from error
        finally:
            draft.unlink(missing_ok=True)
