# SPDX-License-Identifier: Apache-2.0
"""Reading what is to be booted from a board's disk."""

import re
import shutil
import struct
from dataclasses import dataclass
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.images.identity import SECTOR

_FILES = ("extlinux.conf", "kernel", "dtb", "initrd")
_FIRST_PARTITION = struct.Struct("<454xI")


@dataclass(frozen=True)
class BootFiles:
    parts: dict[str, Path]
    arguments: str

    @property
    def options(self) -> list[str]:
        """With which QEMU itself starts the kernel."""
        loading = [word for name, path in self.parts.items() for word in (f"-{name}", str(path))]
        return [*loading, "-append", self.arguments]


def read_boot_files(disk: Path, scratch: Path) -> BootFiles:
    """Raises ImageError unless the disk has a kernel and a device tree."""
    files = _unpack(disk, scratch)
    if not files.keys() >= {"extlinux.conf", "kernel", "dtb"}:
        raise ImageError("the disk has no kernel with a device tree")
    conf = files.pop("extlinux.conf").read_text(errors="replace")
    return BootFiles(files, " ".join(re.findall(r"^ *append ([ -~]*)", conf, re.MULTILINE)))


def _unpack(disk: Path, folder: Path) -> dict[str, Path]:
    """Those of the boot files that the first partition has."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with disk.open("rb") as file:
        [first_sector] = _FIRST_PARTITION.unpack(file.read(_FIRST_PARTITION.size))
    (folder / "disk").symlink_to(disk)  # debugfs takes what follows a ? in a path for options
    (folder / "script").write_text("".join(f"dump /{name} {name}\n" for name in _FILES))
    debugfs = provide(COMPILERS).program("debugfs")
    try:
        run_tool([debugfs, "-f", "script", f"disk?offset={first_sector * SECTOR}"], cwd=folder)
    except LabError as error:
        raise ImageError("the disk has no boot partition that can be read") from error
    paths = {name: folder / name for name in _FILES}
    return {name: path for name, path in paths.items() if path.exists() and path.stat().st_size}
