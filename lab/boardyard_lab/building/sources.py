# SPDX-License-Identifier: Apache-2.0
"""What can be told of the firmware sources at a glance, with no tool and no network."""

import hashlib
import os
import re
import shutil
import time
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

from boardyard_lab.builds import file_sha256
from boardyard_lab.shipped import shipped_dir

MAKEFILE = "system.mk"
_NOT_BUILT_FROM = re.compile(r"tests|build|__pycache__|[.#].*|.*(~|\.md)")
_CLOCK_GRAIN_S = 2
_IMAGES = re.compile(r"^IMAGES[ \t]*[:+]?=([^#\n]*)", re.MULTILINE)


def firmware_dir() -> Path:
    chosen = os.environ.get("BOARDYARD_FIRMWARE")
    return Path(chosen).expanduser().absolute() if chosen else shipped_dir("firmware")


def system_names(firmware: Path) -> list[str]:
    """Each system's folder, relative to `firmware`. The platform's own come first."""
    found = [
        *sorted(firmware.glob(f"platform/*/{MAKEFILE}")),
        *sorted(firmware.glob(f"*/{MAKEFILE}")),
    ]
    return [str(path.parent.relative_to(firmware)) for path in found]


def list_images(firmware: Path) -> dict[str, str]:
    """The summary of each image that can be built, by name."""
    images = {}
    for name, text in _makefiles_by_image(firmware):
        summary = re.search(rf"^{re.escape(name)}\.summary[ \t]*:?=(.*)", text, re.MULTILINE)
        images[name] = summary[1].strip() if summary else ""
    return images


def images_taking_recordings(firmware: Path) -> list[str]:
    needs = r"(\.\w+)?\.needs[ \t]*[:+]?=[^#\n]*\bRECORDINGS\b"
    return [
        name
        for name, text in _makefiles_by_image(firmware)
        if re.search(f"^{re.escape(name)}{needs}", text.replace("\\\n", " "), re.MULTILINE)
    ]


def _makefiles_by_image(firmware: Path) -> Iterator[tuple[str, str]]:
    for system in system_names(firmware):
        text = (firmware / system / MAKEFILE).read_text("utf-8-sig", "replace")
        for name in " ".join(_IMAGES.findall(text)).split():
            yield name, text


def source_files(folder: Path) -> Iterator[Path]:
    """The files that a build may read, relative to `folder` and in order."""
    for path in sorted(folder.iterdir()):
        if _NOT_BUILT_FROM.fullmatch(path.name):
            continue
        if path.is_dir():
            yield from (path.name / inner for inner in source_files(path))
        elif path.is_file():
            yield Path(path.name)


def copy_sources(folder: Path, copy: Path) -> None:
    for name in source_files(folder):
        (copy / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(folder / name, copy / name)


def folder_hash(folder: Path) -> str:
    listing = "".join(f"{name}\0{_file_hash(folder / name)}\n" for name in source_files(folder))
    return hashlib.sha256(os.fsencode(listing)).hexdigest()


def fingerprint(firmware: Path) -> str:
    """It changes whenever an image might: with the firmware, or with the code that builds it."""
    builders = (Path(__file__).parents[1] / name for name in ("building", "images", "runner"))
    hashes = "".join(map(folder_hash, (firmware, *builders)))
    return hashlib.sha256(hashes.encode()).hexdigest()


def _file_hash(path: Path) -> str:
    status = path.stat()
    if time.time() - status.st_ctime < _CLOCK_GRAIN_S:  # it could change again under this stamp
        return file_sha256(path)
    return _remembered_hash(path, (status.st_ino, status.st_ctime_ns))


@lru_cache(maxsize=20_000)
def _remembered_hash(path: Path, _stamp: tuple[int, int]) -> str:
    return file_sha256(path)
