# SPDX-License-Identifier: Apache-2.0
"""Dictionary quantisation with outliers kept.

Rounding column by column, each error is passed on to the columns that are left, as far as their
inputs can stand in for it (GPTQ, Frantar et al. 2023). No error is passed to another shard, so
shards at any bits can be mixed.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.sti.preparation.cores import Floats, spread

OUTLIER_SHARE = 0.001

_BLOCK_COLUMNS = 32
_DAMPING = 0.01
_LLOYD_ROUNDS = 50
_QUANTILES = 8192


def dictionary_zero(bits: int) -> int:
    """Entries are smaller than this in size. The kernels rely on it: see core/format.h."""
    return 16 if bits <= 3 else 32 if bits == 4 else 64


@dataclass(frozen=True)
class Quantised:
    """Matrices, as [matrix, row, column]. A weight is scale * dictionary[index] + excess."""

    dictionary: NDArray[np.int8]
    scales: Floats
    indexes: NDArray[np.uint8]
    excess: Floats
    """0, but for the outliers."""

    def weights(self) -> Floats:
        return self.dictionary.astype(np.float32)[self.indexes] * self.scales + self.excess

    def reshaped(self, matrices: int) -> "Quantised":
        def split(values: NDArray[np.generic]) -> tuple[int, int, int]:
            return matrices, -1, values.shape[2]

        return Quantised(
            self.dictionary,
            self.scales.reshape(split(self.scales)),
            self.indexes.reshape(split(self.indexes)),
            self.excess.reshape(split(self.excess)),
        )


class Quantiser:
    def __init__(self, weights: Floats, inputs: Floats) -> None:
        """`weights` is [matrix, row, column], and `inputs` [matrix, token, column]."""
        moments = np.array(spread(lambda each: each.T @ each, inputs), np.float64)
        energies = np.diagonal(moments, axis1=1, axis2=2)
        # The busiest columns go first, while many others are left to take their errors.
        self._order = np.argsort(-energies, axis=1, kind="stable")
        damping = _DAMPING + 0.1 * weights.shape[2] / inputs.shape[1]
        self._passing = np.array(
            [
                _error_passing(each[np.ix_(order, order)], damping)
                for each, order in zip(moments, self._order, strict=True)
            ]
        )
        self._spreads = np.sqrt(np.square(weights).mean(axis=2, keepdims=True)) + np.float32(1e-12)
        standard = (weights / self._spreads).swapaxes(1, 2)
        self._columns = np.take_along_axis(standard, self._order[:, :, None], axis=1)
        sizes = np.abs(self._columns)
        self._outliers = sizes > np.quantile(sizes, 1 - OUTLIER_SHARE)
        usual = np.sort(self._columns[~self._outliers])
        self._quantiles = usual[
            ((np.arange(_QUANTILES) + 0.5) * len(usual) // _QUANTILES).astype(int)
        ]

    def at_each(self, all_bits: Sequence[int]) -> dict[int, Quantised]:
        return dict(zip(all_bits, spread(self.at, all_bits), strict=True))

    def at(self, bits: int) -> Quantised:
        centroids = _centroids(self._quantiles, 2**bits)
        step = np.float32(max(np.abs(centroids).max(), 1e-6) / (dictionary_zero(bits) - 1))
        dictionary = np.rint(centroids / step).astype(np.int8)
        indexes, excess = self._round(self._columns / step, dictionary)
        back = np.argsort(self._order, axis=1)[:, :, None]
        scales = self._spreads * step
        return Quantised(
            dictionary,
            scales,
            np.ascontiguousarray(np.take_along_axis(indexes, back, axis=1).swapaxes(1, 2)),
            np.ascontiguousarray(np.take_along_axis(excess, back, axis=1).swapaxes(1, 2)) * scales,
        )

    def _round(
        self, columns: Floats, dictionary: NDArray[np.int8]
    ) -> tuple[NDArray[np.uint8], Floats]:
        """Leaves in `columns` what each weight was out by when it was rounded."""
        entries = dictionary.astype(np.float32)
        # Entries are whole, so the nearest one is the same throughout each half of a step.
        halves = np.arange(entries[0], entries[-1] + 1, 0.5) + 0.25
        nearest = np.abs(halves[:, None] - entries).argmin(axis=1).astype(np.uint8)
        indexes, errors = np.empty(columns.shape, np.uint8), np.empty_like(columns)
        for start in range(0, columns.shape[1], _BLOCK_COLUMNS):
            block = slice(start, start + _BLOCK_COLUMNS)
            columns[:, block] -= self._passing[:, block, :start] @ errors[:, :start]
            for at in range(block.start, block.stop):
                column = columns[:, at]
                column -= (self._passing[:, at, None, start:at] @ errors[:, start:at])[:, 0]
                half = (2 * (column - entries[0])).astype(np.intp)
                indexes[:, at] = nearest.take(half, mode="clip")
                column -= entries.take(indexes[:, at])
                errors[:, at] = np.where(self._outliers[:, at], 0, column)
        return indexes, columns - errors


def _error_passing(moments: NDArray[np.float64], damping: float) -> Floats:
    """[i, j] is how much of column j's error is taken from the later column i."""
    moments += np.eye(len(moments)) * (damping * np.diagonal(moments).mean() + 1e-9)
    factor = np.linalg.cholesky(np.linalg.inv(moments))
    passing: Floats = (factor / np.diagonal(factor)).astype(np.float32)
    return passing


def _centroids(values: Floats, count: int) -> NDArray[np.float64]:
    """Lloyd's algorithm on sorted values, from an even spread."""
    centroids = np.linspace(float(values[0]), float(values[-1]), 2 * count + 1)[1::2]
    sums = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    for _ in range(_LLOYD_ROUNDS):
        inner_edges = np.searchsorted(values, (centroids[1:] + centroids[:-1]) / 2)
        edges = np.concatenate([[0], inner_edges, [len(values)]])
        sizes = np.diff(edges)
        centroids = np.where(sizes, np.diff(sums[edges]) / np.maximum(sizes, 1), centroids)
    return centroids
