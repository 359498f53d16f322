# SPDX-License-Identifier: Apache-2.0
"""ncnn on the lab host's CPU, in fp32 and with its plainest convolutions.

A bad model can crash ncnn, so `survey` runs as a program: keep this file free of our packages.
"""

import ctypes
import io
import json
import resource
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

_MOST_SURVEY_GIB = 2
_NO_MEMORY = -100
"""ncnn's status for a blob that it could not make."""
_TURNED_OFF = (
    *("vulkan_compute", "fp16_packed", "fp16_storage", "fp16_arithmetic"),
    *("bf16_packed", "bf16_storage", "winograd_convolution"),
)


def infer(param: str, weights: Path, inputs: Floats) -> Floats:
    net = _net(param)
    if net.load_model(str(weights)):
        raise ValueError("ncnn cannot load the weights.")
    return np.array([_blobs(net, each, net.output_names())[0] for each in inputs], np.float32)


def survey(param: str, layers: Sequence[str], weights: Path, shape: Sequence[int]) -> object:
    """Where each layer's weights end in the file, and each blob's shape.

    `layers` has the text of a network for each layer.
    """
    import ncnn

    file = io.BytesIO(weights.read_bytes())
    pointer_in = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", ctypes.pythonapi)
    )

    class Reader(ncnn.DataReader):  # type: ignore[misc]
        def read(self, buffer: object, size: int) -> int:
            data = file.read(size)
            ctypes.memmove(pointer_in(buffer, None), data, len(data))
            return len(data)

    net, ends = _net(param), []
    for layer in layers:
        if _net(layer).load_model(Reader()):
            raise ValueError("The weights are too few, or are another network's.")
        ends.append(file.tell())
    if left := len(file.read()):
        raise ValueError(f"The weights have {left:,} bytes more than the layers take.")
    net.opt.lightmode = False
    net.load_model(str(weights))
    names = [blob.name for blob in net.blobs()]
    blobs = _blobs(net, np.zeros(shape, np.float32), names)
    return {"ends": ends, "shapes": {n: b.shape for n, b in zip(names, blobs, strict=True)}}


def _net(param: str) -> Any:
    import ncnn

    net = ncnn.Net()
    for option in _TURNED_OFF:
        setattr(net.opt, f"use_{option}", False)
    net.opt.num_threads = 1
    if net.load_param_mem(param):
        raise ValueError("ncnn cannot load the layers.")
    return net


def _blobs(net: Any, tensor: Floats, names: Sequence[str]) -> list[Floats]:
    import ncnn

    # A Mat only borrows an array, and lacks ncnn's padding until it is cloned.
    borrowed = np.ascontiguousarray(tensor, np.float32)
    extractor = net.create_extractor()
    extractor.input(net.input_names()[0], ncnn.Mat(borrowed).clone())
    blobs = []
    for name in names:
        status, blob = extractor.extract(name)
        if status == _NO_MEMORY:
            raise ValueError(f"{name} is empty, or takes over {_MOST_SURVEY_GIB} GiB to compute.")
        if status or blob.empty():
            raise ValueError(f"ncnn cannot compute {name} from an input of {tensor.shape}.")
        blobs.append(np.array(blob))
    return blobs


def _limit_memory() -> None:
    """A model of a few bytes can ask for all that the lab host has."""
    used = int(Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
    soft, hard = resource.getrlimit(resource.RLIMIT_AS)
    most = used + (_MOST_SURVEY_GIB << 30)
    if soft == resource.RLIM_INFINITY or most < soft:
        resource.setrlimit(resource.RLIMIT_AS, (most, hard))


if __name__ == "__main__":
    _limit_memory()
    try:
        print(json.dumps(survey(weights=Path(sys.argv[1]), **json.load(sys.stdin))))
    except ValueError as error:
        sys.exit(str(error))
