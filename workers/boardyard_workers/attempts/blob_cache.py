# SPDX-License-Identifier: Apache-2.0
"""The lab host's copies of the backend's blobs, each downloaded and checked once."""

from pathlib import Path

from boardyard_lab.images.disk import BootDisk, lay_out_disk
from boardyard_lab.inventory import BoardDescription
from boardyard_schemas.client import Client
from boardyard_schemas.images import ImageContent
from boardyard_workers.patience import patiently


class BlobCache:
    def __init__(self, client: Client, state_dir: Path) -> None:
        self._client = client
        self._folder = state_dir / "blobs"

    def fetch(self, sha256: str) -> Path:
        path = self._folder / sha256
        if not path.exists():
            self._folder.mkdir(parents=True, exist_ok=True)
            patiently(lambda: self._client.download(f"/blobs/{sha256}", path, sha256))
        return path

    def disk(self, image: ImageContent, board: BoardDescription) -> BootDisk:
        parts = {str(name): self.fetch(blob.sha256) for name, blob in image.parts.items()}
        return lay_out_disk(
            parts, image_id=image.id, console=board.console, kernel_args=image.kernel_args
        )
