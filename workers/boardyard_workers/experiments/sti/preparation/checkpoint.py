# SPDX-License-Identifier: Apache-2.0
"""Reads a model's weights from safetensors."""

from typing import NamedTuple

import numpy as np
import safetensors

from boardyard_workers.experiments.sti.preparation.cores import Floats
from boardyard_workers.experiments.sti.preparation.source import MAX_LABELS, Source
from boardyard_workers.experiments.sti.preparation.transformer import (
    Classifier,
    Embeddings,
    Layer,
    Linear,
    Norm,
    Sublayer,
    Transformer,
)

MAX_TOKENS = 512
_FEWEST_TOKENS = 4
_LARGEST_WEIGHT = 1e4  # so that no sum of squares can overflow
_ANY = -1
_MISMATCH = "Check that config.json belongs with the weights."


class _Names(NamedTuple):
    layer: str
    projections: tuple[str, str, str]
    attention: tuple[str, str]
    """The writer and the norm."""
    neurons: str
    feed_forward: tuple[str, str]
    dense: str


_NAMES = {
    "bert": _Names(
        "bert.encoder.layer",
        ("attention.self.query", "attention.self.key", "attention.self.value"),
        ("attention.output.dense", "attention.output.LayerNorm"),
        "intermediate.dense",
        ("output.dense", "output.LayerNorm"),
        "bert.pooler.dense",
    ),
    "distilbert": _Names(
        "distilbert.transformer.layer",
        ("attention.q_lin", "attention.k_lin", "attention.v_lin"),
        ("attention.out_lin", "sa_layer_norm"),
        "ffn.lin1",
        ("ffn.lin2", "output_layer_norm"),
        "pre_classifier",
    ),
}


class _Checkpoint:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._config = source.config
        self._names = _NAMES[source.config.model_type]
        try:
            tensors = safetensors.deserialize(source.weights.read_bytes())  # type: ignore[no-untyped-call]
        except safetensors.SafetensorError as error:
            problem = f"{source.weights.name} is damaged ({error}). Download it again."
            raise source.refusal(problem) from None
        # BERT's first checkpoints have TensorFlow's names for a norm's vectors.
        self._tensors = {
            name.replace(".gamma", ".weight").replace(".beta", ".bias"): tensor
            for name, tensor in tensors
        }

    def tensor(self, name: str, *shape: int) -> Floats:
        if (tensor := self._tensors.pop(name, None)) is None:
            raise self._source.refusal(f"It lacks the weights {name}. Give a trained classifier.")
        found, kind = tensor["shape"], tensor["dtype"]
        if len(found) != len(shape) or any(
            want not in (_ANY, have) or not have for want, have in zip(shape, found, strict=True)
        ):
            raise self._source.refusal(f"{name} has the shape {found}. {_MISMATCH}")
        if kind not in ("F32", "F16", "BF16"):
            raise self._source.refusal(f"{name} is of {kind}. Give the model unquantised.")
        if kind == "BF16":  # the upper half of a float
            values = (np.frombuffer(tensor["data"], "<u2").astype("<u4") << 16).view("<f4")
        else:
            values = np.frombuffer(tensor["data"], "<f4" if kind == "F32" else "<f2")
        if not float(np.abs(values).max()) < _LARGEST_WEIGHT:
            fix = "Train the model again."
            raise self._source.refusal(f"{name} holds NaN, or absurdly large numbers. {fix}")
        return np.asarray(values.reshape(found), np.float32)

    def linear(self, name: str, rows: int, columns: int) -> Linear:
        weights = self.tensor(f"{name}.weight", rows, columns)
        return Linear(weights, self.tensor(f"{name}.bias", len(weights)))

    def norm(self, name: str) -> Norm:
        gain, bias = (self.tensor(f"{name}.{v}", self._config.hidden) for v in ("weight", "bias"))
        return Norm(gain, bias, self._config.layer_norm_eps)

    def embeddings(self) -> Embeddings:
        kind, hidden = self._config.model_type, self._config.hidden

        def table(name: str) -> Floats:
            return self.tensor(f"{kind}.embeddings.{name}_embeddings.weight", _ANY, hidden)

        segments = table("token_type")[:2] if kind == "bert" else np.empty((0, hidden), np.float32)
        norm = self.norm(f"{kind}.embeddings.LayerNorm")
        if len(positions := table("position")[:MAX_TOKENS]) < _FEWEST_TOKENS:
            raise self._source.refusal(f"It takes only {len(positions)} tokens. Choose another.")
        return Embeddings(table("word"), positions, segments, norm)

    def layer(self, index: int) -> Layer:
        names, config = self._names, self._config
        heads, hidden = config.heads, config.hidden

        def sublayer(readers: tuple[str, ...], inner: int, after: tuple[str, str]) -> Sublayer:
            prefix = f"{names.layer}.{index}."
            parts = [self.linear(prefix + name, inner, hidden) for name in readers]
            writer = self.linear(prefix + after[0], hidden, inner)
            return Sublayer(
                is_attention=len(readers) > 1,
                reader=np.hstack([part.weights.reshape(heads, -1, hidden) for part in parts]),
                reader_bias=np.hstack([part.bias.reshape(heads, -1) for part in parts]),
                writer=writer.weights.reshape(hidden, heads, -1),
                writer_bias=writer.bias,
                norm=self.norm(prefix + after[1]),
            )

        return (
            sublayer(names.projections, hidden, names.attention),
            sublayer((names.neurons,), config.neurons, names.feed_forward),
        )

    def layers(self) -> list[Layer]:
        layers = [self.layer(index) for index in range(self._config.layers)]
        if any(name.startswith(f"{self._names.layer}.{len(layers)}.") for name in self._tensors):
            raise self._source.refusal(
                f"The weights have more layers than config.json. {_MISMATCH}"
            )
        return layers

    def classifier(self) -> Classifier:
        hidden = self._config.hidden
        output = self.linear("classifier", _ANY, hidden)
        if not 2 <= len(output.bias) <= MAX_LABELS:
            fix = f"Give a classifier with 2 to {MAX_LABELS}."
            raise self._source.refusal(f"It has {len(output.bias)} outputs. {fix}")
        dense = self.linear(self._names.dense, hidden, hidden)
        return Classifier(dense, self._config.model_type == "bert", output)


def read_transformer(source: Source) -> Transformer:
    checkpoint, config = _Checkpoint(source), source.config
    classifier = checkpoint.classifier()
    return Transformer(
        checkpoint.embeddings(),
        checkpoint.layers(),
        classifier,
        [config.id2label.get(n, f"LABEL_{n}") for n in range(len(classifier.output.bias))],
    )
