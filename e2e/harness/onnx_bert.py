# SPDX-License-Identifier: Apache-2.0
"""A Hugging Face classifier as a graph of onnxruntime's fused BERT operators: STI's peer.

It shares no code with STI's preparation, and all its arithmetic is onnxruntime's.
"""

import json

import numpy as np
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load_file
from workers.tests.sti.tiny import layer_names


class _Graph:
    def __init__(self, folder):
        self.config = json.loads((folder / "config.json").read_text())
        self.weights = load_file(folder / "model.safetensors")
        self.nodes, self.constants = [], []

    def node(self, operator, *inputs, outputs=1, **attributes):
        """An input is a value's name, or an array."""
        name = f"{operator}{len(self.nodes)}"
        named = []
        for at, each in enumerate(inputs):
            if not isinstance(each, str):
                self.constants.append(numpy_helper.from_array(each, f"{name}.{at}"))
            named.append(each if isinstance(each, str) else f"{name}.{at}")
        results = [name, f"{name}.unused"][:outputs]
        self.nodes.append(helper.make_node(operator, named, results, name, **attributes))
        return name

    def fused(self, operator, *inputs, **attributes):
        return self.node(operator, *inputs, domain="com.microsoft", **attributes)

    def pair(self, name):
        return self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]

    def multiply(self, values, name):
        weights, bias = self.pair(name)
        return self.node("MatMul", values, weights.T.copy()), bias

    def linear(self, values, name):
        return self.node("Add", *self.multiply(values, name))


def fused_graph(folder):
    """Takes `ids` and `segments`, each [1, tokens], and gives logits."""
    graph = _Graph(folder)
    config, kind = graph.config, graph.config["model_type"]
    epsilon = config.get("layer_norm_eps", 1e-12)
    heads = config.get("n_heads") or config["num_attention_heads"]
    words, positions, segments = (
        graph.weights.get(f"{kind}.embeddings.{name}_embeddings.weight", "")
        for name in ("word", "position", "token_type")
    )
    hidden = graph.fused(
        "EmbedLayerNormalization",
        *("ids", "segments" if kind == "bert" else "", words, positions, segments),
        *graph.pair(f"{kind}.embeddings.LayerNorm"),
        outputs=2,
        epsilon=epsilon,
    )

    def write_back(inner, writer, norm):
        product, bias = graph.multiply(inner, writer)
        return graph.fused(
            "SkipLayerNormalization", product, hidden, *graph.pair(norm), bias, epsilon=epsilon
        )

    layers = config.get("n_layers") or config["num_hidden_layers"]
    for layer in range(layers):
        *projections, output, first_norm, up, down, second_norm = layer_names(kind, layer)
        weights, biases = (
            np.concatenate(x) for x in zip(*map(graph.pair, projections), strict=True)
        )
        context = graph.fused("Attention", hidden, weights.T.copy(), biases, num_heads=heads)
        if layer == layers - 1:  # only the first token goes on, as in STI
            context, hidden = (
                graph.node("Gather", x, np.array([0]), axis=1) for x in (context, hidden)
            )
        hidden = write_back(context, output, first_norm)
        hidden = write_back(graph.fused("BiasGelu", *graph.multiply(hidden, up)), down, second_norm)

    first = graph.node("Gather", hidden, np.array(0), axis=1)
    dense, squash = ("bert.pooler.dense", "Tanh") if kind == "bert" else ("pre_classifier", "Relu")
    logits = graph.linear(graph.node(squash, graph.linear(first, dense)), "classifier")
    inputs = [
        helper.make_tensor_value_info(name, TensorProto.INT32, [1, "tokens"])
        for name in ("ids", "segments")
    ]
    outputs = [helper.make_tensor_value_info(logits, TensorProto.FLOAT, [1, "labels"])]
    return helper.make_model(
        helper.make_graph(graph.nodes, kind, inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)],
        ir_version=8,
    )


def logits_of(session, encoding):
    """`encoding` is from the tokenizers library."""
    inputs = {"ids": encoding.ids, "segments": encoding.type_ids}
    return session.run(None, {name: np.array([v], np.int32) for name, v in inputs.items()})[0][0]
