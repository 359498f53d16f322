# SPDX-License-Identifier: Apache-2.0
"""What the GPU's firmware does on a real Pi: it loads what the cores are to run."""

import re
import shutil
import struct
from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import BUILD_TOOLS, COMPILERS, provide
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.images.identity import SECTOR
from boardyard_lab.virtual.emulator import qemu_option

_FILES = ("extlinux.conf", "kernel", "dtb", "initrd")
_FIRST_PARTITION = struct.Struct("<454xI")
_ROOM = {
    "firmware": range(0x0100_0000),
    "dtb": range(0x0100_0000, 0x0200_0000),
    "kernel": range(0x0200_0000, 0x0800_0000),
    "initrd": range(0x0800_0000, 0x1000_0000),
}
"""Where TF-A expects each. Its secure payload lies after them."""


def boot_options(disk: Path, firmware: Path | None, scratch: Path) -> list[str]:
    """QEMU's options to boot the disk. Raises ImageError if it has nothing that a Pi can start."""
    files = _unpack(disk, scratch)
    if not files.keys() >= {"extlinux.conf", "kernel", "dtb"}:
        raise ImageError("the disk has no kernel with a device tree")
    conf = files.pop("extlinux.conf").read_text(errors="replace")
    arguments = " ".join(re.findall(r"^ *append ([ -~]*)", conf, re.MULTILINE))
    if firmware:
        return _under_firmware({**files, "firmware": firmware}, arguments)
    loading = [word for name, path in files.items() for word in (f"-{name}", str(path))]
    return [*loading, "-append", arguments]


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


def _under_firmware(files: dict[str, Path], arguments: str) -> list[str]:
    """All cores start at address 0, in the secure world."""
    fdtput = provide(BUILD_TOOLS).program("fdtput")

    def choose(name: str, kind: str, value: str) -> None:
        run_tool([fdtput, "-p", "-t", kind, "--", files["dtb"], "/chosen", name, value])

    choose("bootargs", "s", arguments)
    if initrd := files.get("initrd"):
        start = _ROOM["initrd"].start
        for name, address in (("start", start), ("end", start + initrd.stat().st_size)):
            choose(f"linux,initrd-{name}", "u", str(address))
    options = []
    for name, path in files.items():
        room = _ROOM[name]
        if path.stat().st_size > len(room):
            raise ImageError(f"the {name} is larger than {len(room) >> 20} MiB")
        options += ["-device", f"loader,force-raw=on,addr={room.start},file={qemu_option(path)}"]
    return options
