# SPDX-License-Identifier: Apache-2.0
"""The root file system: BusyBox, Debian's packages, modules, and what the systems add."""

import hashlib
import os
import re
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from boardyard_lab.building.toolchain import Toolchain
from boardyard_lab.builds import Input, kept_build, run_tool
from boardyard_lab.debian import BUILD_TOOLS, provide
from boardyard_lab.errors import BuildError
from boardyard_lab.images import tree
from boardyard_lab.images.bootstrap import RUNNER_IN_IMAGE, pad_runner
from boardyard_lab.images.stock import busybox_applets
from boardyard_lab.runner.program import build_runner

_MERGED = {"bin": "usr/bin", "sbin": "usr/bin", "usr/sbin": "usr/bin", "lib": "usr/lib"}
_MOUNT_POINTS = ("home/app", "mnt", "proc", "root", "run", "sys", "tmp", "var")
_NOT_NEEDED = re.compile(
    r"usr/share/(doc/(?!.*/copyright$)|(bash-completion|gcc|gdb|info|lintian|locale|man)/)"
    r"|usr/share/initramfs-tools/|usr/lib/[^/]+/gconv/"
)
_MODULES = "usr/lib/modules"
_MODULE_INDEXES = ("modules.alias", "modules.dep", "modules.symbols")


def read_tree(folder: Path, names: Iterable[Path] | None = None) -> dict[str, tree.Entry]:
    """A folder's files and links, or those named, by their places in a root with a merged /usr."""
    paths = sorted(folder.rglob("*")) if names is None else [folder / name for name in names]
    entries = {}
    for path in paths:
        place = _merged(str(path.relative_to(folder)))
        if place in _MERGED or _NOT_NEEDED.match(place):
            continue
        if path.is_symlink():
            entries[place] = tree.link(str(path.readlink()))
        elif path.is_file():
            entries[place] = tree.file(path.read_bytes())
    return entries


def build_root(
    packages: Sequence[Path],
    additions: Mapping[str, tree.Tree],
    boot_modules: Sequence[str],
    toolchain: Toolchain,
) -> Path:
    """As ext4. Packages replace BusyBox's applets, and `additions`, by owner, replace both."""
    from_debian = {place: entry for root in packages for place, entry in read_tree(root).items()}
    applets = busybox_applets(from_debian["usr/bin/busybox"].content)
    entries = {
        **{f"usr/bin/{name}": tree.link("busybox") for name in applets},
        **from_debian,
        **_without_clashes(additions),
        **{name: tree.link(f"/{target}") for name, target in _MERGED.items()},
        **dict.fromkeys(_MOUNT_POINTS, tree.FOLDER),
        "dev/console": tree.CONSOLE,
        "etc/mtab": tree.link("/proc/self/mounts"),
        "etc/modules": tree.file("".join(f"{name}\n" for name in boot_modules).encode()),
        RUNNER_IN_IMAGE: tree.file(pad_runner(build_runner(toolchain.progress).read_bytes())),
    }
    _require_modules(boot_modules, entries)

    def assemble(folder: Path) -> None:
        toolchain.progress("Assembling the root file system")
        whole = entries | _module_indexes(entries, folder / "modules")
        tree.write_ext4(whole, folder / "rootfs", "lab", toolchain.compilers)

    listing = [(n, e.mode, hashlib.sha256(e.content).digest()) for n, e in sorted(entries.items())]
    inputs: list[Input] = [repr(listing), Path(__file__), Path(tree.__file__)]
    return kept_build("root", inputs, assemble) / "rootfs"


def _merged(place: str) -> str:
    for folder, target in _MERGED.items():
        if place.startswith(f"{folder}/"):
            return target + place.removeprefix(folder)
    return place


def _without_clashes(additions: Mapping[str, tree.Tree]) -> dict[str, tree.Entry]:
    entries: dict[str, tree.Entry] = {}
    owners: dict[str, str] = {}
    for owner, added in additions.items():
        for place, entry in added.items():
            if entries.setdefault(place, entry) != entry:
                raise BuildError(f"Both {owners[place]} and {owner} add /{place}. Rename one.")
            owners[place] = owner
    return entries


def _require_modules(names: Sequence[str], entries: tree.Tree) -> None:
    built = {Path(place).stem.replace("-", "_") for place in entries if place.endswith(".ko")}
    if missing := [name for name in names if name.replace("-", "_") not in built]:
        raise BuildError(f"BOOT_MODULES names {missing[0]}, but no such module was built.")


def _module_indexes(entries: tree.Tree, scratch: Path) -> dict[str, tree.Entry]:
    """What modprobe reads."""
    modules = {place: entry for place, entry in entries.items() if place.startswith(f"{_MODULES}/")}
    if not modules:
        return {}
    for place, entry in modules.items():
        (scratch / place).parent.mkdir(parents=True, exist_ok=True)
        (scratch / place).write_bytes(entry.content)
    (folder,) = (scratch / _MODULES).iterdir()
    run_tool([provide(BUILD_TOOLS).program("depmod"), "--basedir", scratch / "usr", folder.name])
    indexes = {}
    for name in _MODULE_INDEXES:
        # depmod keeps the order in which the disk lists out-of-tree modules.
        lines = sorted((folder / name).read_bytes().splitlines(keepends=True))
        indexes[os.path.relpath(folder / name, scratch)] = tree.file(b"".join(lines))
    shutil.rmtree(scratch)
    return indexes
