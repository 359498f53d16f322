# SPDX-License-Identifier: Apache-2.0
"""The programs that stand as apps and rivals, and how they are started on the board."""

import shlex
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from boardyard_workers.experiments import BootedBoard, CheckFailedError, RunContext
from boardyard_workers.experiments.psbox import inference
from boardyard_workers.experiments.psbox.params import App, Rival

APP_UID = 1000


@dataclass(frozen=True)
class Hardware:
    name: str
    bit: int
    rail: str


CPU = Hardware("cpu", 1, "cpu")
NET = Hardware("net", 2, "radio")
GPU = Hardware("gpu", 4, "gpu")


@dataclass(frozen=True)
class Program:
    hardware: Hardware
    command: str


_LIBRARY = "/usr/lib/aarch64-linux-gnu/libc.so.6"
_ZSTD = Program(CPU, f"zstd -9 --single-thread --no-asyncio -c {_LIBRARY} > /dev/null")
_UPLOAD = "nc 10.9.0.2 9000 < payload"

APPS: dict[App, Program] = {
    "gzip": Program(CPU, f"gzip -6 -c {_LIBRARY} > /dev/null"),
    "zstd": _ZSTD,
    "waves": Program(CPU, "psbox-waves render 4 2.5 > /dev/null"),
    "upload": Program(NET, f"{_UPLOAD}; sleep 0.3; {_UPLOAD}; sleep 0.3; {_UPLOAD}"),
    "lenet": Program(GPU, inference.APP),
}
"""Each does a fixed amount of work."""

RIVALS: dict[Rival, tuple[Program, ...]] = {
    "none": (),
    "xz": (Program(CPU, f"xz -T1 -6 -c {_LIBRARY} > /dev/null"),),
    "sha256sum": (Program(CPU, "sha256sum /dev/zero"),),
    "sort+zstd": (Program(CPU, "seq 30000 | sort -r > /dev/null"), _ZSTD),
    "bursts": (Program(CPU, "bzip2 -c payload > /dev/null; sleep 0.$((RANDOM % 20 + 10))"),),
    "nc": (Program(NET, "nc 10.9.0.2 9000 < /dev/zero"),),
    "httpd": (Program(NET, "far-end wget -q -O /dev/null http://10.9.0.1:8080/payload"),),
    "ping": (Program(NET, "ping -q -i 0.02 -s 1200 10.9.0.2"),),
    "inferences": (Program(GPU, inference.STEADY_RIVAL),),
    "inference-bursts": (Program(GPU, inference.BURSTY_RIVAL),),
}
"""Each is run again and again."""

_SERVERS = ["far-end nc -ll -p 9000 -e dd of=/dev/null bs=64k status=none", "httpd -f -p 8080"]
_LISTENING = "far-end netstat -ltn 2>&1 | grep -q :9000 && netstat -ltn 2>&1 | grep -q :8080"


@contextmanager
def beside(context: RunContext, app: App, rival: Rival) -> Iterator[None]:
    """Keeps the rival running, and the servers that it or the app sends to."""
    board = context.boards["main"]
    used = {program.hardware for program in (APPS[app], *RIVALS[rival])}
    board.execute(f"chmod 777 . && head -c 300000 {_LIBRARY} > payload")
    if GPU in used:
        inference.install(context, board)
    with ExitStack() as running:
        if NET in used:
            board.execute("far-end true && psbox attach radio0")
            running.enter_context(in_background(board, _SERVERS))
            board.execute(f"for try in $(seq 100); do {_LISTENING} && exit; sleep 0.1; done; false")
        # Or a boot's first run would also pay for unpacking the app from the disk.
        warm = f"/run/{app}.warm"
        if APPS[app].hardware is not GPU:
            board.execute(f"[ -e {warm} ] || {{ {APPS[app].command}; }} && touch {warm}")
        loops = [f"set -e; while :; do {program.command}; done" for program in RIVALS[rival]]
        with in_background(board, loops):
            if any(program.hardware is GPU for program in RIVALS[rival]):
                inference.await_rival(board)
            yield


def as_app(command: str) -> str:
    """As a user without privileges."""
    return f"su app -c {shlex.quote(command)}"


@contextmanager
def in_background(board: BootedBoard, commands: list[str]) -> Iterator[None]:
    """Fails the run if one of them does not last: an app would then have been measured alone."""
    starts = (
        f"setsid sh -c {shlex.quote(each)} > /dev/null 2>> background.log & echo $!;"
        for each in commands
    )
    pids = board.execute(" ".join([*starts, "true"])).stdout.split()
    yield
    if not pids:
        return
    alive = " && ".join(f"grep -q '^State:.[RSD]' /proc/{pid}/status" for pid in pids)
    groups = " ".join(f"-{pid}" for pid in pids)
    stop = f"{alive} || {{ cat background.log >&2; false; }} && kill -9 {groups}"
    if board.execute(stop, check=False).status:
        raise CheckFailedError("A program in the background ended early. The log says why.")
