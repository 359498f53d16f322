# SPDX-License-Identifier: Apache-2.0
"""What a board's store offers, and how it tells files apart."""

from pathlib import Path
from typing import Protocol

from boardyard_lab.builds import file_sha256, kept_build
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import Progress
from boardyard_lab.runner import Runner

# A smaller file could change again within one tick of the clock that stamps it.
_WORTH_REMEMBERING_BYTES = 32 << 20


class Store(Protocol):
    """For one run. What it has been given stays on the board while that run lasts."""

    def add(self, source: Path, runner: Runner, deadline: Deadline, progress: Progress) -> str:
        """Returns the file's absolute path on the board, or raises BoardFileError with a fix."""


def content_id(source: Path) -> str:
    """Its SHA-256. A large file is read only if it has changed since the last time."""
    status = source.stat()
    if status.st_size < _WORTH_REMEMBERING_BYTES:
        return file_sha256(source)
    version = (status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)

    def note(folder: Path) -> None:
        (folder / "sha256").write_text(file_sha256(source))

    return (kept_build("digest", [repr(version)], note) / "sha256").read_text()
