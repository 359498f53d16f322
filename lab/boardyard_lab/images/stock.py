# SPDX-License-Identifier: Apache-2.0
"""The stock image: Debian's arm64 kernel, BusyBox and the runner."""

import json
import re
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.builds import Input, cached_build
from boardyard_lab.debian import COMPILERS, Progress, provide, quietly
from boardyard_lab.errors import LabError
from boardyard_lab.images import tree
from boardyard_lab.images.bootstrap import RUNNER_IN_IMAGE, pad_runner
from boardyard_lab.images.stock_sources import MODULES, fetch_stock_sources
from boardyard_lab.runner.program import build_runner
from boardyard_lab.shipped import shipped_dir

# Both slow an emulated boot: the ciphers' self-tests, and a guard that a Cortex-A53 does not need.
_KERNEL_ARGS = "cryptomgr.notests kpti=0"
# An arm64 BusyBox cannot be asked here, but it keeps its applets' names in one sorted table.
_APPLET_TABLE = re.compile(rb"\[\0\[\[\0(?:[a-z][\w.-]*\0)+")


@dataclass(frozen=True)
class BuiltImage:
    parts: dict[str, Path]
    kernel_args: str
    sources: dict[str, str]
    """The exact version, and for what is copied in the hash, of each Debian package used."""
    signing_key: bytes = b""
    """The public key that went into it, if one did."""


def build_stock_image(progress: Progress = quietly) -> BuiltImage:
    """Build the image, or find it in the cache. The same sources give the same bytes."""
    debian = fetch_stock_sources(progress)
    runner = build_runner(progress)
    tools = provide(COMPILERS, progress)
    scripts = shipped_dir("firmware") / "platform/stock"
    sources: dict[str, str] = json.loads((debian / "sources.json").read_text())
    sources |= {name: tools.versions[name] for name in ("libc6-dev-arm64-cross", "gcc-12")}

    def assemble(folder: Path) -> None:
        progress("Assembling the stock image")
        busybox = _busybox(debian / "busybox")
        (folder / "initrd").write_bytes(tree.cpio_archive(busybox | _initrd(debian, scripts)))
        tree.write_ext4(busybox | _root(scripts, runner), folder / "rootfs", "stock", tools)

    inputs: list[Input] = [repr(sources), scripts, runner, Path(__file__), Path(tree.__file__)]
    built = cached_build("stock", [*inputs, *MODULES], assemble)
    parts = {"kernel": debian / "kernel", "initrd": built / "initrd", "rootfs": built / "rootfs"}
    return BuiltImage(parts, _KERNEL_ARGS, sources)


def busybox_applets(binary: bytes) -> list[str]:
    if not (table := _APPLET_TABLE.search(binary)):
        raise LabError("Cannot find the list of commands in Debian's BusyBox.")
    return table[0].decode().split("\0")[:-1]


def _busybox(program: Path) -> dict[str, tree.Entry]:
    """What the initrd and the root have in common."""
    binary = program.read_bytes()
    return {
        **{f"bin/{name}": tree.link("busybox") for name in busybox_applets(binary)},
        **dict.fromkeys(("proc", "root", "sys"), tree.FOLDER),
        "bin/busybox": tree.file(binary),
        "dev/console": tree.CONSOLE,
    }


def _initrd(debian: Path, scripts: Path) -> dict[str, tree.Entry]:
    modules = {
        f"modules/{order:02}-{name}.ko": tree.file((debian / f"{name}.ko").read_bytes())
        for order, name in enumerate(MODULES)
    }
    return {**modules, "init": tree.file((scripts / "init").read_bytes())}


def _root(scripts: Path, runner: Path) -> dict[str, tree.Entry]:
    return {
        **{f"etc/{path.name}": tree.file(path.read_bytes()) for path in scripts.glob("etc/*")},
        **dict.fromkeys(("mnt", "run", "tmp", "var"), tree.FOLDER),
        **dict.fromkeys(("sbin", "usr/bin", "usr/sbin"), tree.link("/bin")),
        "etc/passwd": tree.file(b"root::0:0:root:/root:/bin/sh\n"),
        "etc/group": tree.file(b"root:x:0:\n"),
        "etc/hosts": tree.file(b"127.0.0.1 localhost stock\n"),
        "etc/mtab": tree.link("/proc/self/mounts"),
        RUNNER_IN_IMAGE: tree.file(pad_runner(runner.read_bytes())),
    }
