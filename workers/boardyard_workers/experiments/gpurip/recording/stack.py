# SPDX-License-Identifier: Apache-2.0
"""ncnn, Mesa and Linux's v3d driver on a board that runs the `gpu` image."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

import numpy as np

from boardyard_workers.experiments import BootedBoard, CheckFailedError
from boardyard_workers.experiments.gpurip.networks import Network, Part, Tensor
from boardyard_workers.experiments.gpurip.networks.cpu import Floats
from boardyard_workers.experiments.gpurip.recording.assembling import assemble
from boardyard_workers.experiments.gpurip.recording.observing import Observer

_FOLDER = "/tmp/gpu-stack"
_MOST_MAGIC_INPUTS = 6


class Inferences(NamedTuple):
    outputs: Floats
    startup_ns: int
    inference_ns: list[int]
    peak_bytes: int
    """Since the start, so ask before recording. It counts GPU memory, but not Python."""


class FullStack:
    """Entering starts it, which is slow. It then has the GPU until `unload` or the exit."""

    def __init__(self, board: BootedBoard, network: Network, scratch: Path) -> None:
        self._board, self._network, self._scratch = board, network, scratch
        self.startup_ns = 0
        """From creating the GPU instance until the network is loaded and compiled."""

    def __enter__(self) -> Self:
        try:
            self._ask("start")
            self.startup_ns = self._load("network", self._network.whole())
        except CheckFailedError:
            self.__exit__(CheckFailedError)
            raise
        return self

    def __exit__(self, failure: type[BaseException] | None, *_details: object) -> None:
        if failure is None:
            self.unload()
        elif issubclass(failure, CheckFailedError):
            with suppress(CheckFailedError):
                self.unload()

    def unload(self) -> None:
        """Ends the stack and unloads v3d. It may be called twice."""
        self._ask("stop")

    def size_bytes(self) -> dict[str, int]:
        return {name: sizes[0] for name, sizes in self._ask("sizes").items()}

    def run(self, inputs: Floats) -> Inferences:
        if inputs.shape[1:] != self._network.input_shape:
            raise ValueError(f"Inputs of {inputs.shape[1:]} do not fit {self._network.name}.")
        self._put("inputs", inputs.astype("<f4").tobytes())
        answer = self._ask("run network")
        output = Tensor(self._network.output_blob, self._network.output_shape)
        outputs = np.frombuffer(self._outputs([output] * len(inputs)), "<f4")
        return Inferences(
            outputs.reshape(len(inputs), *output.shape),
            self.startup_ns,
            answer["inference_ns"],
            answer["peak_bytes"][0],
        )

    def record(self, per_layer: bool, folder: Path) -> list[Path]:
        """Unsigned recordings, in the order in which to replay them."""
        folder.mkdir(parents=True, exist_ok=True)
        if not per_layer:
            return [self._record("network", self._network.whole(), folder)]
        recordings = []
        for layer in self._network.by_layer():
            # By itself, or its buffer object would hold the other layers' weights too.
            self._load("layer", layer)
            recordings.append(self._record("layer", layer, folder))
        return recordings

    def _record(self, model: str, part: Part, folder: Path) -> Path:
        observer = Observer(part.inputs, part.outputs)
        values = sum(tensor.size_bytes for tensor in part.inputs) // 4
        for seed in range(_MOST_MAGIC_INPUTS):
            magic = np.random.default_rng(seed).uniform(-1, 1, values).astype("<f4").tobytes()
            self._put("inputs", magic)
            self._ask(f"record {model}")
            observer.observe(self._take("log"), magic, self._outputs(part.outputs))
            if seed and not observer.doubts():
                break
        self._ask("detach")
        builder = assemble(part, observer.steps(), self._board.origin)
        return builder.save(folder / f"{part.name}.rec")

    def _load(self, model: str, part: Part) -> int:
        self._put(f"{model}.param", part.param.encode())
        self._put(f"{model}.bin", part.weights)
        shapes = (",".join(map(str, tensor.shape)) for tensor in part.inputs)
        return self._ask(" ".join(["load", model, *shapes]))["startup_ns"][0]

    def _ask(self, request: str) -> dict[str, list[int]]:
        done = self._board.execute(f"gpu-stack {request} 2>&1", check=False)
        if done.status == 127:
            raise CheckFailedError("This image has no GPU stack. Use the image gpu.")
        if done.status:
            said = done.stdout.strip() or "It ended without a word, perhaps for want of memory."
            raise CheckFailedError(f"The GPU stack failed to {request.split()[0]}: {said}")
        answer = defaultdict(list)
        for name, number in map(str.split, done.stdout.splitlines()):
            answer[name].append(int(number))
        return answer

    def _outputs(self, tensors: Sequence[Tensor]) -> bytes:
        outputs, size = self._take("outputs"), sum(tensor.size_bytes for tensor in tensors)
        if len(outputs) != size:
            raise CheckFailedError(f"The GPU gave {len(outputs):,} bytes, and the CPU {size:,}.")
        return outputs

    def _put(self, name: str, content: bytes) -> None:
        local = self._scratch / f"gpu-stack-{name}"
        local.write_bytes(content)
        self._board.put(local, f"{_FOLDER}/{name}")
        local.unlink()

    def _take(self, name: str) -> bytes:
        local = self._board.get(f"{_FOLDER}/{name}")
        content = local.read_bytes()
        local.unlink()
        return content
