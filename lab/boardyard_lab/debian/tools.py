# SPDX-License-Identifier: Apache-2.0
"""Sets of Debian packages, unpacked so that their programs run from where they lie."""

import json
import os
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

from boardyard_lab.builds import build_path, cache_dir, cached_build, run_tool
from boardyard_lab.debian.archive import Archive, Progress, quietly
from boardyard_lab.debian.mirror import host_architecture
from boardyard_lab.errors import LabError

# Packages need these only to install themselves or to run as system services.
NEVER_NEEDED = (
    *("adduser", "ca-certificates", "debconf*", "dpkg", "init-system-helpers", "lsb-base"),
    *("perl*", "python3", "systemd*", "sysvinit-utils", "ucf"),
)
_LIBRARY_GLOBS = ("lib/*-linux-gnu/*.so*", "usr/lib/*-linux-gnu/*.so*")
_UNSAFE_IN_PATH = ':;"$\n'
_WRAPPER = """\
#!/bin/sh
here=$(readlink -f "$0")
root=${{here%/bin/*}}/root
export LD_LIBRARY_PATH="${{root%/root}}/lib"
{exports}exec {command} "$@"
"""


@dataclass(frozen=True)
class ToolSet:
    """Packages to unpack together, and the programs to offer from them.

    In `programs` and `environment`, values are shell text in which `$root` is the unpacked tree.
    """

    name: str
    packages: tuple[str, ...]
    programs: Mapping[str, str] = field(default_factory=dict)
    environment: Mapping[str, str] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    """Globs for dependencies that these programs do without."""
    private_libraries: tuple[str, ...] = ()
    """Globs for libraries that lie outside the usual folders."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Text to write into the tree, by relative path."""
    suite: str = "bookworm"


@dataclass(frozen=True)
class Tools:
    """A tool set that is ready to use."""

    folder: Path
    versions: dict[str, str]

    @property
    def bin(self) -> Path:
        return self.folder / "bin"

    def program(self, name: str) -> Path:
        """A wrapper that becomes the program, so its process id is the program's."""
        return self._existing(self.bin / name)

    def file(self, relative: str) -> Path:
        """A file or folder by its place on a Debian system, such as `usr/share/qemu`."""
        return self._existing(self.folder / "root" / relative.lstrip("/"))

    def _existing(self, path: Path) -> Path:
        if not path.exists():
            raise LabError(f"{path} is missing. Delete {self.folder} to have it fetched again.")
        return path


def installed(toolset: ToolSet) -> Tools | None:
    """The set if it has been fetched. Never uses the network."""
    folder = build_path(toolset.name, _inputs(toolset))
    return _load(folder) if folder.is_dir() else None


def provide(toolset: ToolSet, progress: Progress = quietly) -> Tools:
    """The set, fetched first if need be. Safe to call from several threads and processes."""
    if any(character in str(cache_dir()) for character in _UNSAFE_IN_PATH):
        raise LabError(
            f"Programs cannot run from {cache_dir()}, whose name has one of {_UNSAFE_IN_PATH!r}. "
            "Set BOARDYARD_CACHE to another folder."
        )
    folder = cached_build(
        toolset.name, _inputs(toolset), lambda empty: _install(toolset, empty, progress)
    )
    return _load(folder)


def _inputs(toolset: ToolSet) -> list[str]:
    return [repr(toolset), os.uname().machine, _WRAPPER, *NEVER_NEEDED]


def _load(folder: Path) -> Tools:
    return Tools(folder, json.loads((folder / "versions.json").read_text()))


def _install(toolset: ToolSet, folder: Path, progress: Progress) -> None:
    archive = Archive(toolset.suite, host_architecture())
    without = (*NEVER_NEEDED, *toolset.without)
    packages = archive.index(progress).closure(toolset.packages, without=without)
    debs = archive.download(packages, folder / "debs", progress)
    progress(f"Unpacking {len(debs)} packages")
    root = folder / "root"
    contents = unpack_debs(debs, root)
    shutil.rmtree(folder / "debs")
    # The host's loader works only with the host's own C library; ours stays for the compilers.
    glibc = {Path(name).name for name in contents.get("libc6", [])}
    _gather_libraries(folder, (*_LIBRARY_GLOBS, *toolset.private_libraries), glibc)
    for relative, text in toolset.files.items():
        (root / relative).write_text(text)
    _write_wrappers(toolset, folder / "bin")
    versions = {package.name: package.version for package in packages}
    (folder / "versions.json").write_text(json.dumps(versions, indent=1))


def unpack_debs(debs: Mapping[str, Path], root: Path) -> dict[str, list[str]]:
    """Unpack every package into a new folder, and return the names of each one's files."""
    root.mkdir()

    def unpack(name: str) -> tuple[str, list[str]]:
        return name, run_tool(["dpkg-deb", "--vextract", debs[name], root]).splitlines()

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        contents = dict(pool.map(unpack, sorted(debs, key=lambda name: -debs[name].stat().st_size)))
    _keep_links_inside(root)
    return contents


def _keep_links_inside(root: Path) -> None:
    for path in list(root.rglob("*")):
        if path.is_symlink() and (target := path.readlink()).is_absolute():
            path.unlink()
            path.symlink_to(os.path.relpath(root / target.relative_to("/"), path.parent))


def _gather_libraries(folder: Path, globs: Iterable[str], left_out: set[str]) -> None:
    (folder / "lib").mkdir()
    found = {path.name: path for glob in globs for path in (folder / "root").glob(glob)}
    for name in found.keys() - left_out:
        (folder / "lib" / name).symlink_to(".." / found[name].relative_to(folder))


def _write_wrappers(toolset: ToolSet, folder: Path) -> None:
    folder.mkdir()
    exports = "".join(f'export {name}="{value}"\n' for name, value in toolset.environment.items())
    for name, command in toolset.programs.items():
        (folder / name).write_text(_WRAPPER.format(exports=exports, command=command))
        (folder / name).chmod(0o755)
