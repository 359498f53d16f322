# SPDX-License-Identifier: Apache-2.0
"""ncnn, loading one of ten small networks."""

import random
import sys
from itertools import pairwise

import numpy as np

from boardyard_workers.experiments.enigma.segments import Trace
from boardyard_workers.experiments.enigma.workloads.workshop import Workshop, command, listed_twice
from boardyard_workers.experiments.gpurip.networks.param import Layer, text_of

_NETWORKS = 10
_FLOAT32_FOLLOWS = bytes(4)
_LOADER = """
import os, sys, ncnn
for name in sys.argv[1:]:
    open(os.environ["BOARDYARD_MARK"]).close()
    net = ncnn.Net()
    net.opt.num_threads = 1
    if net.load_param(name + ".param") or net.load_model(name + ".bin"):
        sys.exit("ncnn cannot load " + name)
open(os.environ["BOARDYARD_MARK"]).close()
"""


def trace(workshop: Workshop) -> Trace:
    names = [f"network-{number}" for number in range(_NETWORKS)]
    for name in names:
        param, weights = _network(workshop.chooser)
        (workshop.folder / f"{name}.param").write_text(param)
        (workshop.folder / f"{name}.bin").write_bytes(weights)
    return listed_twice(workshop.trace([command(sys.executable, "-P", "-c", _LOADER, *names)]))


def _network(chooser: random.Random) -> tuple[str, bytes]:
    """A chain of 3 by 3 convolutions, as its two files."""
    generator = np.random.default_rng(chooser.getrandbits(32))
    channels = [3, *sorted(chooser.choices((16, 24, 32, 48, 64), k=chooser.randint(3, 8)))]
    layers, weights = [Layer("Input", "input", (), ("blob0",))], b""
    for n, (inputs, outputs) in enumerate(pairwise(channels)):
        count = 9 * inputs * outputs
        settings = (f"0={outputs}", "1=3", "5=1", f"6={count}", "9=1")
        layers.append(Layer("Convolution", f"conv{n}", (f"blob{n}",), (f"blob{n + 1}",), settings))
        with_biases = generator.normal(0, 0.1, count + outputs).astype("<f4")
        weights += _FLOAT32_FOLLOWS + with_biases.tobytes()
    return text_of(layers), weights
