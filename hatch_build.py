# SPDX-License-Identifier: Apache-2.0
"""Puts the console and the shipped sources into a wheel. A checkout finds them in place."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SHIPPED = {
    "frontend/dist": "boardyard_backend/console_files",
    "firmware": "boardyard_lab/firmware",
    "lab/inventory": "boardyard_lab/inventory",
    "lab/campaigns": "boardyard_lab/campaigns",
    "lab/systems": "boardyard_lab/systems",
}

_NPM_FILES = ("package.json", "package-lock.json", "e2e/browser/package.json")
_LEFTOVER = re.compile(r"build|dist|node_modules|__pycache__|[.#].*|.*~")
_OLDEST_NODE = (20, 19)


class ShippedFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="boardyard-console-")
        if version == "editable":
            return
        root = Path(self.root)
        built = {"frontend/dist": _console(root, Path(self._scratch.name))}
        for source, target in SHIPPED.items():
            folder = built.get(source, root / source)
            for file in _files(folder):
                build_data["force_include"][str(file)] = f"{target}/{file.relative_to(folder)}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()


def _files(folder: Path) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if not _LEFTOVER.fullmatch(path.name):
            yield from _files(path) if path.is_dir() else [path]


def _console(root: Path, scratch: Path) -> Path:
    """Built afresh in a copy, so that it is never stale and the checkout stays as it was."""
    if not (root / "frontend/src").is_dir() and (root / "frontend/dist/index.html").is_file():
        return root / "frontend/dist"  # the Dockerfile builds it in a stage of its own
    _require_node()
    for file in (*(root / name for name in _NPM_FILES), *_files(root / "frontend")):
        copy = scratch / file.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    options = ("--workspace=frontend", "--include=dev", "--ignore-scripts")
    _npm(scratch, "ci", *options, "--no-audit", "--no-fund")
    _npm(scratch, "run", "build")
    return scratch / "frontend/dist"


def _require_node() -> None:
    if missing := [program for program in ("node", "npm") if shutil.which(program) is None]:
        found = f"PATH has no {' and no '.join(missing)}"
    else:
        version = subprocess.check_output(["node", "--version"], text=True).strip()
        if tuple(map(int, re.findall(r"\d+", version)[:2])) >= _OLDEST_NODE:
            return
        found = f"this Node is {version}"
    raise SystemExit(
        f"Building Boardyard's console needs Node {_OLDEST_NODE[0]}.{_OLDEST_NODE[1]} or later, "
        f"with npm, but {found}. Install them (on Debian 13: apt install nodejs npm), "
        "or install a wheel of Boardyard, which needs neither."
    )


def _npm(folder: Path, *arguments: str) -> None:
    done = subprocess.run(
        ["npm", "--no-update-notifier", *arguments],
        cwd=folder,
        env={**os.environ, "NODE_ENV": "production"},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
    )
    if done.returncode != 0:
        raise SystemExit(f"{done.stdout}\nBoardyard's console could not be built: npm failed.")
