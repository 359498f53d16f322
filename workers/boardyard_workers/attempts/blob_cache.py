# SPDX-License-Identifier: Apache-2.0
"""The lab host's copies of the backend's blobs, each downloaded and checked once."""

import os
import shutil
import time
from contextlib import suppress
from pathlib import Path

from boardyard_lab.flashing.boot_firmware import check_takes_firmware
from boardyard_lab.images.disk import BootDisk, lay_out_disk
from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.client import Client
from boardyard_schemas.images import ImageContent
from boardyard_workers.patience import patiently

_FOLDER = "blobs"
_KEEP_UNUSED_S = 7 * 24 * 3600
_KEEP_WHEN_SHORT_S = 3600


def forget_unused_blobs(state_dir: Path, *, short_of_room: bool) -> None:
    """Also what a download that was killed left."""
    used_before = time.time() - (_KEEP_WHEN_SHORT_S if short_of_room else _KEEP_UNUSED_S)
    for path in state_dir.glob(f"{_FOLDER}/*"):
        with suppress(OSError):
            if path.stat().st_mtime < used_before:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


class BlobCache:
    def __init__(self, client: Client, state_dir: Path) -> None:
        self._client = client
        self._folder = state_dir / _FOLDER

    def fetch(self, sha256: str) -> Path:
        path = self._folder / sha256
        try:
            os.utime(path)
        except FileNotFoundError:
            self._folder.mkdir(parents=True, exist_ok=True)
            patiently(lambda: self._client.download(f"/blobs/{sha256}", path, sha256))
        return path

    def disk(self, image: ImageContent, board: BoardDescription) -> BootDisk:
        if "firmware" in image.parts:
            check_takes_firmware(board)
        parts = {str(name): self.fetch(blob.sha256) for name, blob in image.parts.items()}
        return lay_out_disk(
            parts, image_id=image.id, console=board.console, kernel_args=image.kernel_args
        )
