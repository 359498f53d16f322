# SPDX-License-Identifier: Apache-2.0
"""The lab host's copies of the backend's blobs, each downloaded and checked once."""

from pathlib import Path

from boardyard_schemas.client import Client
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
