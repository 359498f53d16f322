# SPDX-License-Identifier: Apache-2.0
"""Puts bytes where a board's TFTP server finds them."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol
from urllib.parse import urlsplit

from labgrid import Target
from labgrid.driver import TFTPProviderDriver

from boardyard_lab.driving.drivers import find_or_add
from boardyard_lab.errors import LabError


class Stage(Protocol):
    def offer(self, content: bytes) -> AbstractContextManager[str]:
        """Within the block, the board can fetch the content by this name."""


class FolderStage:
    """A file in the root of a server on the lab host."""

    def __init__(self, path: Path) -> None:
        if not (path.parent.is_dir() and os.access(path.parent, os.W_OK)):
            raise LabError(
                f"The TFTP folder {path.parent} cannot be written. "
                "Create it, and let the lab's user write to it."
            )
        self._path = path

    @contextmanager
    def offer(self, content: bytes) -> Iterator[str]:
        with _written(self._path, content):
            yield self._path.name


class ProviderStage:
    """labgrid's TFTPProvider, which links to the file, or copies it to an exporter by SSH."""

    def __init__(self, target: Target, scratch: Path) -> None:
        lacking = "TFTPProvider. Export one, or set 'flashing.tftp_dir'"
        self._provider = find_or_add(target, [TFTPProviderDriver], lacking)
        self._scratch = scratch

    @contextmanager
    def offer(self, content: bytes) -> Iterator[str]:
        self._scratch.parent.mkdir(parents=True, exist_ok=True)
        with _written(self._scratch, content):
            self._provider.target.activate(self._provider)
            name: str = self._provider.stage(str(self._scratch))
            yield urlsplit(name).path.lstrip("/") if "://" in name else name


@contextmanager
def _written(path: Path, content: bytes) -> Iterator[None]:
    try:
        path.write_bytes(content)
        path.chmod(0o644)  # the server runs as another user
        yield
    finally:
        path.unlink(missing_ok=True)
