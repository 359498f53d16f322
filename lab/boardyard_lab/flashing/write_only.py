# SPDX-License-Identifier: Apache-2.0
"""Methods that cannot read the disk: fastboot, and a user's own strategy.

To skip, they boot the board and let its own system read the disk. A note of the last image that
was written says only whether that is worth a try.
"""

from abc import ABC, abstractmethod
from pathlib import Path

from labgrid.driver import AndroidFastbootDriver

from boardyard_lab.builds import file_sha256
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.drivers import find_or_add
from boardyard_lab.driving.strategy import BoardStrategy, State
from boardyard_lab.errors import LabError
from boardyard_lab.flashing.protocol import MIB, FlashResult
from boardyard_lab.flashing.settings import FastbootFlashing, StrategyFlashing
from boardyard_lab.images.bootstrap import MOUNT_KERNEL_FOLDERS


class _WriteOnlyFlasher(ABC):
    def __init__(self, strategy: BoardStrategy, folder: Path) -> None:
        self._strategy = strategy
        self._note = folder / "last-image"
        self._failure = f"{strategy.description.name} was not flashed"

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        size, digest = image.stat().st_size, file_sha256(image)
        likely = self._note.exists() and self._note.read_bytes() == digest.encode()
        self._note.unlink(missing_ok=True)
        if likely:
            progress("Booting, to check the disk")
        if likely and digest in self._hashes_of_disks(size, deadline):
            result = FlashResult(0, skipped=True)
        else:
            progress(f"Writing {size // MIB} MiB")
            self._strategy.transition(State.OFF)
            self._write(image, deadline)
            result = FlashResult(size, skipped=False, verified=False)
        self._note.parent.mkdir(parents=True, exist_ok=True)
        self._note.write_text(digest)
        return result

    @abstractmethod
    def _write(self, image: Path, deadline: Deadline) -> None:
        """The board is off."""

    def _hashes_of_disks(self, size: int, deadline: Deadline) -> str:
        command = (
            f"({MOUNT_KERNEL_FOLDERS}; for d in /sys/block/*; do [ -e $d/device ] && "
            f"dd if=/dev/${{d##*/}} bs={MIB} count={size // MIB} 2>/dev/null | sha256sum; done)"
        )
        strategy = self._strategy
        try:
            strategy.transition(State.SHELL, deadline.at_most(strategy.description.timeouts.boot_s))
            with strategy.step(LabError, self._failure, deadline):
                return strategy.run(command, deadline)[0]
        except LabError as error:
            # Whatever is on the disk now, this is no verdict on the image.
            raise LabError(
                f"The disk could not be checked, so the next try will write it. {error}"
            ) from error


class FastbootFlasher(_WriteOnlyFlasher):
    def __init__(self, strategy: BoardStrategy, settings: FastbootFlashing, folder: Path) -> None:
        super().__init__(strategy, folder)
        self._settings = settings
        lacking = "AndroidUSBFastboot or AndroidNetFastboot. Export one, or flash it another way"
        self._fastboot = find_or_add(strategy.target, [AndroidFastbootDriver], lacking)

    def _write(self, image: Path, deadline: Deadline) -> None:
        strategy, command = self._strategy, self._settings.command
        strategy.transition(State.BOOTLOADER if command else State.ON, deadline)
        with strategy.step(LabError, self._failure, deadline):
            if command:
                strategy.bootloader.console.sendline(command)
            # A USB device appears only now.
            patience_s = strategy.description.timeouts.bootloader_s
            strategy.target.await_resources([self._fastboot.fastboot], timeout=float(patience_s))
            strategy.target.activate(self._fastboot)
            self._fastboot.flash(self._settings.partition, str(image))
        strategy.transition(State.OFF)


class StrategyFlasher(_WriteOnlyFlasher):
    def __init__(self, strategy: BoardStrategy, settings: StrategyFlashing, folder: Path) -> None:
        super().__init__(strategy, folder)
        self._settings = settings

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        # Before any transition, since some strategies write the image on their way to a shell.
        config = self._strategy.target.env.config.data
        config["images"] = {**(config.get("images") or {}), self._settings.image: str(image)}
        return super().flash(image, deadline, progress)

    def _write(self, image: Path, deadline: Deadline) -> None:
        with self._strategy.step(LabError, self._failure, deadline):
            self._strategy.target.get_strategy().transition(self._settings.state)
        self._strategy.transition(State.OFF)
