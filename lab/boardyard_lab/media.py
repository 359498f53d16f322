# SPDX-License-Identifier: Apache-2.0
"""A virtual Pi's or a hetero board's disks, worked on from outside the board."""

from collections.abc import Iterator
from functools import cached_property

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.errors import BadRequestError

SYSTEM_DISK = "system"
MEDIA = ("sd", "usb")
MEDIUM_BYTES = 4 << 30
MAX_PIECE_BYTES = 8 << 20
"""Of one request."""
NOTHING_TO_BOOT = "found nothing to boot"
"""What the console shows then."""


class Disk:
    """Linux's page cache on the board knows nothing of what is done here."""

    def __init__(self, daemon: DaemonLink, name: str) -> None:
        self._daemon = daemon
        self._path = f"disks/{name}"

    @cached_property
    def size(self) -> int:
        """In bytes."""
        return int(self._daemon.ask_json("GET", self._path)["size"])

    def erase(self) -> None:
        """Makes all of it one hole, which reads as zeros."""
        self._daemon.ask("DELETE", f"{self._path}/data")

    def write(self, offset: int, data: bytes) -> None:
        for at, size in self._pieces(offset, len(data)):
            piece = data[at - offset : at - offset + size]
            self._daemon.ask("PUT", f"{self._path}/data", piece, offset=at)

    def read(self, offset: int, size: int) -> bytes:
        return b"".join(self._read_piece(*piece) for piece in self._pieces(offset, size))

    def contents(self) -> Iterator[tuple[int, bytes]]:
        """All that is not a hole, by offset and in order, perhaps with zeros around it."""
        for extent in self._daemon.ask_json("GET", f"{self._path}/extents"):
            for offset, size in self._pieces(*extent):
                yield offset, self._read_piece(offset, size)

    def _read_piece(self, offset: int, size: int) -> bytes:
        return self._daemon.ask("GET", f"{self._path}/data", offset=offset, size=size)

    def _pieces(self, offset: int, size: int) -> list[tuple[int, int]]:
        end = offset + size
        if not 0 <= offset <= end <= self.size:
            raise BadRequestError(
                f"{size:,} bytes at {offset:,} do not lie within the disk, which has {self.size:,}."
            )
        return [(at, min(MAX_PIECE_BYTES, end - at)) for at in range(offset, end, MAX_PIECE_BYTES)]


class Medium(Disk):
    """The SD card or the USB stick. It can be read and written here whether it is in or out."""

    @property
    def is_present(self) -> bool:
        return bool(self._daemon.ask_json("GET", self._path)["present"])

    def pull(self, after_bytes: int = 0) -> None:
        """It goes once so many more bytes of block data have moved. Returns at once."""
        self._daemon.ask("POST", f"{self._path}/pull", after_bytes=after_bytes)

    def insert(self) -> None:
        """Puts it back, to be initialised anew, or calls off a pull that is still to come."""
        self._daemon.ask("POST", f"{self._path}/insert")
