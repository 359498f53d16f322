# SPDX-License-Identifier: Apache-2.0
"""A shard's matrices as bytes, in the order that the kernels read: see core/shard.h."""

import struct

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.sti.preparation.cores import Floats
from boardyard_workers.experiments.sti.preparation.quantising import Quantised, dictionary_zero

Matrices = Floats | Quantised
"""One for each shard."""

_ALIGNMENT = 64
_PANEL_ROWS = 16
_DICTIONARY_BYTES = 64
_OUTLIER = np.dtype([("row", "<u2"), ("column", "<u2"), ("excess", "<f4")])


def packed_matrix(matrices: Matrices, shard: int, bias: Floats | None = None) -> bytes:
    arrays = [] if bias is None else [bias.tobytes()]
    if isinstance(matrices, Quantised):
        arrays += _quantised_arrays(matrices, shard)
    else:
        panels = matrices[shard].reshape(-1, _PANEL_ROWS, matrices.shape[2])
        arrays.append(panels.swapaxes(1, 2).tobytes())
    return b"".join(array + bytes(-len(array) % _ALIGNMENT) for array in arrays)


def _quantised_arrays(matrices: Quantised, shard: int) -> list[bytes]:
    excess = matrices.excess[shard]
    rows, columns = np.nonzero(excess)
    outliers = np.rec.fromarrays([rows, columns, excess[rows, columns]], dtype=_OUTLIER)
    bits = len(matrices.dictionary).bit_length() - 1
    return [
        _planes(matrices.indexes[shard], bits),
        np.resize(matrices.dictionary + dictionary_zero(bits), _DICTIONARY_BYTES).tobytes(),
        matrices.scales[shard].tobytes(),
        struct.pack("<I", len(outliers)),
        outliers.tobytes(),
    ]


def _planes(indexes: NDArray[np.uint8], bits: int) -> bytes:
    # As [step][panel][group][row][column in step].
    steps = indexes.reshape(-1, _PANEL_ROWS, indexes.shape[1] // 32, 8, 4).transpose(3, 0, 2, 1, 4)
    numbers = np.zeros(steps.shape[1:], "<u8")
    for at, step in enumerate(steps):
        numbers |= step.astype("<u8") << at * bits
    return np.moveaxis(numbers[..., None].view(np.uint8)[..., :bits], 4, 2).tobytes()
