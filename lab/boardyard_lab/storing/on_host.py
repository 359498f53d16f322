# SPDX-License-Identifier: Apache-2.0
"""The store of the `host` board, whose disk most files are on already."""

import errno
import os
import shutil
from pathlib import Path

from boardyard_lab.builds import cache_dir, kept_build
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.host.facts import is_on_disk
from boardyard_lab.runner import BoardFileError, Runner
from boardyard_lab.storing.protocol import content_id


class HostStore:
    def add(self, source: Path, runner: Runner, deadline: Deadline, progress: Progress) -> str:
        stored = source.resolve() if is_on_disk(source) else _cached_copy(source, progress)
        with stored.open("rb") as file:
            os.fsync(file.fileno())  # or the first direct read would wait for it to be written
        progress("It is on the lab host's disk")
        return str(stored)


def _cached_copy(source: Path, progress: Progress) -> Path:
    failure = f"Cannot store {source.name}"
    if not is_on_disk(cache_dir()):
        fix = "Set BOARDYARD_CACHE to a folder that is."
        raise BoardFileError(
            errno.ENODEV, f"{failure}: {cache_dir()} is not on a local disk. {fix}"
        )

    def copy(folder: Path) -> None:
        size, free = source.stat().st_size, shutil.disk_usage(folder).free
        if size > free:
            room = f"it takes {size >> 20} MiB, and {cache_dir()} has {free >> 20} MiB free"
            raise BoardFileError(errno.ENOSPC, f"{failure}: {room}. Make room there.")
        progress(f"Copying {size >> 20} MiB to the lab host's disk")
        shutil.copyfile(source, folder / "file").chmod(0o444)

    return kept_build("stored", [content_id(source)], copy) / "file"
