# SPDX-License-Identifier: Apache-2.0
"""Telling whether the Linux that came up is the one that was flashed.

A probe gives its answer three times and any whole copy counts, so that a kernel message in the
middle of a line cannot fail a good boot.
"""

import re
from dataclasses import dataclass
from typing import Protocol

from boardyard_lab.errors import ImageError
from boardyard_lab.images.bootstrap import MOUNT_KERNEL_FOLDERS

IMAGE_ARGUMENT = "boardyard.image"
SECTOR = 512
TABLE_SECTORS = 2
"""They hold an MBR, or a GPT's header with the checksum of its partitions."""

_WHY = "The board may start from another disk, or its boot loader may ignore this one."


class Identity(Protocol):
    @property
    def probe(self) -> str:
        """A POSIX shell command to run on the booted board."""

    def check(self, output: str) -> None:
        """Raise ImageError unless the probe's output shows the right image."""


@dataclass(frozen=True)
class KernelIdentity:
    """For parts that we lay out: the id on the command line, and the kernel's own banner."""

    image_id: str
    banners: tuple[str, ...]
    """What the kernel part may show in /proc/version. Empty if it could not be read."""

    @property
    def probe(self) -> str:
        return (
            f"({MOUNT_KERNEL_FOLDERS}; read -r c </proc/cmdline; read -r v </proc/version; "
            'for i in 1 2 3; do echo "cmdline: $c"; echo "$v"; done)'
        )

    def check(self, output: str) -> None:
        found = re.findall(rf"(?<!\S){re.escape(IMAGE_ARGUMENT)}=(\S+)", output)
        if self.image_id not in found:
            other = f"image {found[0]}" if found else "a system with no image id"
            raise ImageError(f"Image {self.image_id} was flashed, but {other} came up. {_WHY}")
        if self.banners and not any(banner in output for banner in self.banners):
            running = re.search(r"Linux version [^\r\n]*", output)
            raise ImageError(
                f"The image's kernel is {self.banners[-1]!r}, but the board runs "
                f"{repr(running[0]) if running else 'another'}. {_WHY}"
            )


@dataclass(frozen=True)
class DiskIdentity:
    """For a whole disk: its partition table, and the id that we wrote just past its end."""

    image_id: str
    stamp_sector: int
    sha256: str
    """Of the table's sectors followed by the stamp's."""

    @property
    def probe(self) -> str:
        return (
            f"({MOUNT_KERNEL_FOLDERS}; "
            'while read -r a b n c m x; do [ "$m" = / ] && r=$n; done </proc/self/mountinfo; '
            "for d in /sys/block/*; do [ -e $d/device ] || continue; "
            "w=other; grep -qsx $r $d/dev $d/*/dev && w=root; f=/dev/${d##*/}; "
            f"s=$( (dd if=$f count={TABLE_SECTORS}; dd if=$f skip={self.stamp_sector} count=1) "
            '2>/dev/null | sha256sum); for i in 1 2 3; do echo "disk: $w $s"; done; done)'
        )

    def check(self, output: str) -> None:
        disks = re.findall(r"disk: (root|other) ([0-9a-f]{64})", output)
        # A root in memory or behind the device mapper lies on no one disk: then any will do.
        roots = [digest for role, digest in disks if role == "root"]
        if self.sha256 not in (roots or [digest for _, digest in disks]):
            which = "Linux runs from a disk that does not hold" if roots else "no disk shows"
            raise ImageError(
                f"Image {self.image_id} was flashed, but {which} it. {_WHY} "
                "An image must also leave its partition table alone, and have dd and sha256sum."
            )
