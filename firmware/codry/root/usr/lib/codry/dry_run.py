# SPDX-License-Identifier: Apache-2.0
"""One inference of network.param and network.bin, from the file `inputs` to the file `outputs`.

Its argument is the input's shape, like 1,28,28. Run it under `codry cloud`.
"""

# The board has no bytecode of Python's library, so each import is slow.
# ruff: noqa: PTH123

import os
import sys

sys.path.append("/usr/lib/gpu-stack")
# Mesa frees the buffers in this cache by the clock, so no two runs would be alike.
os.environ["V3DV_MAX_BO_CACHE_SIZE"] = "0"

from harness import Model, start_vulkan

SIGSTOP = 19

start_vulkan()
model = Model("network", [tuple(map(int, sys.argv[1].split(",")))])
with open("inputs", "rb") as inputs, open("outputs", "wb") as outputs:
    outputs.write(model.infer(inputs.read()))
# Taking the stack down is no part of the recording.
os.kill(os.getpid(), SIGSTOP)
