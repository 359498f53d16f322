# SPDX-License-Identifier: Apache-2.0
"""A file system in the room that the flashed image leaves on a board's disk.

Its partition is known only to the running kernel, so the image stays as it was flashed. It is
read-only except while a file is added, since boards lose power without warning. A seal near the
disk's end says that it was left whole, and that no other image's store has overwritten it since.
"""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.images.disk import BootDisk
from boardyard_lab.images.identity import IMAGE_ARGUMENT, SECTOR
from boardyard_lab.images.parts import MIB
from boardyard_lab.runner import BoardFileError, Event, Output, Runner
from boardyard_lab.runner.program import PATH_ON_BOARD
from boardyard_lab.storing.protocol import content_id

FOLDER = "/tmp/boardyard/store"

_PARTITION = 63
_ALIGNMENT = 64 * MIB  # so that the store outlasts a small change to the image
_SPARED_AT_END = 16 * MIB  # where boot loaders keep their settings, and GPT its copy
_SMALLEST = 16 * MIB
_ROOM_FIX = "Use a smaller file or image, or a board with a larger disk."
_IMAGE_FIX = (
    "The image needs a driver for its disk, ext4, devtmpfs, mke2fs and stat, "
    "and must leave the disk's end free of partitions."
)


@dataclass(frozen=True)
class _Extent:
    disk: str
    start: int
    end: int
    """The seal follows."""

    @property
    def partition(self) -> str:
        return f"{self.disk}{'p' if self.disk[-1].isdigit() else ''}{_PARTITION}"

    @property
    def seal(self) -> str:
        """A command that prints it. Every mount for writing changes the superblock."""
        superblock = f"dd if={self.partition} bs=4096 count=1 2>/dev/null"
        return f"(echo {self.start}; {superblock}) | sha256sum"

    def sealing(self, command: str) -> str:
        place = f"of={self.disk} bs={SECTOR} seek={self.end // SECTOR} count=1"
        return f"{command} | dd {place} conv=sync,notrunc,fsync"


@dataclass
class DiskStore:
    board: str
    image: BootDisk
    _in_use: set[str] = field(default_factory=set)

    def add(self, source: Path, runner: Runner, deadline: Deadline, progress: Progress) -> str:
        name, size = content_id(source), source.stat().st_size
        shell = _Shell(runner, deadline, f"Cannot store {source.name} on {self.board}")
        extent = self._extent(shell)
        _mount(shell, extent, progress)
        held = _files(shell)
        if name in held:
            progress("Skipped: the board's disk already holds it")
        else:
            unused = {other: held[other] for other in held if other not in self._in_use}
            doomed = _to_delete(shell, size, unused)
            with _writable(shell, extent):
                shell(f"cd {FOLDER} && rm -f {' '.join(doomed)}")
                runner.put(source, f"{FOLDER}/{name}", on_sent=_Sending(size, progress))
            progress(f"Wrote {_mib(size)} MiB")
        self._in_use.add(name)
        return f"{FOLDER}/{name}"

    def _extent(self, shell: "_Shell") -> _Extent:
        """Only ever on a disk that shows the image's stamp, and so is the lab's to overwrite."""
        read_stamp = f"dd if=$f skip={self.image.stamp_at // SECTOR} count=1 2>/dev/null"
        stamp = f"{IMAGE_ARGUMENT}={self.image.image_id}"
        found = shell(
            "for d in /sys/block/*; do f=/dev/${d##*/}; [ -e $d/device ] && "
            f"{read_stamp} | grep -qF {stamp} && echo $f $(cat $d/size) && exit; "
            "done; echo 'no disk shows the image.'; exit 1"
        )
        disk, sectors = found.split()
        start = self.image.size + -self.image.size % _ALIGNMENT
        end = int(sectors) * SECTOR // MIB * MIB - _SPARED_AT_END - MIB
        if end - start < _SMALLEST:
            raise shell.refusal(errno.ENOSPC, f"the image leaves no room on its disk. {_ROOM_FIX}")
        return _Extent(disk, start, end)


@dataclass(frozen=True)
class _Shell:
    runner: Runner
    deadline: Deadline
    failure: str

    def __call__(self, command: str) -> str:
        events: list[Event] = []
        status = self.runner.execute(
            command, cwd="/", env={}, deadline=self.deadline, on_event=events.append
        )
        said = [e for e in events if isinstance(e, Output) and (status or e.stream == "stdout")]
        text = b"".join(event.data for event in said).decode(errors="replace").strip()
        if status:
            raise self.refusal(errno.ENODEV, f"{text[-300:].rstrip('.')}. {_IMAGE_FIX}")
        return text

    def refusal(self, number: int, why: str) -> BoardFileError:
        return BoardFileError(number, f"{self.failure}: {why}")


@dataclass
class _Sending:
    size: int
    progress: Progress
    _shown_percent: int = -1

    def __call__(self, sent: int) -> None:
        if (percent := 100 * sent // max(self.size, sent)) != self._shown_percent:
            self._shown_percent = percent
            self.progress(f"Writing: {sent // MIB} of {_mib(self.size)} MiB")


def _mount(shell: _Shell, extent: _Extent, progress: Progress) -> None:
    if shell(f"grep -c ' {FOLDER} ' /proc/mounts; true") != "0":
        return
    place = f"{extent.disk} {_PARTITION} {extent.start} {extent.end - extent.start}"
    shell(f"[ -b {extent.partition} ] || {PATH_ON_BOARD} --partition {place}")
    found = shell(f"dd if={extent.disk} skip={extent.end // SECTOR} count=1 2>/dev/null")
    if not found.startswith(shell(extent.seal)):
        progress("Making a file system after the image")
        shell(extent.sealing("echo"))
        shell(f"mke2fs -F -b 4096 -i {MIB} -m 0 {extent.partition}")
    shell(f"mkdir -p {FOLDER} && mount -t ext4 -o ro {extent.partition} {FOLDER}")


@contextmanager
def _writable(shell: _Shell, extent: _Extent) -> Iterator[None]:
    """If the block is cut short, the seal stays broken, and the next boot starts afresh."""
    shell(f"{extent.sealing('echo')} && mount -o remount,rw {FOLDER}")
    yield
    shell(f"mount -o remount,ro {FOLDER} && sync && {extent.sealing(extent.seal)}")


def _files(shell: _Shell) -> dict[str, int]:
    """Their sizes by name."""
    listing = shell(f"cd {FOLDER} && for f in *; do [ ! -f $f ] || stat -c '%n %s' $f; done")
    return {name: int(size) for name, size in map(str.split, listing.splitlines())}


def _to_delete(shell: _Shell, size: int, unused: dict[str, int]) -> list[str]:
    """What must go to make room. The smallest go first, as they are the quickest to send again."""
    blocks, block_bytes, inodes = map(int, shell(f"stat -f -c '%a %S %d' {FOLDER}").split())
    free, needed = blocks * block_bytes, size + size // 512 + MIB  # with its block lists
    doomed: list[str] = []
    for name in sorted(unused, key=unused.__getitem__):
        if free < needed or not (inodes or doomed):
            doomed.append(name)
            free += unused[name]
    if free < needed:
        room = f"it takes {_mib(needed)} MiB, and the disk has room for {free // MIB} MiB"
        raise shell.refusal(errno.ENOSPC, f"{room}. {_ROOM_FIX}")
    return doomed


def _mib(size: int) -> int:
    return -(-size // MIB)
