# SPDX-License-Identifier: Apache-2.0
"""Writes the shard file of docs/formats/sti-format.md. core/format.h is its other side."""

import struct
import zlib
from collections.abc import Sequence
from typing import BinaryIO

import numpy as np

from boardyard_workers.experiments.sti.preparation.cores import Floats
from boardyard_workers.experiments.sti.preparation.judging import Head
from boardyard_workers.experiments.sti.preparation.source import MAX_SHARDS
from boardyard_workers.experiments.sti.preparation.transformer import Layer, Transformer
from boardyard_workers.experiments.sti.preparation.vocabulary import Vocabulary

VERSION = 1

Extent = tuple[int, int, int]
"""An offset, a size and a checksum."""

_MAX_FIDELITIES = 6
_SECTOR = 512
_START = struct.Struct("<8sII")
_HEADER = struct.Struct(f"<I9If I{MAX_SHARDS}I I{_MAX_FIDELITIES}I 4x 3Q" + "QII" * 4)
_EXTENT = np.dtype([("offset", "<u8"), ("size", "<u4"), ("checksum", "<u4")])
_ENTRY = np.dtype(
    [
        ("norms", _EXTENT),
        ("head", _EXTENT),
        ("quality", "<f4", (_MAX_FIDELITIES, 2)),
        ("shards", _EXTENT, (_MAX_FIDELITIES, MAX_SHARDS, 2)),
    ]
)


class ShardFile:
    """The index comes first in the file, and is written last."""

    def __init__(
        self, file: BinaryIO, model: Transformer, widths: Sequence[int], fidelities: Sequence[int]
    ) -> None:
        self._file = file
        self._model = model
        self._widths = widths
        self._fidelities = fidelities
        self._entries = np.zeros((len(widths), len(model.layers)), _ENTRY)
        importance_bytes = 4 * len(model.layers) * widths[-1]
        self._index_bytes = _START.size + _HEADER.size + self._entries.nbytes + importance_bytes
        file.write(bytes(self._index_bytes))

    def add_readers(self, depth: int, bits: int, halves: Sequence[bytes]) -> None:
        shards = self._entries["shards"][:, depth, self._fidelities.index(bits)]
        for shard, half in enumerate(halves):
            shards[:, shard, 0] = self._add(half)

    def add_writers(self, depth: int, bits: int, halves: Sequence[bytes]) -> None:
        at = self._widths.index(len(halves)), depth, self._fidelities.index(bits)
        for shard, half in enumerate(halves):
            self._entries["shards"][at][shard, 1] = self._add(half)

    def add_submodel(self, depth: int, last_layer: Layer, head: Head) -> None:
        entry = self._entries[self._widths.index(len(last_layer[0].reader)), depth]
        norms = (_floats(sub.writer_bias, sub.norm.gain, sub.norm.bias) for sub in last_layer)
        entry["norms"] = self._add(b"".join(norms))
        pooling = struct.pack("<I", head.pools_mean)
        entry["head"] = self._add(pooling + _floats(head.linear.bias, head.linear.weights))
        entry["quality"][: len(self._fidelities)] = [head.qualities[b] for b in self._fidelities]

    def finish(self, vocabulary: Vocabulary, importance: Sequence[Sequence[float]]) -> None:
        model = self._model
        embeddings, dense, output = (
            model.embeddings,
            model.classifier.dense,
            model.classifier.output,
        )
        names = (label.replace("\0", " ").encode(errors="replace") for label in model.labels)
        extents = (
            *self._add(bytes(vocabulary)),
            *self._add(b"".join(name + b"\0" for name in names)),
            *self._add(_floats(embeddings.norm.gain, embeddings.norm.bias, embeddings.segments)),
            *self._add(_floats(dense.bias, dense.weights, output.bias, output.weights)),
        )
        words = self._add_rows(embeddings.words[: len(vocabulary)])
        positions = self._add_rows(embeddings.positions)
        heads, neurons, hidden = model.layers[0][1].reader.shape
        header = _HEADER.pack(
            self._index_bytes,
            *(len(model.layers), heads, hidden, neurons, len(model.labels)),
            *(len(vocabulary), len(embeddings.positions), len(embeddings.segments)),
            model.classifier.uses_tanh,
            embeddings.norm.epsilon,
            *_counted(self._widths, MAX_SHARDS),
            *_counted(self._fidelities, _MAX_FIDELITIES),
            *(self._file.tell(), words, positions),
            *extents,
        )
        index = header + self._entries.tobytes() + np.array(importance, "<f4").tobytes()
        self._file.seek(0)
        self._file.write(_START.pack(b"STISHARD", VERSION, zlib.crc32(index)) + index)

    def _add(self, content: bytes) -> Extent:
        self._file.write(bytes(-self._file.tell() % _SECTOR))
        offset = self._file.tell()
        self._file.write(content)
        return offset, len(content), zlib.crc32(content)

    def _add_rows(self, table: Floats) -> int:
        rows = map(_floats, table)
        return self._add(b"".join(row + struct.pack("<I", zlib.crc32(row)) for row in rows))[0]


def _floats(*arrays: Floats) -> bytes:
    return b"".join(array.astype("<f4").tobytes() for array in arrays)


def _counted(values: Sequence[int], room: int) -> list[int]:
    return [len(values), *values, *[0] * (room - len(values))]
