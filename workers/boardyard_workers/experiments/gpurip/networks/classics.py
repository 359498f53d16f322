# SPDX-License-Identifier: Apache-2.0
"""LeNet, SqueezeNet 1.1 and MobileNet v1, with seeded weights.

They end before their softmax, which would squeeze most outputs below any bound on the error.
"""

import math
from collections.abc import Callable
from pathlib import Path

import numpy as np

from boardyard_schemas.problems import BadInputError, suggest
from boardyard_workers.experiments.gpurip.networks.network import Network, from_files
from boardyard_workers.experiments.gpurip.networks.param import Layer, text_of

_FP32_TAG = bytes(4)


class _Sketch:
    """Adds each layer after the last. A layer's blob has its name."""

    def __init__(self, seed: int, channels: int, side: int) -> None:
        shape = _settings({0: side, 1: side, 2: channels})
        self.layers = [Layer("Input", "data", (), ("data",), shape)]
        self.weights = bytearray()
        self._random = np.random.default_rng(seed)
        self._blob, self._channels = "data", channels

    def convolve(
        self, name: str, channels: int, size: int, stride: int = 1, pad: int = 0, relu: bool = True
    ) -> None:
        count = self._draw(channels, self._channels * size * size, relu)
        settings = {0: channels, 1: size, 3: stride, 4: pad, 5: 1, 6: count, 9: int(relu)}
        self._add("Convolution", name, settings)

    def convolve_depthwise(self, name: str, stride: int) -> None:
        channels = self._channels
        count = self._draw(channels, 9, relu=True)
        settings = {0: channels, 1: 3, 3: stride, 4: 1, 5: 1, 6: count, 7: channels, 9: 1}
        self._add("ConvolutionDepthWise", name, settings)

    def connect(self, name: str, outputs: int, side: int = 1, relu: bool = True) -> None:
        """`side` is the width and the height of what comes in."""
        count = self._draw(outputs, self._channels * side * side, relu)
        self._add("InnerProduct", name, {0: outputs, 1: 1, 2: count, 9: int(relu)})

    def pool(self, name: str, size: int) -> None:
        self._add("Pooling", name, {0: 0, 1: size, 2: 2})

    def average(self, name: str) -> None:
        self._add("Pooling", name, {0: 1, 4: 1})

    def fire(self, name: str, squeezed: int) -> None:
        self.convolve(f"{name}_squeeze", squeezed, 1)
        copies = (f"{name}_left", f"{name}_right")
        self.layers.append(Layer("Split", f"{name}_split", (self._blob,), copies))
        expanded = (f"{name}_expand1", f"{name}_expand3")
        for copy, branch, size in zip(copies, expanded, (1, 3), strict=True):
            self._blob, self._channels = copy, squeezed
            self.convolve(branch, 4 * squeezed, size, pad=size // 2)
        self.layers.append(Layer("Concat", name, expanded, (name,)))
        self._blob, self._channels = name, 8 * squeezed

    def save(self, folder: Path, name: str) -> Network:
        param, weights = folder / f"{name}.param", folder / f"{name}.bin"
        folder.mkdir(parents=True, exist_ok=True)
        param.write_text(text_of(self.layers))
        weights.write_bytes(self.weights)
        return from_files(param, weights)

    def _add(self, kind: str, name: str, settings: dict[int, int]) -> None:
        self.layers.append(Layer(kind, name, (self._blob,), (name,), _settings(settings)))
        self._blob = name

    def _draw(self, outputs: int, fan_in: int, relu: bool) -> int:
        """Scaled so that signals neither fade nor grow, however deep the network."""
        weights = self._random.standard_normal((outputs, fan_in))
        weights *= math.sqrt(2 if relu else 1) / np.linalg.norm(weights, axis=1, keepdims=True)
        biases = self._random.normal(0, 0.02, outputs)
        self.weights += _FP32_TAG + weights.astype("<f4").tobytes() + biases.astype("<f4").tobytes()
        self._channels = outputs
        return weights.size


def _settings(values: dict[int, int]) -> tuple[str, ...]:
    return tuple(f"{key}={value}" for key, value in values.items())


def _lenet(seed: int) -> _Sketch:
    net = _Sketch(seed, 1, 28)
    for number, channels in enumerate((20, 50), 1):
        net.convolve(f"conv{number}", channels, 5, relu=False)
        net.pool(f"pool{number}", 2)
    net.connect("fc1", 500, side=4)
    net.connect("scores", 10, relu=False)
    return net


def _squeezenet(seed: int) -> _Sketch:
    net = _Sketch(seed, 3, 227)
    net.convolve("conv1", 64, 3, stride=2)
    for number, squeezed in enumerate((16, 16, 32, 32, 48, 48, 64, 64), 2):
        if number in (2, 4, 6):
            net.pool(f"pool{number - 1}", 3)
        net.fire(f"fire{number}", squeezed)
    net.convolve("conv10", 1000, 1)
    net.average("scores")
    return net


def _mobilenet(seed: int) -> _Sketch:
    net = _Sketch(seed, 3, 224)
    net.convolve("conv1", 32, 3, stride=2, pad=1)
    for number, channels in enumerate((64, 128, 128, 256, 256, *[512] * 6, 1024, 1024), 2):
        net.convolve_depthwise(f"depthwise{number}", stride=2 if number in (3, 5, 7, 13) else 1)
        net.convolve(f"conv{number}", channels, 1)
    net.average("pool")
    net.connect("scores", 1000, relu=False)
    return net


_SKETCHES: dict[str, Callable[[int], _Sketch]] = {
    "lenet": _lenet,
    "squeezenet": _squeezenet,
    "mobilenet": _mobilenet,
}
BUILTIN = tuple(_SKETCHES)


def builtin(name: str, seed: int, folder: Path) -> Network:
    """Writes NAME.param and NAME.bin into the folder."""
    if name not in _SKETCHES:
        raise BadInputError.at((), f"There is no network {name}.", suggest(name, BUILTIN))
    return _SKETCHES[name](seed).save(folder, name)
