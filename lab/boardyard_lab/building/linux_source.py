# SPDX-License-Identifier: Apache-2.0
"""Debian's source of Linux, and a working copy of it that follows our patches."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from boardyard_lab.builds import cached_build, run_tool
from boardyard_lab.debian import Progress, Unpacked
from boardyard_lab.debian.archive import Archive
from boardyard_lab.debian.packages import apply_patch, unpack_tarball
from boardyard_lab.images.stock_sources import KERNEL_SERIES, SUITE

_PACKAGE = f"linux-source-{KERNEL_SERIES}"
# A third of the tree, and of no use on an Arm board.
_LEFT_OUT = ("*/drivers/gpu/drm/amd/include/asic_reg",)
_PATCHED_FILE = re.compile(r"^(?:--- a|\+\+\+ b)/(\S+)", re.MULTILINE)


def fetch_linux(progress: Progress) -> Unpacked:
    def fetch(folder: Path) -> None:
        archive = Archive(SUITE, "arm64")
        package = archive.index(progress).package(_PACKAGE)
        downloads = folder / "downloads"
        deb = archive.download([package], downloads, progress)[_PACKAGE]
        progress(f"Unpacking Linux {package.version}")
        run_tool(["dpkg-deb", "--extract", deb, downloads])
        unpack_tarball(downloads / f"usr/src/{_PACKAGE}.tar.xz", folder / "root", exclude=_LEFT_OUT)
        shutil.rmtree(downloads)
        (folder / "sources.json").write_text(json.dumps({_PACKAGE: package.record}))

    folder = cached_build("linux", [SUITE, _PACKAGE], fetch)
    return Unpacked(folder / "root", json.loads((folder / "sources.json").read_text()))


def update_working_copy(
    copy: Path, original: Path, patches: Sequence[Path], added: Mapping[str, Path] = {}
) -> None:
    """Make `copy` the original with these patches and files, writing only what must change.

    It may be stopped at any point. Files are replaced, never edited, as they are hard links.
    """
    if not copy.exists():
        partial = copy.with_suffix(".partial")
        shutil.rmtree(partial, ignore_errors=True)
        shutil.copytree(original, partial, symlinks=True, copy_function=os.link)
        partial.rename(copy)
    ever_patched = copy / ".patched"
    ever_patched.touch()
    names = {*ever_patched.read_text().split(), *added}
    names |= {
        name for p in patches for name in _PATCHED_FILE.findall(p.read_text(errors="replace"))
    }
    with tempfile.TemporaryDirectory(dir=copy.parent) as folder:
        wanted = Path(folder)
        for name in names:
            if (source := added.get(name, original / name)).exists():
                (wanted / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(source, wanted / name)
        for patch in patches:
            apply_patch(patch, wanted)
        (wanted / ".patched").write_text("\n".join(sorted(names)))
        for name in (".patched", *names):
            _replace_if_changed(copy / name, wanted / name)


def _replace_if_changed(path: Path, wanted: Path) -> None:
    if not wanted.exists():
        path.unlink(missing_ok=True)
    elif not path.exists() or path.read_bytes() != wanted.read_bytes():
        path.parent.mkdir(parents=True, exist_ok=True)
        wanted.replace(path)
