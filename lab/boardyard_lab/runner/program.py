# SPDX-License-Identifier: Apache-2.0
"""Building the runner, and starting it on a board."""

import ipaddress
from pathlib import Path

from boardyard_lab.builds import Input, cached_build, run_tool
from boardyard_lab.debian import COMPILERS, Progress, provide, quietly
from boardyard_lab.shipped import shipped_dir

PATH_ON_BOARD = "/tmp/boardyard/bin/boardyard-runner"

_FLAGS = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-static", "-s")


def build_runner(progress: Progress = quietly, *, compiler: str = "aarch64-linux-gnu-gcc") -> Path:
    """The runner as a static program, which needs nothing of an image but its kernel."""
    tools = provide(COMPILERS, progress)
    folder = shipped_dir("firmware") / "platform/runner"
    sources = sorted(path.name for path in folder.glob("*.c"))

    def compile_into(out: Path) -> None:
        progress("Compiling the on-board runner")
        program = out / "boardyard-runner"
        run_tool([tools.program(compiler), *_FLAGS, *sources, "-o", program], cwd=folder)

    inputs: list[Input] = [compiler, repr(tools.versions), *_FLAGS, *sorted(folder.glob("*.[ch]"))]
    return cached_build("runner", inputs, compile_into) / "boardyard-runner"


def start_command(port: int, address: ipaddress.IPv4Interface | None) -> str:
    """A shell line that returns once the runner listens, or fails and says why.

    A board with no IPv4 address takes `address`.
    """
    fallback = f"--fallback-address {address} " if address else ""
    return f"{PATH_ON_BOARD} --listen 0.0.0.0 --port {port:d} {fallback}--background"
