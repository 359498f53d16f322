# SPDX-License-Identifier: Apache-2.0
"""Tiny classifiers with random weights, saved as Hugging Face saves them."""

import json
import random
import string

import numpy as np
from safetensors.numpy import save_file

from boardyard_workers.experiments.sti.preparation import Example

WORDS = ["film", "good", "bad", "plot", "slow", "warm", "dull", "very", "not", "the", "cafe"]
LETTERS = [*string.ascii_letters, *string.digits, *"éßσςйи한ᄒ\u1161\u11ab"]
PIECES = [
    *("[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"),
    *(*WORDS, *LETTERS, *string.punctuation, *"好电影。—"),
    *(f"##{each}" for each in (*LETTERS, "ing", "ly", "film")),
]
HIDDEN, HEADS, NEURONS, LAYERS, POSITIONS = 128, 4, 256, 3, 96

_LAYER_NAMES = {
    "bert": "bert.encoder.layer.{}.|attention.self.query attention.self.key attention.self.value "
    "attention.output.dense attention.output.LayerNorm intermediate.dense output.dense "
    "output.LayerNorm",
    "distilbert": "distilbert.transformer.layer.{}.|attention.q_lin attention.k_lin "
    "attention.v_lin attention.out_lin sa_layer_norm ffn.lin1 ffn.lin2 output_layer_norm",
}
_SIZE_NAMES = {
    "bert": ("hidden_size", "num_attention_heads", "intermediate_size", "num_hidden_layers"),
    "distilbert": ("dim", "n_heads", "hidden_dim", "n_layers"),
}


def layer_names(kind, layer):
    """Query, key, value, output, norm; then the FFN's two matrices and norm."""
    prefix, names = _LAYER_NAMES[kind].split("|")
    return [prefix.format(layer) + name for name in names.split()]


def tiny_weights(kind, labels):
    generator, tensors = np.random.default_rng(1), {}

    def linear(name, rows, columns):
        # Heavy tails give outliers, and uneven rows give neurons an order.
        weights = generator.standard_t(6, (rows, columns)) * generator.uniform(0.2, 1, (rows, 1))
        tensors[f"{name}.weight"] = weights / columns**0.5
        tensors[f"{name}.bias"] = generator.normal(0, 0.1, rows)

    def norm(name):
        tensors[f"{name}.weight"], tensors[f"{name}.bias"] = generator.normal(
            [[1], [0]], 0.1, (2, HIDDEN)
        )

    tables = {"word": len(PIECES), "position": POSITIONS, "token_type": 2}
    for name, rows in tables.items():
        if kind == "bert" or name != "token_type":
            tensors[f"{kind}.embeddings.{name}_embeddings.weight"] = generator.normal(
                size=(rows, HIDDEN)
            )
    norm(f"{kind}.embeddings.LayerNorm")
    for layer in range(LAYERS):
        *attention, first_norm, up, down, second_norm = layer_names(kind, layer)
        for name in attention:
            linear(name, HIDDEN, HIDDEN)
        linear(up, NEURONS, HIDDEN)
        linear(down, HIDDEN, NEURONS)
        norm(first_norm)
        norm(second_norm)
    linear("bert.pooler.dense" if kind == "bert" else "pre_classifier", HIDDEN, HIDDEN)
    linear("classifier", labels, HIDDEN)
    tensors["classifier.weight"] *= 8
    return {name: np.ascontiguousarray(values, np.float32) for name, values in tensors.items()}


def write_tiny_model(folder, kind="distilbert", labels=("no", "yes"), lowercase=True):
    folder.mkdir(parents=True, exist_ok=True)
    sizes = dict(zip(_SIZE_NAMES[kind], (HIDDEN, HEADS, NEURONS, LAYERS), strict=True))
    config = {"model_type": kind, "id2label": dict(enumerate(labels)), **sizes}
    (folder / "config.json").write_text(json.dumps(config, indent=2))
    (folder / "tokenizer_config.json").write_text(json.dumps({"do_lower_case": lowercase}))
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in PIECES), encoding="utf-8")
    save_file(tiny_weights(kind, len(labels)), folder / "model.safetensors")
    return folder


def tiny_examples(count, *, pairs=False, seed=0):
    choice = random.Random(seed)

    def sentence():
        return " ".join(choice.choices(WORDS, k=choice.randint(1, 30)))

    return [
        Example(sentence(), sentence() if pairs else None, choice.randrange(2))
        for _ in range(count)
    ]
