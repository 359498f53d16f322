# SPDX-License-Identifier: Apache-2.0
"""Datasets as blobs: gzipped JSON."""

import gzip
from functools import lru_cache
from pathlib import Path

from boardyard_backend.store.blobs import BlobStore
from boardyard_schemas.analysis.datasets import Dataset


def store_dataset(blobs: BlobStore, data: Dataset) -> str:
    """Items that were frozen from the same runs share one blob."""
    with blobs.receive() as incoming:
        incoming.write(gzip.compress(data.model_dump_json().encode(), compresslevel=3, mtime=0))
        return incoming.commit().sha256


def stored_dataset(blobs: BlobStore, sha256: str) -> Dataset:
    return _read(blobs.path(sha256))


@lru_cache(maxsize=8)
def _read(path: Path) -> Dataset:
    return Dataset.model_validate_json(gzip.decompress(path.read_bytes()))
