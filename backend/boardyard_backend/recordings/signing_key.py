# SPDX-License-Identifier: Apache-2.0
"""The lab's signing key, which is made when it is first needed."""

from __future__ import annotations

import threading
from pathlib import Path
from typing import TYPE_CHECKING

from boardyard_schemas.drafts import drafting, sync_folder
from boardyard_schemas.recordings.listings import SigningKey

if TYPE_CHECKING:
    from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey


class LabKey:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._key: Ed25519PrivateKey | None = None
        self._lock = threading.Lock()

    def private(self) -> Ed25519PrivateKey:
        from boardyard_schemas.recordings import signing

        with self._lock:
            if self._key is None:
                if not self._path.exists():
                    self._make()
                self._key = signing.load_key(self._path)
            return self._key

    def public(self) -> SigningKey:
        from boardyard_schemas.recordings import signing

        key = self.private()
        return SigningKey(hex=signing.public_hex(key), pem=signing.public_pem(key))

    def _make(self) -> None:
        """It appears whole, so neither a crash nor a backup sees half a key."""
        from boardyard_schemas.recordings import signing

        with drafting(self._path) as draft:
            signing.save_key(signing.new_key(), draft)
        sync_folder(self._path.parent)
