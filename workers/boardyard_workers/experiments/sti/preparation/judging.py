# SPDX-License-Identifier: Apache-2.0
"""Gives each submodel a classifier, and measures submodels and shards against the whole model."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.special import log_softmax

from boardyard_workers.experiments.sti.preparation.cores import Floats
from boardyard_workers.experiments.sti.preparation.transformer import (
    Batch,
    Layer,
    Linear,
    Sublayer,
    Transformer,
    through,
)

_RIDGES = (0.03, 0.1, 0.3, 1, 3, 10)
"""As multiples of the features' mean variance, summed over the inputs."""


class Quality(NamedTuple):
    divergence: float
    accuracy: float


@dataclass(frozen=True)
class Sample:
    """Inputs, with the whole model's answers and the right ones."""

    batch: Batch
    logits: Floats
    labels: Sequence[int]

    def judge(self, logits: Floats) -> Quality:
        wanted, given = log_softmax(self.logits, axis=1), log_softmax(logits, axis=1)
        divergence = (np.exp(wanted) * (wanted - given)).sum(axis=1).mean()
        return Quality(float(divergence), float(np.mean(logits.argmax(axis=1) == self.labels)))


@dataclass(frozen=True)
class Head:
    pools_mean: bool
    linear: Linear
    qualities: Mapping[int, Quality]
    """By the shards' bits."""


def fit_head(
    fitting: Sample, hidden: Floats, held_out: Sample, trials: Mapping[int, Floats]
) -> Head:
    """Regresses the whole model's logits on a submodel's hidden state.

    `trials` has the held-out inputs' states, by bits. They choose the pooling and the ridge.
    """
    heads = []
    for pool in (Batch.first, Batch.mean):
        pooled = {bits: pool(held_out.batch, state) for bits, state in trials.items()}
        for linear in _regressions(pool(fitting.batch, hidden), fitting.logits):
            qualities = {bits: held_out.judge(linear(each)) for bits, each in pooled.items()}
            heads.append(Head(pool is Batch.mean, linear, qualities))
    return min(heads, key=lambda h: statistics.median(q.divergence for q in h.qualities.values()))


def _regressions(features: Floats, targets: Floats) -> Iterator[Linear]:
    mean = features.mean(axis=0)
    centred = (features - mean).astype(np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    along_axes = axes.T @ (centred.T @ targets)
    for ridge in _RIDGES:
        damped = variances + ridge * variances.mean() + 1e-9
        weights = (axes @ (along_axes / damped[:, None])).T.astype(np.float32)
        yield Linear(weights, targets.mean(axis=0) - weights @ mean)


def importances(model: Transformer, coarse: Sequence[Layer], batch: Batch) -> Iterator[list[float]]:
    """For each layer's shards: the logits' mean squared change when that one alone is coarse.

    Restoring one shard of a coarse model measures the same, but under all the others' noise.
    """
    hidden = model.embeddings(batch)
    wanted = model.classifier(through(model.layers, hidden, batch), batch)
    for depth, (layer, coarse_layer) in enumerate(zip(model.layers, coarse, strict=True)):
        changes = []
        for shard in range(len(layer[0].reader)):
            mixed = tuple(_mixed(*pair, shard) for pair in zip(layer, coarse_layer, strict=True))
            output = through([mixed, *model.layers[depth + 1 :]], hidden, batch)
            changes.append(float(np.square(model.classifier(output, batch) - wanted).mean()))
        yield changes
        hidden = through([layer], hidden, batch)


def _mixed(fine: Sublayer, coarse: Sublayer, shard: int) -> Sublayer:
    reader, writer = fine.reader.copy(), fine.writer.copy()
    reader[shard], writer[:, shard] = coarse.reader[shard], coarse.writer[:, shard]
    return replace(fine, reader=reader, writer=writer)
