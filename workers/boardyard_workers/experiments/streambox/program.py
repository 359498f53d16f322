# SPDX-License-Identifier: Apache-2.0
"""The `streambox` command for the lab host's own CPU. A board's comes with its image."""

from collections.abc import Sequence
from pathlib import Path

from boardyard_lab.builds import Input, cached_build, run_tool
from boardyard_lab.debian import COMPILERS, Progress, provide, quietly
from boardyard_lab.debian.sets import STREAMING
from boardyard_lab.shipped import shipped_dir

_FLAGS = ("-std=c11", "-D_GNU_SOURCE", "-O2", "-Wall", "-Wextra", "-Werror", "-pthread")
_FOLDERS = ("control", "core", "include", "kernels", "linux")


def build_program(progress: Progress = quietly, flags: Sequence[str] = ()) -> Path:
    """It finds ZeroMQ and libsodium in the lab's cache, so it runs only on this machine."""
    compilers, libraries = provide(COMPILERS, progress), provide(STREAMING, progress)
    folder = shipped_dir("firmware") / "streambox"
    files = sorted(file for name in _FOLDERS for file in (folder / name).rglob("*.[ch]"))
    shared = libraries.folder / "lib"
    options = [*_FLAGS, *flags, "-Iinclude", f"-idirafter{libraries.file('usr/include')}"]
    options += ["-lzmq", "-lsodium", f"-L{shared}", "-Wl,--allow-shlib-undefined"]
    # Unlike RUNPATH, the older RPATH also serves the libraries that ZeroMQ needs.
    options += ["-Wl,--disable-new-dtags", "-Xlinker", f"-rpath={shared}"]

    def compile_into(out: Path) -> None:
        progress("Compiling StreamBox-TZ")
        sources = [file.relative_to(folder) for file in files if file.suffix == ".c"]
        run_tool(
            [compilers.program("gcc"), *sources, *options, "-o", out / "streambox"], cwd=folder
        )

    inputs: list[Input] = [repr(compilers.versions), *options, *files]
    return cached_build("streambox", inputs, compile_into) / "streambox"
