# SPDX-License-Identifier: Apache-2.0
"""Programs for the GPU: LeNet through ncnn, Mesa and Linux's v3d driver, as in the `gpu` image."""

from boardyard_workers.experiments import BootedBoard, CheckFailedError, RunContext
from boardyard_workers.experiments.gpurip import networks

_INFERENCES = 10
# Compiling the shaders takes a minute, so they are kept until the next boot.
_SHADERS = "/tmp/shaders"
_HARNESS = f"MESA_SHADER_CACHE_DIR={_SHADERS} python3.13 -B -S -s /usr/lib/gpu-stack/harness.py"
_LOAD = "echo load ../lenet 1,28,28"
_INFER = "echo run ../lenet"


def _serving(folder: str, requests: str, answers: str = "/dev/null") -> str:
    return f"(cd {folder} && {{ {_LOAD}; {requests}; }} | {_HARNESS} 3>{answers})"


APP = _serving("app", _INFER)
STEADY_RIVAL = _serving("rival", f"while :; do {_INFER}; done")
# Each pause starts with an answer. Requests would otherwise queue up, and leave no pause at all.
_BURSTS = f"while read -r answer; do sleep 0.3; {_INFER}; done <answers"
BURSTY_RIVAL = f"ln -f two-inputs rival/inputs && {_serving('rival', _BURSTS, 'answers')}"


def install(context: RunContext, board: BootedBoard) -> None:
    if board.execute("modprobe v3d && chmod 666 /dev/dri/render*", check=False).status:
        raise CheckFailedError("This app or rival needs the GPU's stack. Use the image gpu.")
    network = networks.builtin("lenet", 1, context.scratch)
    (inputs := context.scratch / "inputs").write_bytes(network.random_inputs(1, _INFERENCES).data)
    for source, name in ((network.param, "lenet.param"), (network.weights, "lenet.bin")):
        board.put(source, name)
    board.put(inputs, "inputs")
    board.execute("chmod 644 lenet.* inputs && mkdir -m 777 first app rival")
    board.execute("ln inputs app && ln inputs rival && mkfifo rival/answers")
    board.execute(f"head -c {2 * inputs.stat().st_size // _INFERENCES} inputs >two-inputs")
    compiling = f"{_serving('first', 'true')} && chmod -R a+rwX {_SHADERS}"
    board.execute(f"[ -d {_SHADERS} ] || {{ {compiling}; }}")


def await_rival(board: BootedBoard) -> None:
    """It has answered once it has loaded the network, and only then uses the GPU."""
    board.execute("while sleep 1; [ ! -e rival/answer ] && pidof python3.13 >/dev/null; do :; done")
