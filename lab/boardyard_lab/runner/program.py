# SPDX-License-Identifier: Apache-2.0
"""Building the runner, and starting it on a board."""

import ipaddress
from pathlib import Path

from boardyard_lab.debian import Progress, quietly
from boardyard_lab.shipped import shipped_dir
from boardyard_lab.static_programs import ARM64_COMPILER, build_static

PATH_ON_BOARD = "/tmp/boardyard/bin/boardyard-runner"


def build_runner(progress: Progress = quietly, *, compiler: str = ARM64_COMPILER) -> Path:
    return build_static(
        "boardyard-runner",
        shipped_dir("firmware") / "platform/runner",
        compiler=compiler,
        flags=["-s"],
        progress=progress,
        title="the on-board runner",
    )


def start_command(port: int, address: ipaddress.IPv4Interface | None) -> str:
    """A shell line that returns once the runner listens, or fails and says why.

    A board with no IPv4 address takes `address`.
    """
    fallback = f"--fallback-address {address} " if address else ""
    return f"{PATH_ON_BOARD} --listen 0.0.0.0 --port {port:d} {fallback}--background"
