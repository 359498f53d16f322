# SPDX-License-Identifier: Apache-2.0
"""A Pi 4's GPU, V3D 4.2, modelled by the C program in v3d/. See docs/internals/virtual-gpu.md."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import ClassVar

from boardyard_lab.virtual.bridge import Device

_SOURCES = Path(__file__).with_name("v3d")
_FLAGS = (
    *("-std=c11", "-D_GNU_SOURCE", "-Wall", "-Wextra", "-Werror", "-O3", "-march=native"),
    # Each operation rounds by itself, as on a QPU, and none traps or sets errno.
    *("-ffp-contract=off", "-fno-trapping-math", "-fno-math-errno"),
)


class V3d(Device):
    name = "gpu"
    compatible = "brcm,2711-v3d"
    size = 0x9000
    regions: ClassVar[Mapping[str, range]] = {
        "hub": range(0x4000),
        "core0": range(0x4000, 0x8000),
        "bridge": range(0x8000, 0x8100),
    }
    takes_orders = True

    _program: ClassVar[Path | None] = None

    @classmethod
    def build(cls, progress: Callable[[str], None]) -> None:
        # Every Python model imports this module at power-on, and has no use for these.
        from boardyard_lab.builds import cached_build, run_tool
        from boardyard_lab.debian import COMPILERS, provide

        def compile_into(folder: Path) -> None:
            gcc = provide(COMPILERS, progress).program("gcc")
            progress("Building the model of the GPU")
            run_tool([gcc, *_FLAGS, *sorted(_SOURCES.rglob("*.c")), "-lm", "-o", folder / "v3d"])

        inputs = (_SOURCES, *_FLAGS, _host_features())
        cls._program = cached_build("v3d-model", inputs, compile_into) / "v3d"

    @classmethod
    def command(cls) -> list[str]:
        if not (cls._program and cls._program.exists()):
            cls.build(lambda _: None)
        return [str(cls._program)]


def _host_features() -> str:
    """The program uses all of this host's vector instructions, and hosts may share a cache."""
    found = re.search(r"^(flags|Features)\s*:.*", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return found[0] if found else ""
