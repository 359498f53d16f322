# SPDX-License-Identifier: Apache-2.0
"""The GPU's model multiplies matrices, beside NumPy. See docs/internals/virtual-gpu.md."""

import json
import statistics
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

sys.path += [str(Path(__file__).parents[2] / "plugins")]

from boardyard_lab.virtual.devices.gpu import V3d
from v3d_driver import running_gpu

SIDE, ROUNDS = 256, 9
# A workgroup is a row of the product, and an invocation one of its elements.
SHADER = """
    shr r0, rf2, -8
    shl rf3, r0, 2; sub r2, r0, r0
    shl r0, rf0, 10
    add rf4, r0, rf3; ; ldunif
    add rf5, r0, r5; ; ldunif
    add rf6, rf3, r5; ; ldunifrf.rf7
    xor rf8, r0, r0; ; ldunifrf.rf9
    again:
    add rf5, rf5, 4; mov tmua, rf5
    add rf6, rf6, rf7; mov tmua, rf6
    sub.pushz rf9, rf9, 1
    b.na0 again
    ; ; ldtmu.r0
    ; ; ldtmu.r1
    fadd rf8, rf8, r2; fmul r2, r0, r1
    fadd tmud, rf8, r2; ; ldunif
    add tmua, rf4, r5
"""


def seconds(work, clock=time.thread_time):
    """Of CPU time, so that a busy host matters less."""
    start = clock()
    work()
    return clock() - start


def model_clock():
    return int(Path(f"/proc/{gpu.model.process.pid}/schedstat").read_text().split()[0]) / 1e9


a, b = np.random.default_rng(1).random((2, SIDE, SIDE), np.float32)
V3d.build(print)
with tempfile.TemporaryDirectory() as folder, running_gpu(Path(folder, "log")) as gpu:
    product = gpu.put(np.zeros_like(a))
    uniforms = [gpu.put(a), gpu.put(b), 4 * SIDE, SIDE, product]
    pairs = [
        (
            seconds(lambda: gpu.compute(SHADER, uniforms, (SIDE, 1, 1), SIDE), model_clock),
            seconds(lambda: np.einsum("ik,kj->ij", a, b)),
        )
        for _ in range(ROUNDS)
    ]
    np.testing.assert_allclose(gpu.get(product, a.size, "f4"), (a @ b).ravel(), rtol=1e-5)
    instructions = gpu.order()["instructions"] / ROUNDS
model_s = statistics.median(ours for ours, _ in pairs)
figures = {
    "model_ms": 1e3 * model_s,
    "numpy_einsum_ms": 1e3 * statistics.median(theirs for _, theirs in pairs),
    "million_instructions_per_s": instructions / model_s / 1e6,
}
print(json.dumps({name: round(value, 1) for name, value in figures.items()}))
