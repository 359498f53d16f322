# SPDX-License-Identifier: Apache-2.0
"""What the GPU's firmware does on a real Pi: it loads what the cores are to run."""

from pathlib import Path

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import BUILD_TOOLS, provide
from boardyard_lab.errors import ImageError
from boardyard_lab.virtual.direct.boot_files import read_boot_files
from boardyard_lab.virtual.emulator import qemu_option

_ROOM = {
    "firmware": range(0x0100_0000),
    "dtb": range(0x0100_0000, 0x0200_0000),
    "kernel": range(0x0200_0000, 0x0800_0000),
    "initrd": range(0x0800_0000, 0x1000_0000),
}
"""Where TF-A expects each. Its secure payload lies after them."""


def boot_options(disk: Path, firmware: Path | None, scratch: Path) -> list[str]:
    """QEMU's options to boot the disk. Raises ImageError if it has nothing that a Pi can start."""
    files = read_boot_files(disk, scratch)
    if firmware:
        return _under_firmware({**files.parts, "firmware": firmware}, files.arguments)
    return files.options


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
