# SPDX-License-Identifier: Apache-2.0
"""Debian packages as material for a build: binary ones of any architecture, and source ones.

Each request is fetched once and then kept at that version, with no further use of the network.
"""

import json
import os
import re
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.builds import cached_build, run_tool
from boardyard_lab.debian.archive import SOURCE, Archive, Progress, quietly
from boardyard_lab.debian.sets import UNPACKERS
from boardyard_lab.debian.tools import NEVER_NEEDED, provide, unpack_debs
from boardyard_lab.errors import LabError

_TARBALL = re.compile(r".*?(?:\.(?P<debian>debian)|\.orig-(?P<component>[\w-]+))?\.tar\.\w+")


@dataclass(frozen=True)
class Unpacked:
    root: Path
    """Shared with other builds: read it, and write elsewhere."""
    sources: dict[str, str]
    """The exact version and hash of each download."""


def fetch_packages(
    names: Sequence[str],
    *,
    suite: str,
    architecture: str = "arm64",
    component: str = "main",
    with_dependencies: bool = False,
    without: Sequence[str] = (),
    progress: Progress = quietly,
) -> Unpacked:
    """Binary packages in one tree. `without` has globs for dependencies to leave out."""

    def fetch(folder: Path) -> None:
        archive = Archive(suite, architecture, component)
        unwanted = (*NEVER_NEEDED, *without) if with_dependencies else ("*",)
        packages = archive.index(progress).closure(names, without=unwanted)
        debs = archive.download(packages, folder / "downloads", progress)
        progress(f"Unpacking {', '.join(names)}")
        unpack_debs(debs, folder / "root")
        _finish(folder, {package.name: package.record for package in packages})

    request = [suite, architecture, component, sorted(names), with_dependencies, sorted(without)]
    return _load(cached_build("packages", [repr(request)], fetch))


def fetch_source(name: str, *, suite: str, progress: Progress = quietly) -> Unpacked:
    """A source package's tree, with Debian's patches applied."""

    def fetch(folder: Path) -> None:
        archive = Archive(suite, SOURCE)
        listed = archive.index(progress).source_files(name)
        if any(file.name.endswith(".diff.gz") for file in listed):
            raise LabError(f"The source of {name} has Debian's format 1.0. Only 3.0 can be read.")
        tarballs = [file for file in listed if _TARBALL.fullmatch(file.name)]
        files = archive.download(tarballs, folder / "downloads", progress)
        progress(f"Unpacking the source of {name}")
        for file in sorted(files, key=_place_in_source):
            unpack_tarball(files[file], folder / "root" / _place_in_source(file))
        for patch in _debian_patches(folder / "root"):
            apply_patch(patch, folder / "root")
        _finish(folder, {file.name: file.record for file in tarballs})

    return _load(cached_build(f"source-{name}", [suite], fetch))


def unpack_tarball(tarball: Path, folder: Path, *, exclude: Sequence[str] = ()) -> None:
    """Make `folder` hold what the tarball does, or what its one top folder does."""
    staging = tarball.with_name(f"{tarball.name}.unpacked")
    staging.mkdir()
    options = ["--no-same-owner", *(f"--exclude={pattern}" for pattern in exclude)]
    path = f"{provide(UNPACKERS).bin}:{os.defpath}"
    run_tool(["tar", "--extract", *options, "--file", tarball], cwd=staging, env={"PATH": path})
    top = list(staging.iterdir())
    shutil.rmtree(folder, ignore_errors=True)
    (top[0] if len(top) == 1 and top[0].is_dir() else staging).rename(folder)


def apply_patch(patch: Path, tree: Path) -> None:
    """Apply a patch as `git diff` writes it. Lines may have moved, but must all match."""
    options = ["--strip=1", "--fuzz=0", "--batch", "--forward", "--no-backup-if-mismatch"]
    try:
        run_tool([provide(UNPACKERS).program("patch"), *options, "--input", patch], cwd=tree)
    except LabError as error:
        said = str(error).partition("\n")[2]
        raise LabError(f"{patch.name} does not apply:\n{said}") from error


def _place_in_source(tarball: str) -> str:
    match = _TARBALL.fullmatch(tarball)
    return (match and (match["debian"] or match["component"])) or ""


def _debian_patches(root: Path) -> list[Path]:
    series = root / "debian/patches/series"
    lines = series.read_text().splitlines() if series.exists() else []
    return [series.parent / words[0] for line in lines if (words := line.partition("#")[0].split())]


def _finish(folder: Path, sources: Mapping[str, str]) -> None:
    shutil.rmtree(folder / "downloads")
    (folder / "sources.json").write_text(json.dumps(sources, indent=1))


def _load(folder: Path) -> Unpacked:
    return Unpacked(folder / "root", json.loads((folder / "sources.json").read_text()))
