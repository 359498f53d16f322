# SPDX-License-Identifier: Apache-2.0
"""Runs ncnn models on the GPU in fp32, to be timed or recorded. See /usr/bin/gpu-stack.

Each line of standard input is a request, whose answer goes to the file `answer`. A line on
descriptor 3 then says so. The model NAME is NAME.param and NAME.bin. Any failure ends it.
"""

# The board has no bytecode of Python's library, so pathlib would take seconds to import.
# ruff: noqa: PTH110, PTH123, PTH208

import os
import sys
import time
from math import prod


def status_bytes(path: str, key: str) -> int:
    """From a file of /proc that has lines like `key: 12 kB`, or else 0."""
    with open(path) as lines:
        for name, _, amount in (line.partition(":") for line in lines):
            if name == key:
                number, *unit = amount.split()
                return int(number) << {"": 0, "kB": 10, "KiB": 10, "MiB": 20}["".join(unit)]
    return 0


PYTHON_BYTES = status_bytes("/proc/self/status", "VmRSS")

import ncnn  # noqa: E402

TURNED_OFF = (
    *("fp16_packed", "fp16_storage", "fp16_arithmetic", "bf16_packed", "bf16_storage"),
    *("winograd_convolution", "sgemm_convolution"),
    # With it the CPU would reorder the output, which could then not be found in GPU memory.
    "packing_layout",
)


def now_ns() -> int:
    return time.clock_gettime_ns(time.CLOCK_MONOTONIC_RAW)


def gpu_bytes() -> int:
    """The buffer objects of this process. They are not among its resident pages."""
    paths = [f"/proc/self/fdinfo/{name}" for name in os.listdir("/proc/self/fdinfo")]
    return max(status_bytes(path, "drm-total-memory") for path in paths if os.path.exists(path))


def start_vulkan() -> None:
    if ncnn.create_gpu_instance() or not ncnn.get_gpu_count():
        sys.exit("Vulkan finds no GPU. Use a board that has a V3D.")


class Model:
    def __init__(self, name: str, shapes: list[tuple[int, ...]]) -> None:
        self.shapes = shapes
        self.input_bytes = 4 * sum(map(prod, shapes))
        self.net = net = ncnn.Net()
        net.opt.use_vulkan_compute = True
        net.opt.num_threads = 1
        for option in TURNED_OFF:
            setattr(net.opt, f"use_{option}", False)
        if net.load_param(f"{name}.param") or net.load_model(f"{name}.bin"):
            sys.exit("ncnn cannot load the model for the GPU.")
        for layer in net.layers():
            if layer.type != "Input" and not (layer.support_vulkan and net.opt.use_vulkan_compute):
                sys.exit(
                    f"ncnn would run the layer {layer.name} ({layer.type}) on the CPU, "
                    "where it cannot be recorded. Replace that layer."
                )
        self.inputs, self.outputs = net.input_names(), net.output_names()

    def infer(self, inputs: bytes) -> bytes:
        extractor, rest = self.net.create_extractor(), memoryview(bytearray(inputs))
        for blob, shape in zip(self.inputs, self.shapes, strict=True):
            size = 4 * prod(shape)
            # A Mat only borrows a buffer, and lacks ncnn's padding until it is cloned.
            extractor.input(blob, ncnn.Mat(rest[:size].cast("f", shape)).clone())
            rest = rest[size:]
        outputs = b""
        for blob in self.outputs:
            status, tensor = extractor.extract(blob)
            if status:
                sys.exit(f"ncnn failed to compute {blob} on the GPU, with status {status}.")
            outputs += memoryview(tensor).tobytes()
        return outputs

    def infer_in_new_memory(self, inputs: bytes) -> bytes:
        """ncnn's own pools hold what earlier inferences left."""
        device, options = ncnn.get_gpu_device(), self.net.opt
        blobs, staging = ncnn.VkBlobAllocator(device), ncnn.VkStagingAllocator(device)
        options.blob_vkallocator = options.workspace_vkallocator = blobs
        options.staging_vkallocator = staging
        outputs = self.infer(inputs)
        options.blob_vkallocator = options.workspace_vkallocator = None
        options.staging_vkallocator = None
        return outputs


class Harness:
    def __init__(self) -> None:
        self.models: dict[str, Model] = {}
        self.recorder: int | None = None
        self.most_gpu_bytes = 0

    def load(self, name: str, *shapes: str) -> list[str]:
        """A shape is like 3,224,224. One inference follows, as ncnn compiles some shaders late."""
        self.models.pop(name, None)
        start_ns = now_ns()
        start_vulkan()
        model = Model(name, [tuple(map(int, shape.split(","))) for shape in shapes])
        startup_ns = now_ns() - start_ns
        self.models[name] = model
        model.infer(bytes(model.input_bytes))
        return [f"startup_ns {startup_ns}"]

    def run(self, name: str) -> list[str]:
        """From the file `inputs` to the file `outputs`."""
        model, lines = self.models[name], []
        with open("inputs", "rb") as inputs, open("outputs", "wb") as outputs:
            while given := inputs.read(model.input_bytes):
                start_ns = now_ns()
                result = model.infer(given)
                lines.append(f"inference_ns {now_ns() - start_ns}")
                outputs.write(result)
        self.most_gpu_bytes = max(self.most_gpu_bytes, gpu_bytes())
        cpu_bytes = status_bytes("/proc/self/status", "VmHWM") - PYTHON_BYTES
        return [*lines, f"peak_bytes {cpu_bytes + self.most_gpu_bytes}"]

    def record(self, name: str) -> None:
        """One inference, as `run`, with a `log` that goes on from the last until `detach`."""
        if self.recorder is None:
            self.recorder = os.open("/dev/gpu_recorder", os.O_RDONLY)
        with open("inputs", "rb") as inputs, open("outputs", "wb") as outputs:
            outputs.write(self.models[name].infer_in_new_memory(inputs.read()))
        with open("log", "wb") as log:
            while entries := os.read(self.recorder, 1 << 18):
                log.write(entries)

    def detach(self) -> None:
        if self.recorder is not None:
            os.close(self.recorder)
        self.recorder = None


def serve() -> None:
    harness = Harness()
    for request, *words in map(str.split, sys.stdin):
        lines = getattr(harness, request)(*words) or ()
        with open("answer", "w") as answer:
            answer.writelines(f"{line}\n" for line in lines)
        os.write(3, b"\n")


if __name__ == "__main__":
    serve()
