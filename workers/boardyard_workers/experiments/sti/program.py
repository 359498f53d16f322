# SPDX-License-Identifier: Apache-2.0
"""The `sti` command as a static program, which needs nothing of a board's image."""

import platform
from pathlib import Path

from boardyard_lab.debian import Progress, quietly
from boardyard_lab.shipped import shipped_dir
from boardyard_lab.static_programs import ARM64_COMPILER, build_static
from boardyard_workers.experiments import CheckFailedError


def build_program(machine: str, progress: Progress = quietly) -> Path:
    """`machine` is what `uname -m` says on the board."""
    compiler = {platform.machine(): "gcc", "aarch64": ARM64_COMPILER}.get(machine)
    if compiler is None:
        raise CheckFailedError(f"STI is not built for {machine}. Use the host or an arm64 board.")
    return build_static(
        "sti",
        shipped_dir("firmware") / "sti",
        compiler=compiler,
        flags=["-pthread", "-lm"],
        progress=progress,
        title=f"STI for {machine}",
    )
