# SPDX-License-Identifier: Apache-2.0
"""Flashing through U-Boot: TFTP into RAM, write to the disk, read back and compare."""

import re
import zlib
from pathlib import Path

from labgrid.protocol import CommandProtocol

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.driving.flashing import FlashResult
from boardyard_lab.driving.strategy import State
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.inventory import UBootTftpFlashing

_MIB = 1 << 20
_SECTOR_BYTES = 512
_GLANCE_BYTES = 1 << 16
_STAGED_NAME = "chunk"

# The `virt` board: two buffers of 64 MiB within its smallest RAM, and QEMU's own network.
_DISK = "virtio"
_DOWNLOAD_ADDRESS = 0x4100_0000
_READ_BACK_ADDRESS = 0x4500_0000
_NETWORK = "setenv ipaddr 10.0.2.15; setenv serverip 10.0.2.2"


class UBootTftpFlasher:
    """Works a chunk at a time, and writes only the chunks that the disk does not hold."""

    needs = State.BOOTLOADER

    def __init__(self, uboot: CommandProtocol, settings: UBootTftpFlashing, tftp_dir: Path) -> None:
        self._uboot = uboot
        self._board = uboot.target.name
        self._chunk_bytes = settings.chunk_mib * _MIB
        self._staged = tftp_dir / _STAGED_NAME

    def flash(self, image: Path, deadline: Deadline, progress: Progress) -> FlashResult:
        size = image.stat().st_size
        self._check_fit(size, deadline)
        written = 0
        with image.open("rb") as file:
            for offset in range(0, size, self._chunk_bytes):
                chunk = file.read(self._chunk_bytes)
                chunk += bytes(-len(chunk) % _SECTOR_BYTES)
                doing = "Writing" if written else "Checking"
                progress(f"{doing} the disk: {offset // _MIB} of {-(-size // _MIB)} MiB")
                # After one chunk has differed most do, and their first bytes show it sooner.
                parts = (chunk[:_GLANCE_BYTES], chunk) if written else (chunk,)
                if not all(self._holds(offset, part, deadline) for part in parts):
                    self._write(offset, chunk, deadline)
                    written += len(chunk)
        return FlashResult(written, skipped=written == 0)

    def _check_fit(self, size: int, deadline: Deadline) -> None:
        sectors = self._run(f"{_DISK} dev 0", rf"\((\d+) x {_SECTOR_BYTES}\)", deadline)[1]
        capacity = int(sectors) * _SECTOR_BYTES
        if size > capacity:
            raise ImageError(
                f"The image takes {-(-size // _MIB)} MiB, but the disk of {self._board} "
                f"holds {capacity // _MIB} MiB. Use a smaller image or a board with a larger disk."
            )

    def _holds(self, offset: int, chunk: bytes, deadline: Deadline) -> bool:
        read = _transfer("read", _READ_BACK_ADDRESS, offset, chunk)
        command = f"{read} && crc32 {_READ_BACK_ADDRESS:x} {len(chunk):x}"
        found = self._run(command, r"blocks read: OK.*==> ([0-9a-f]{8})", deadline)[1]
        return int(found, 16) == zlib.crc32(chunk)

    def _write(self, offset: int, chunk: bytes, deadline: Deadline) -> None:
        download = f"{_NETWORK}; tftpboot {_DOWNLOAD_ADDRESS:x} {_STAGED_NAME}"
        write = _transfer("write", _DOWNLOAD_ADDRESS, offset, chunk)
        try:
            self._staged.write_bytes(chunk)
            self._run(f"{download} && {write}", "blocks written: OK", deadline)
        finally:
            self._staged.unlink(missing_ok=True)
        if not self._holds(offset, chunk, deadline):
            raise LabError(
                f"The disk of {self._board} does not hold what was just written at "
                f"{offset // _MIB} MiB. It may be failing."
            )

    def _run(self, command: str, success: str, deadline: Deadline) -> re.Match[str]:
        # The console's guard ends the wait at the deadline, so labgrid's timeout comes after it.
        lines, _, _ = self._uboot.run(command, timeout=deadline.remaining_s + 1)
        if match := re.search(success, "\n".join(lines), re.DOTALL):
            return match
        raise LabError(f"U-Boot on {self._board} failed to run: {command}")


def _transfer(direction: str, address: int, offset: int, chunk: bytes) -> str:
    first, count = offset // _SECTOR_BYTES, len(chunk) // _SECTOR_BYTES
    return f"{_DISK} {direction} {address:x} {first:x} {count:x}"
