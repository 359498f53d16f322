# SPDX-License-Identifier: Apache-2.0
"""Checks the actual image with none of Enigma's code: it is copied from the card to the USB stick,
where Linux's own driver, fsck and file system read it."""

import hashlib
from collections.abc import Mapping
from typing import NamedTuple

from boardyard_workers.experiments import Medium
from boardyard_workers.experiments.enigma.card import Card
from boardyard_workers.experiments.enigma.service import FileSystem
from boardyard_workers.experiments.shell_access import Shell

_FSCK = {"ext4": "e2fsck -fn", "f2fs": "fsck.f2fs --dry-run -f"}


class Judgement(NamedTuple):
    corrupt_files: list[int]
    """Missing and surplus ones too."""
    fsck_complaint: str | None


def fsck_complaint(board: Shell, stick: Medium, card: Card, file_system: FileSystem) -> str | None:
    """It leaves the image on the stick."""
    stick.erase()
    for offset, data in card.actual_image():
        stick.write(offset, data)
    checked = board.execute(
        f"blockdev --flushbufs /dev/sda; {_FSCK[file_system]} /dev/sda </dev/null >fsck.log 2>&1"
        " && ! grep -q 'Fail\\|ASSERT' fsck.log || tail -20 fsck.log"
    )
    return checked.stdout or None


def judge(
    board: Shell, stick: Medium, card: Card, file_system: FileSystem, files: Mapping[int, bytearray]
) -> Judgement:
    complaint = fsck_complaint(board, stick, card, file_system)
    # In Linux a file ends with its last block.
    hashing = "; ".join(
        f"echo {n} $(head -c {len(file)} {n} | md5sum)" for n, file in files.items()
    )
    listed = board.execute(
        f"mount -t {file_system} -o ro /dev/sda /mnt || exit 0; cd /mnt; ls | xargs; {hashing}\n"
        "cd /; umount /mnt"
    )
    names, *lines = listed.stdout.splitlines() or [""]
    found = dict(line.split()[:2] for line in lines)
    present = {int(name) for name in names.split() if name.isdigit()}
    wrong = {
        number
        for number, file in files.items()
        if found.get(str(number)) != hashlib.md5(file, usedforsecurity=False).hexdigest()
    }
    return Judgement(sorted(wrong | (present ^ files.keys())), complaint)
