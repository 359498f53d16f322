# SPDX-License-Identifier: Apache-2.0
"""What the cloud gets in place of weights and inputs: numbers that say only where each belongs."""

import numpy as np
from numpy.typing import NDArray

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.gpurip.networks import Network

Words = NDArray[np.uint32]

# As in firmware/codry/cloud/buffers.h.
FIRST_WEIGHT, FIRST_INPUT, FIRST_ADDRESS = 0x3000_0000, 0x3400_0000, 0x5000_0000
_LEAST_VALUES = 16
_MOST_WEIGHTS_BYTES = 48 << 20
"""The replayer takes 64 MiB of inputs, and the network's own is up to 16."""
_ONLY_REORDERED = (
    *("Convolution", "ConvolutionDepthWise", "InnerProduct"),
    *("Deconvolution", "DeconvolutionDepthWise"),
)
"""Each one's weights begin with a word that is 0 for fp32."""


def for_weights(network: Network) -> Words:
    """A .bin file that depends on the layers alone. Raises BadInputError."""
    if network.weights_ends[-1] > _MOST_WEIGHTS_BYTES:
        fault = f"It has over {_MOST_WEIGHTS_BYTES >> 20} MiB of weights."
        raise BadInputError.at((), fault, "Use a smaller model.", network.weights.name)
    real = np.fromfile(network.weights, "<u4", network.weights_ends[-1] // 4)
    words = (FIRST_WEIGHT + np.arange(len(real))).astype("<u4")
    starts = [0, *network.weights_ends]
    for layer, start, end in zip(network.layers, starts, network.weights_ends, strict=False):
        if start == end:
            continue
        if layer.kind not in _ONLY_REORDERED or real[start // 4]:
            fault = f"The weights of {layer.name} ({layer.kind}) cannot stay with the client."
            fix = "Save them in fp32, and fold all but convolutions and inner products into those."
            raise BadInputError.at((), fault, fix, network.param.name)
        words[start // 4] = 0
    if min(np.count_nonzero(words), np.prod(network.input_shape)) < _LEAST_VALUES:
        fault = f"It has under {_LEAST_VALUES} weights or input values, which cannot be found."
        raise BadInputError.at((), fault, "Use a larger network.", network.param.name)
    return words


def for_input(network: Network) -> Words:
    return (FIRST_INPUT + np.arange(np.prod(network.input_shape))).astype("<u4")
