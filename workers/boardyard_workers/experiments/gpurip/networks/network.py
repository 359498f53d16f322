# SPDX-License-Identifier: Apache-2.0
"""A network that ncnn has been seen to run, and the parts in which it can be recorded."""

import json
import math
import re
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.gpurip.networks import cpu
from boardyard_workers.experiments.gpurip.networks.cpu import Floats
from boardyard_workers.experiments.gpurip.networks.param import (
    Layer,
    loose_ends,
    read_layers,
    text_of,
)

Shape = tuple[int, ...]

MAX_WEIGHTS_BYTES = 128 << 20
MAX_INPUT_VALUES = 1 << 22
_SURVEY_S = 120
_SHAPE_KEYS = ("2", "11", "1", "0")
"""Where an Input layer says its channels, depth, height and width."""
_SHAPE_HINTS = "-23330="
_PATCHES = 4


class Tensor(NamedTuple):
    blob: str
    shape: Shape

    @property
    def size_bytes(self) -> int:
        return 4 * math.prod(self.shape)


class Part(NamedTuple):
    """A model that stands by itself: a whole network, or one layer."""

    name: str
    param: str
    weights: bytes
    inputs: Sequence[Tensor]
    outputs: Sequence[Tensor]


@dataclass(frozen=True)
class Network:
    name: str
    param: Path
    weights: Path
    layers: Sequence[Layer]
    shapes: Mapping[str, Shape]
    """By blob."""
    weights_ends: Sequence[int]
    """For each layer, where in the file its weights end."""

    @property
    def input_blob(self) -> str:
        return next(layer.tops[0] for layer in self.layers if layer.kind == "Input")

    @property
    def output_blob(self) -> str:
        return loose_ends(self.layers)[0]

    @property
    def input_shape(self) -> Shape:
        return self.shapes[self.input_blob]

    @property
    def output_shape(self) -> Shape:
        return self.shapes[self.output_blob]

    def random_inputs(self, seed: int, count: int) -> Floats:
        """Noise on a coarse pattern. Pooling would make all inputs of noise alone look alike."""
        random, shape = np.random.default_rng(seed), self.input_shape
        coarse = [min(size, _PATCHES) for size in shape]
        patches = np.ix_(*(np.arange(n) * k // n for n, k in zip(shape, coarse, strict=True)))
        inputs = np.empty((count, *shape), np.float32)
        for each in inputs:
            noise = random.normal(0, random.uniform(0.2, 1), shape)
            each[:] = random.uniform(-1, 1) + random.uniform(-1, 1, coarse)[patches] + noise
        return inputs

    def on_cpu(self, inputs: Floats) -> Floats:
        outputs = cpu.infer(text_of(self.layers), self.weights, inputs)
        return outputs.reshape(len(inputs), *self.output_shape)

    def whole(self) -> Part:
        inputs = [Tensor(self.input_blob, self.input_shape)]
        outputs = [Tensor(self.output_blob, self.output_shape)]
        return Part(self.name, text_of(self.layers), self.weights.read_bytes(), inputs, outputs)

    def by_layer(self) -> Iterator[Part]:
        """Each layer that computes. What a Split passes on keeps the name that it came with."""
        weights = self.weights.read_bytes()
        tensors = {blob: Tensor(blob, shape) for blob, shape in self.shapes.items()}
        number, start = 0, 0
        for layer, end in zip(self.layers, self.weights_ends, strict=True):
            if layer.kind == "Split":
                tensors |= dict.fromkeys(layer.tops, tensors[layer.bottoms[0]])
            elif layer.kind != "Input":
                number += 1
                yield Part(
                    f"{self.name}-{number:03}-{_plain(layer.name)}",
                    _alone(layer),
                    weights[start:end],
                    [tensors[blob] for blob in layer.bottoms],
                    [tensors[blob] for blob in layer.tops],
                )
            start = end


def from_files(param: Path, weights: Path, input_shape: Sequence[int] | None = None) -> Network:
    """`input_shape` is C, H, W, or fewer. By default the Input layer gives it."""
    for path in (param, weights):
        if not path.is_file():
            raise BadInputError.at((), "This is no file.", "Check its path.", str(path))
    if weights.stat().st_size > MAX_WEIGHTS_BYTES:
        message = f"It is larger than the limit of {MAX_WEIGHTS_BYTES >> 20} MiB."
        raise BadInputError.at((), message, "Use a smaller model.", weights.name)
    layers = read_layers(param)
    inputs, outputs = [each for each in layers if each.kind == "Input"], loose_ends(layers)
    if len(inputs) != 1 or len(outputs) != 1 or len(layers) < 2:
        message = (
            f"It has {len(inputs)} inputs, {len(outputs)} outputs "
            f"and {len(layers) - len(inputs)} other layers."
        )
        fix = "Give a network that computes one output from one input."
        raise BadInputError.at((), message, fix, param.name)
    shape = _declared_shape(inputs[0]) if input_shape is None else tuple(input_shape)
    if not 1 <= len(shape) <= 4 or min(shape) < 1 or math.prod(shape) > MAX_INPUT_VALUES:
        message = f"Its input has the shape {shape}." if shape else "Its input has no shape."
        fix = f"Give one as channels, height and width, of at most {MAX_INPUT_VALUES:,} values."
        raise BadInputError.at((), message, fix, param.name)
    found = _survey(layers, weights, shape, f"{param.name} with {weights.name}")
    shapes = {blob: tuple(sizes) for blob, sizes in found["shapes"].items()}
    name = _plain(param.stem.removesuffix(".ncnn"))
    return Network(name, param, weights, layers, shapes, found["ends"])


def _plain(name: str) -> str:
    """Fit for a file's name."""
    return re.sub(r"[^A-Za-z0-9.-]", "_", name)[:60]


def _declared_shape(layer: Layer) -> Shape:
    settings = dict(setting.partition("=")[::2] for setting in layer.settings)
    sizes = (settings.get(key, "0") for key in _SHAPE_KEYS)
    return tuple(int(size) for size in sizes if re.fullmatch(r"-?[1-9][0-9]{0,9}", size))


def _alone(layer: Layer) -> str:
    inputs = [Layer("Input", f"input{n}", (), (blob,)) for n, blob in enumerate(layer.bottoms)]
    settings = tuple(each for each in layer.settings if not each.startswith(_SHAPE_HINTS))
    return text_of([*inputs, layer._replace(settings=settings)])


def _survey(layers: Sequence[Layer], weights: Path, shape: Shape, source: str) -> Any:
    request = {"param": text_of(layers), "layers": [*map(_alone, layers)], "shape": shape}
    fix = "Check that the two files belong together, and the input's shape."
    try:
        done = subprocess.run(
            [sys.executable, "-P", cpu.__file__, weights.absolute()],
            input=json.dumps(request),
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_SURVEY_S,
        )
    except subprocess.TimeoutExpired as error:
        message = f"One inference takes more than {_SURVEY_S} s on the lab host's CPU."
        raise BadInputError.at((), message, "Use a smaller model.", source) from error
    if done.returncode:
        *before, last = ["", *done.stderr.splitlines()]
        if done.returncode < 0:
            before, last = [last], "ncnn crashes on this model."
        said = f" ncnn says: {before[-1].strip()}." if before and before[-1] else ""
        raise BadInputError.at((), last + said, fix, source)
    return json.loads(done.stdout)
