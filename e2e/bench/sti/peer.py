# SPDX-License-Identifier: Apache-2.0
"""onnxruntime with a fused graph, int8 weights in a file of their own, and its best settings."""

import itertools
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import onnx
import onnxruntime as ort
from e2e.harness.onnx_bert import fused_graph, logits_of
from onnxruntime.quantization import QuantType, quantize_dynamic


@dataclass(frozen=True)
class Setting:
    graph: Path
    prepacks: bool

    def __str__(self):
        return f"{self.graph.stem}, prepacking {'on' if self.prepacks else 'off'}"

    def session(self, threads):
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL  # done ahead
        options.add_session_config_entry("session.disable_prepacking", f"{not self.prepacks:d}")
        return ort.InferenceSession(self.graph, options)


def float_session(model):
    return ort.InferenceSession(fused_graph(model).SerializeToString())


def settings(model, folder):
    """Signed and unsigned weights, each optimised for this CPU, with and without prepacking."""
    graphs = []
    for kind in (QuantType.QInt8, QuantType.QUInt8):
        quantised, graph = folder / "quantised.onnx", folder / f"{kind.name}.onnx"
        quantize_dynamic(
            fused_graph(model),
            quantised,
            op_types_to_quantize=["MatMul", "Attention"],
            weight_type=kind,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
        options = ort.SessionOptions()
        options.log_severity_level = 3
        options.optimized_model_filepath = str(graph)
        options.add_session_config_entry(
            "session.optimized_model_external_initializers_file_name", f"{graph.stem}.weights"
        )
        ort.InferenceSession(quantised, options)
        graphs.append(graph)
    return [Setting(*each) for each in itertools.product(graphs, (True, False))]


def warm_ms(session, encoding):
    start = time.perf_counter()
    logits = logits_of(session, encoding)
    return (time.perf_counter() - start) * 1e3, int(logits.argmax())


class ColdStart:
    """Waits as long as the flash takes for the peer's weights, then opens a session and answers.

    onnxruntime maps its files, so its reads cannot be paced from inside. It finds them in the page
    cache, and gets free what STI pays for: a process, its tokenizer, and the embeddings.
    """

    def __init__(self, setting, flash_mb_s):
        self._setting, self._flash_mb_s = setting, flash_mb_s
        graph = onnx.load(setting.graph, load_external_data=False).graph
        embedding = next(node for node in graph.node if node.op_type == "EmbedLayerNormalization")
        self.bytes = setting.graph.stat().st_size + sum(
            int(entry.value)
            for tensor in graph.initializer
            for entry in tensor.external_data
            if entry.key == "length" and tensor.name not in embedding.input
        )

    def ms(self, encoding):
        start = time.perf_counter()
        time.sleep(self.bytes / self._flash_mb_s / 1e6)
        session = self._setting.session(threads=1)
        logits_of(session, encoding)
        return (time.perf_counter() - start) * 1e3  # before the session is torn down


def quickest(candidates, trial, encodings):
    """`trial(candidate)` gives a function that times one input."""

    def median_ms(candidate):
        return statistics.median(map(trial(candidate), encodings))

    return min(candidates, key=median_ms)
