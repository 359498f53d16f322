# SPDX-License-Identifier: Apache-2.0
"""The actual image, as the key's owner reads it off the card. docs/formats/enigma-format.md."""

import struct
from collections.abc import Callable, Iterator
from itertools import groupby

import numpy as np
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import ChaCha20Poly1305

from boardyard_workers.experiments import CheckFailedError
from boardyard_workers.experiments.enigma.script import BLOCK_BYTES

_ROOTS, _ROOT_BYTES = (0, 8), 5 * BLOCK_BYTES
_NONCE_BYTES, _TAG_BYTES = 12, 16
_ROOT = struct.Struct("<Q6I")
_LEAVES, _LEAF_ENTRIES = 66, 507
_PLACE_BITS = 24


class Card:
    def __init__(self, read: Callable[[int, int], bytes], key: bytes) -> None:
        """`read` takes an offset and a size."""
        self._read, self._cipher = read, ChaCha20Poly1305(key)
        roots = [root for place in _ROOTS if (root := self._open(place, _ROOT_BYTES))]
        if not roots:
            raise CheckFailedError("The card has no root that this key opens.")
        root = max(roots, key=_ROOT.unpack_from)
        _, _, self.disk_blocks, _, self.k, count, self._actual = _ROOT.unpack_from(root)
        images = np.frombuffer(root, "<u4", count * (1 + _LEAVES), _ROOT.size).reshape(count, -1)
        self.lineages: list[int] = images[:, 0].tolist()
        self._leaves: list[list[int]] = images[:, 1:].tolist()
        self._entries = {place: self._leaf(place) for place in np.unique(images[:, 2:]).tolist()}

    def actual_image(self) -> Iterator[tuple[int, bytes]]:
        """By offset, all that is not zeros."""
        places = self._table(self._actual) % 2**_PLACE_BITS
        placed = np.flatnonzero(places).tolist()
        for _, run in groupby(enumerate(placed), lambda at: (at[1] - at[0], places[at[1]] - at[0])):
            blocks = [block for _, block in run]
            offset = int(places[blocks[0]]) * BLOCK_BYTES
            yield blocks[0] * BLOCK_BYTES, self._read(offset, len(blocks) * BLOCK_BYTES)

    def other_blocks(self) -> int:
        """In use, but not by the actual image: tables, and metadata that only sybils have."""
        entries = [self._table(image) for image in range(len(self._leaves))]
        tables = [each[each >> _PLACE_BITS == 0] for each in entries]
        others = np.setdiff1d(np.concatenate([*tables, *self._leaves]), [0, *tables[self._actual]])
        return len(others)

    def _table(self, image: int) -> np.ndarray:
        return np.concatenate([self._entries[place] for place in self._leaves[image][1:]])

    def _leaf(self, place: int) -> np.ndarray:
        if not place:
            return np.zeros(_LEAF_ENTRIES, np.int64)
        leaf = self._open(place, _NONCE_BYTES + 8 * _LEAF_ENTRIES + _TAG_BYTES)
        if not leaf:
            raise CheckFailedError(f"The table's leaf at block {place} is damaged.")
        return np.frombuffer(leaf, "<i8")

    def _open(self, place: int, size: int) -> bytes | None:
        sealed = self._read(place * BLOCK_BYTES, size)
        try:
            return self._cipher.decrypt(
                sealed[:_NONCE_BYTES], sealed[_NONCE_BYTES:], place.to_bytes(4, "little")
            )
        except InvalidTag:
            return None
