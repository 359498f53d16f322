# SPDX-License-Identifier: Apache-2.0
"""Python packages for a board, where Debian has none."""

import json
import sys
from pathlib import Path
from zipfile import ZipFile

from boardyard_lab.builds import cached_build, file_sha256, run_tool
from boardyard_lab.debian import PIP, Progress, Unpacked, provide
from boardyard_lab.errors import LabError

# The Python and the C library of the boards' Debian can load these.
_TARGET = ("--python-version=3.13", "--platform=manylinux_2_28_aarch64")


def fetch_wheels(requirements: Path, progress: Progress) -> Unpacked:
    """One tree of the wheels that a pip requirements file pins by hash, without what they need."""

    def fetch(folder: Path) -> None:
        progress("Downloading Python packages")
        pip = [provide(PIP, progress).program("pip-from-wheel"), sys.executable, "download"]
        options = ["--require-hashes", "--no-deps", "--only-binary=:all:", *_TARGET]
        try:
            run_tool([*map(str, pip), *options, "--dest", folder, "--requirement", requirements])
        except LabError as error:
            raise LabError(f"pip could not fetch what {requirements} lists.\n{error}") from error
        sources = {}
        (folder / "root").mkdir()
        for wheel in sorted(folder.glob("*.whl")):
            name, version = wheel.name.split("-")[:2]
            sources[name] = f"{version} sha256:{file_sha256(wheel)}"
            with ZipFile(wheel) as archive:
                archive.extractall(folder / "root")
            wheel.unlink()
        (folder / "sources.json").write_text(json.dumps(sources))

    folder = cached_build("wheels", [requirements, *_TARGET], fetch)
    return Unpacked(folder / "root", json.loads((folder / "sources.json").read_text()))
