# SPDX-License-Identifier: Apache-2.0
"""The `sti` command as a static program, which needs nothing of a board's image."""

import platform
from pathlib import Path

from boardyard_lab.builds import Input, kept_build, run_tool
from boardyard_lab.debian import COMPILERS, Progress, provide, quietly
from boardyard_lab.shipped import shipped_dir
from boardyard_workers.experiments import CheckFailedError

_FOLDERS = ("include", "core", "kernels", "lib", "tools")
_FLAGS = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-static", "-pthread")


def build_program(machine: str, progress: Progress = quietly) -> Path:
    """`machine` is what `uname -m` says on the board."""
    compiler = {platform.machine(): "gcc", "aarch64": "aarch64-linux-gnu-gcc"}.get(machine)
    if compiler is None:
        raise CheckFailedError(f"STI is not built for {machine}. Use the host or an arm64 board.")
    tools = provide(COMPILERS, progress)
    root = shipped_dir("firmware") / "sti"
    files = sorted(file for folder in _FOLDERS for file in (root / folder).glob("*.[ch]"))
    sources = [file.relative_to(root) for file in files if file.suffix == ".c"]

    def compile_into(out: Path) -> None:
        progress(f"Compiling STI for {machine}")
        run_tool([tools.program(compiler), *_FLAGS, *sources, "-lm", "-o", out / "sti"], cwd=root)

    inputs: list[Input] = [compiler, repr(tools.versions), *_FLAGS, *files]
    return kept_build("sti", inputs, compile_into) / "sti"
