# SPDX-License-Identifier: Apache-2.0
"""Makes a layer's first shards stand in for all of it, though it was never trained to be cut."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.sti.preparation.cores import Floats, product
from boardyard_workers.experiments.sti.preparation.transformer import Batch, Sublayer

_PRIOR_TOKENS = 2
"""What the original weights count for in a fit."""
_FIRST_TOKEN_WEIGHT = 3
"""It is what classifiers read."""


class _Regression:
    """Ridge regression of what a writer should give on what it is given."""

    def __init__(self, inner: Floats, wanted: Floats, batch: Batch) -> None:
        weights = np.ones(len(inner), np.float32)
        weights[batch.starts] = _FIRST_TOKEN_WEIGHT
        self.inner_mean, self.wanted_mean = (weights @ x / weights.sum() for x in (inner, wanted))
        roots = np.sqrt(weights)[:, None]
        centred = (inner - self.inner_mean) * roots
        self._gram = product(centred.T, centred).astype(np.float64)
        ridge = _PRIOR_TOKENS * np.trace(self._gram) / len(inner) + 1e-9
        self._gram[np.diag_indices_from(self._gram)] += ridge
        self._cross = product(centred.T, wanted * roots)

    def solve(self) -> Floats:
        return np.linalg.solve(self._gram, self._cross).astype(np.float32)

    def explained_by(self, columns: NDArray[np.intp]) -> float:
        cross = self._cross[columns]
        return float(np.sum(cross * np.linalg.solve(self._gram[np.ix_(columns, columns)], cross)))


def ordered(sublayer: Sublayer, inner: Floats, batch: Batch) -> Sublayer:
    """The same function, with the heads or neurons that matter most put first."""
    if sublayer.is_attention:
        return sublayer.with_shards(_order_of_heads(sublayer, inner, batch))
    variances = inner.var(axis=0) * np.square(sublayer.flat_writer).sum(axis=0)
    order = np.argsort(-variances, kind="stable")
    return replace(
        sublayer,
        reader=sublayer.reader.reshape(len(order), -1)[order].reshape(sublayer.reader.shape),
        reader_bias=sublayer.reader_bias.ravel()[order].reshape(sublayer.reader_bias.shape),
        writer=np.take(sublayer.flat_writer, order, axis=1).reshape(sublayer.writer.shape),
    )


def _order_of_heads(attention: Sublayer, contexts: Floats, batch: Batch) -> NDArray[np.intp]:
    """Heads overlap, so the next is the one that explains most of what is still unexplained."""
    regression = _Regression(contexts, product(contexts, attention.flat_writer.T), batch)
    columns = np.arange(contexts.shape[1]).reshape(len(attention.reader), -1)
    order: list[int] = []
    while left := [head for head in range(len(columns)) if head not in order]:
        order.append(max(left, key=lambda h: regression.explained_by(columns[[*order, h]].ravel())))
    return np.array(order)


def repaired(narrow: Sublayer, inner: Floats, shortfall: Floats, batch: Batch) -> Sublayer:
    """Refits the writer to make up what its output falls short by."""
    regression = _Regression(inner, shortfall, batch)
    change = regression.solve()
    return replace(
        narrow,
        writer=narrow.writer + change.T.reshape(narrow.writer.shape),
        writer_bias=narrow.writer_bias + regression.wanted_mean - regression.inner_mean @ change,
    )
