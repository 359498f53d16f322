# SPDX-License-Identifier: Apache-2.0
"""C programs that need nothing of a board's image but its kernel."""

from collections.abc import Sequence
from pathlib import Path

from boardyard_lab.builds import Input, cached_build, run_tool
from boardyard_lab.debian import COMPILERS, Progress, provide
from boardyard_lab.debian.sets import ARMV7

ARM64_COMPILER = "aarch64-linux-gnu-gcc"
ARMV7_COMPILER = "arm-linux-gnueabihf-gcc"

_FLAGS = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-static")
_WIDE_TYPES = ("-D_FILE_OFFSET_BITS=64", "-D_TIME_BITS=64")


def build_static(
    name: str,
    folder: Path,
    *,
    compiler: str,
    flags: Sequence[str],
    progress: Progress,
    title: str,
) -> Path:
    """Of all C files in the folder and below it, except `tests/`. It is cached by their content."""
    is_32_bit = compiler == ARMV7_COMPILER
    tools = provide(ARMV7 if is_32_bit else COMPILERS, progress)
    flags = [*flags, *(_WIDE_TYPES if is_32_bit else ())]
    found = sorted(path.relative_to(folder) for path in folder.rglob("*.[ch]"))
    files = [file for file in found if file.parts[0] != "tests"]
    sources = [file for file in files if file.suffix == ".c"]

    def compile_into(out: Path) -> None:
        progress(f"Compiling {title}")
        run_tool([tools.program(compiler), *_FLAGS, *sources, *flags, "-o", out / name], cwd=folder)

    inputs: list[Input] = [compiler, repr(tools.versions), *_FLAGS, *flags]
    return cached_build(name, [*inputs, *(folder / file for file in files)], compile_into) / name
