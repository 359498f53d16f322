# SPDX-License-Identifier: Apache-2.0
"""Our QEMU: Debian's source with the devices and the patches in firmware/platform/qemu."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import deque
from pathlib import Path

from boardyard_lab.builds import Input, build_path, cached_build, run_tool
from boardyard_lab.debian import Progress, Tools, fetch_source, provide, quietly
from boardyard_lab.debian.packages import apply_patch
from boardyard_lab.debian.sets import QEMU_TOOLS
from boardyard_lab.errors import LabError
from boardyard_lab.shipped import shipped_dir

_PROGRAM = "qemu-system-aarch64"
_SUITE, _SERIES = "bookworm", "7.2"
_OPTIONS = (
    *("--target-list=aarch64-softmmu", "--with-devices-aarch64=boardyard"),
    *("--without-default-features", "--without-default-devices"),
    *("--enable-tcg", "--enable-plugins", "--enable-slirp", "--enable-fdt=system"),
    *("--disable-debug-info", "--disable-install-blobs", "--with-git-submodules=ignore"),
    *("--cc=gcc", "--host-cc=gcc", "--cxx=false", "--with-pkgversion=Boardyard"),
)
_ADDED = {
    "bridge.c": "hw/arm",
    "hetero.c": "hw/arm",
    "hetero.h": "hw/arm",
    "hetero_bus.c": "hw/arm",
    "hetero_control.c": "hw/arm",
    "tamper.c": "accel/tcg",
    "tamper.h": "accel/tcg",
    "boardyard.mak": "configs/devices/aarch64-softmmu",
}
_LIBRARIES = (
    *("libfdt.so.1", "libglib-2.0.so.0", "libgmodule-2.0.so.0", "libpcre2-8.so.0"),
    *("libpixman-1.so.0", "libslirp.so.0", "libz.so.1"),
)
_WRAPPER = f"""\
#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
LD_LIBRARY_PATH="$here/lib" exec "$here/lib/{_PROGRAM}" "$@"
"""


def built_qemu() -> Path | None:
    """The program, if this host has built it. Never builds, and never uses the network."""
    folder = build_path("qemu", _inputs())
    return folder / _PROGRAM if folder.is_dir() else None


def build_qemu(progress: Progress = quietly) -> Path:
    """The program, built first if need be, which takes minutes."""

    def build(folder: Path) -> None:
        tools, tree = provide(QEMU_TOOLS, progress), folder / "tree"
        sources = _patched_source(tree, progress)
        progress("Configuring QEMU")
        _configure(tree, tools)
        _compile(tree, tools, progress)
        _install(tree, tools, folder)
        (folder / "sources.json").write_text(json.dumps(sources, indent=1))
        shutil.rmtree(tree)

    if not built_qemu():
        progress("Building QEMU with the bridge device. This host does so once, for some minutes")
    return cached_build("qemu", _inputs(), build) / _PROGRAM


def _ours() -> Path:
    return shipped_dir("firmware") / "platform/qemu"


def _inputs() -> list[Input]:
    return [_ours(), repr(QEMU_TOOLS), os.uname().machine, _SUITE, _WRAPPER, *_OPTIONS, *_LIBRARIES]


def _patched_source(tree: Path, progress: Progress) -> dict[str, str]:
    source = fetch_source("qemu", suite=_SUITE, progress=progress)
    version = (source.root / "VERSION").read_text().strip()
    if not version.startswith(f"{_SERIES}."):
        raise LabError(f"Debian {_SUITE} offers QEMU {version}, not {_SERIES}.")
    # The ROMs' sources are most of the tree, and none is built.
    shutil.copytree(source.root, tree, symlinks=True, ignore=shutil.ignore_patterns("roms"))
    for name, place in _ADDED.items():
        shutil.copy(_ours() / name, tree / place)
    for patch in sorted(_ours().glob("patches/*.patch")):
        apply_patch(patch, tree)
    return source.sources


def _within(tools: Tools) -> list[str]:
    """Starts a command that sees none of the user's compilers or flags, and yields to boards."""
    return ["env", "-i", f"PATH={tools.bin}:{os.defpath}", "LC_ALL=C", "nice"]


def _configure(tree: Path, tools: Tools) -> None:
    (tree / "build").mkdir()
    command = [*_within(tools), "../configure", *_OPTIONS]
    try:
        run_tool(command, cwd=tree / "build", with_stderr=True)
    except LabError as error:
        said = str(error).partition("\n")[2]
        raise LabError(f"QEMU could not be configured:\n{said}") from error


def _compile(tree: Path, tools: Tools, progress: Progress) -> None:
    last_lines: deque[str] = deque(maxlen=30)
    shown = -1
    with subprocess.Popen(
        [*_within(tools), "ninja", f"-j{len(os.sched_getaffinity(0))}", _PROGRAM],
        cwd=tree / "build",
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    ) as ninja:
        try:
            for line in ninja.stdout or ():
                if not (step := re.match(r"\[(\d+)/(\d+)\]", line)):
                    last_lines.append(line)
                elif (percent := 20 * int(step[1]) // int(step[2]) * 5) > shown:
                    shown = percent
                    progress(f"Compiling QEMU: {percent}%")
        except BaseException:
            ninja.terminate()  # it ends its compilers
            raise
    if ninja.returncode:
        raise LabError(f"QEMU did not compile:\n{''.join(last_lines)}")


def _install(tree: Path, tools: Tools, folder: Path) -> None:
    (folder / "lib").mkdir()
    run_tool([tools.program("strip"), tree / "build" / _PROGRAM, "-o", folder / "lib" / _PROGRAM])
    for name in _LIBRARIES:
        shutil.copy(tools.folder / "lib" / name, folder / "lib")
    (folder / _PROGRAM).write_text(_WRAPPER)
    (folder / _PROGRAM).chmod(0o755)
    run_tool([folder / _PROGRAM, "-device", "bridge,help"])


if __name__ == "__main__":
    try:
        print(build_qemu(lambda line: print(line, file=sys.stderr)))
    except LabError as error:
        sys.exit(str(error))
