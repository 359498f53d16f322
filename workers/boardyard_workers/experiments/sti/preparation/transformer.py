# SPDX-License-Identifier: Apache-2.0
"""A BERT in NumPy, with each layer's weights arranged by shard."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.sti.preparation.cores import Floats, product

_ROWS_IN_CACHE = 64


class Batch:
    """Inputs' tokens end to end, with no padding. It is quickest with equal lengths together."""

    def __init__(self, ids: Sequence[Sequence[int]], segments: Sequence[Sequence[int]]) -> None:
        self.lengths = np.array([len(each) for each in ids])
        self.starts = np.cumsum(self.lengths) - self.lengths
        self.ids, self.segments = np.concatenate(ids), np.concatenate(segments)
        self.positions = np.arange(len(self.ids)) - np.repeat(self.starts, self.lengths)

    def runs(self) -> Iterator[tuple[slice, int]]:
        """The tokens of each stretch of inputs of one length, and that length."""
        start = 0
        for length, same in itertools.groupby(self.lengths):
            end = start + length * len(list(same))
            yield slice(start, end), length
            start = end

    def first(self, hidden: Floats) -> Floats:
        return np.asarray(hidden[self.starts])

    def mean(self, hidden: Floats) -> Floats:
        return np.asarray(np.add.reduceat(hidden, self.starts) / self.lengths[:, None], np.float32)


@dataclass(frozen=True)
class Norm:
    gain: Floats
    bias: Floats
    epsilon: float

    def __call__(self, values: Floats) -> Floats:
        centred: Floats = values - values.mean(axis=1, keepdims=True)
        variance = np.einsum("ij,ij->i", centred, centred) / values.shape[1]
        centred /= np.sqrt(variance + self.epsilon)[:, None]
        centred *= self.gain
        centred += self.bias
        return centred


@dataclass(frozen=True)
class Sublayer:
    """Attention or an FFN. Each shard reads the hidden state, and writes something back to it."""

    is_attention: bool
    reader: Floats
    """[shard, row, hidden]. A head's rows are its query's, key's and value's."""
    reader_bias: Floats
    writer: Floats
    """[hidden, shard, column]"""
    writer_bias: Floats
    norm: Norm

    @property
    def flat_writer(self) -> Floats:
        return self.writer.reshape(len(self.writer), -1)

    def with_shards(self, shards: slice | NDArray[np.intp]) -> Self:
        return replace(
            self,
            reader=self.reader[shards],
            reader_bias=self.reader_bias[shards],
            writer=np.ascontiguousarray(self.writer[:, shards]),
        )

    def activate(self, hidden: Floats, batch: Batch) -> Floats:
        """What the writer takes: the heads' contexts, or the neurons' outputs."""

        def finish(block: Floats, _: slice) -> None:
            block += self.reader_bias.ravel()
            if not self.is_attention:
                _apply_gelu(block)

        read = product(hidden, self.reader.reshape(-1, hidden.shape[1]).T, finish)
        return _attend(read, len(self.reader), batch) if self.is_attention else read

    def add_to(self, hidden: Floats, inner: Floats) -> Floats:
        """The new hidden state, before its norm."""

        def finish(block: Floats, rows: slice) -> None:
            block += self.writer_bias
            block += hidden[rows]

        return product(inner, self.flat_writer.T, finish)

    def __call__(self, hidden: Floats, batch: Batch) -> Floats:
        return self.norm(self.add_to(hidden, self.activate(hidden, batch)))


@dataclass(frozen=True)
class Embeddings:
    words: Floats
    positions: Floats
    segments: Floats
    """No rows, if the model has none."""
    norm: Norm

    def __call__(self, batch: Batch) -> Floats:
        summed = self.words[batch.ids] + self.positions[batch.positions]
        if len(self.segments):
            summed += self.segments[np.minimum(batch.segments, len(self.segments) - 1)]
        return self.norm(summed)


@dataclass(frozen=True)
class Linear:
    weights: Floats
    bias: Floats

    def __call__(self, values: Floats) -> Floats:
        return values @ self.weights.T + self.bias


@dataclass(frozen=True)
class Classifier:
    dense: Linear
    uses_tanh: bool
    output: Linear

    def __call__(self, hidden: Floats, batch: Batch) -> Floats:
        pooled = self.dense(batch.first(hidden))
        return self.output(np.tanh(pooled) if self.uses_tanh else np.maximum(pooled, 0))


Layer = tuple[Sublayer, ...]


@dataclass(frozen=True)
class Transformer:
    embeddings: Embeddings
    layers: Sequence[Layer]
    classifier: Classifier
    labels: Sequence[str]


def through(layers: Sequence[Layer], hidden: Floats, batch: Batch) -> Floats:
    for sublayer in itertools.chain.from_iterable(layers):
        hidden = sublayer(hidden, batch)
    return hidden


def _attend(projected: Floats, heads: int, batch: Batch) -> Floats:
    size = projected.shape[1] // heads // 3
    contexts = np.empty((len(projected), heads * size), np.float32)
    for tokens, length in batch.runs():
        stacked = projected[tokens].reshape(-1, length, heads, 3, size)
        queries, keys, values = stacked.transpose(3, 0, 2, 1, 4)
        scores = queries @ keys.swapaxes(2, 3) / math.sqrt(size)
        weights = np.exp(scores - scores.max(axis=3, keepdims=True))
        weights /= weights.sum(axis=3, keepdims=True)
        contexts[tokens] = (weights @ values).swapaxes(1, 2).reshape(-1, heads * size)
    return contexts


def _apply_gelu(values: Floats) -> None:
    """The tanh form is five times as quick as erf, and near enough for fitting."""
    slope = math.sqrt(2 / math.pi)
    for start in range(0, len(values), _ROWS_IN_CACHE):
        block = values[start : start + _ROWS_IN_CACHE]
        gate = block * block
        gate *= 0.044715 * slope
        gate += slope
        gate *= block
        np.tanh(gate, out=gate)
        gate += 1
        block *= gate
        block *= 0.5
