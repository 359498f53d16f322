# SPDX-License-Identifier: Apache-2.0
"""Makes a layer's first shards stand in for all of it, though it was never trained to be cut."""

from dataclasses import replace

import numpy as np
import scipy.linalg

from boardyard_workers.experiments.sti.preparation.transformer import Floats, Sublayer

# The original weights count for as much as this many tokens for each column.
_PRIOR_TOKENS = 0.2


def ordered(sublayer: Sublayer, inner: Floats) -> Sublayer:
    """The same function, with the heads or neurons whose output varies most put first."""
    if sublayer.is_attention:
        contexts = (inner - inner.mean(axis=0)).reshape(len(inner), len(sublayer.reader), -1)
        variances = [
            np.sum((context.T @ context) * (writer.T @ writer))
            for context, writer in zip(
                contexts.swapaxes(0, 1), sublayer.writer.swapaxes(0, 1), strict=True
            )
        ]
        return sublayer.with_shards(np.argsort(-np.array(variances), kind="stable"))
    spread = inner.var(axis=0) * np.square(sublayer.flat_writer).sum(axis=0)
    order = np.argsort(-spread, kind="stable")
    return replace(
        sublayer,
        reader=sublayer.reader.reshape(len(order), -1)[order].reshape(sublayer.reader.shape),
        reader_bias=sublayer.reader_bias.ravel()[order].reshape(sublayer.reader_bias.shape),
        writer=np.take(sublayer.flat_writer, order, axis=1).reshape(sublayer.writer.shape),
    )


def repaired(narrow: Sublayer, inner: Floats, shortfall: Floats) -> Sublayer:
    """Refits the writer, by ridge regression, to make up what its output falls short by."""
    tokens, columns = inner.shape
    inner_mean, shortfall_mean = inner.mean(axis=0), shortfall.mean(axis=0)
    centred = inner - inner_mean
    gram = (centred.T @ centred).astype(np.float64)
    gram[np.diag_indices(columns)] += _PRIOR_TOKENS * np.trace(gram) / tokens + 1e-9
    change = scipy.linalg.cho_solve(scipy.linalg.cho_factor(gram), centred.T @ shortfall)
    change = change.astype(np.float32)
    return replace(
        narrow,
        writer=narrow.writer + change.T.reshape(narrow.writer.shape),
        writer_bias=narrow.writer_bias + shortfall_mean - inner_mean @ change,
    )
