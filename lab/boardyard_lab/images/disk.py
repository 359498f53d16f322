# SPDX-License-Identifier: Apache-2.0
"""The disk that is flashed for an image.

Loose parts get an MBR, a boot partition for extlinux and the root file system as partition 2.
A whole disk is taken as it is. After either come one sector with the image's id, and the runner.
Boot firmware is no part of the disk, and is unpacked beside it.
"""

import hashlib
import json
import os
import re
import struct
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from boardyard_lab.builds import Input, cached_build, forget_unused
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.images import tree
from boardyard_lab.images.boot_files import boot_files
from boardyard_lab.images.bootstrap import (
    RUNNER_BLOCK,
    RUNNER_IN_IMAGE,
    bootstrap_command,
    pad_runner,
)
from boardyard_lab.images.firmware import read_firmware
from boardyard_lab.images.identity import (
    IMAGE_ARGUMENT,
    SECTOR,
    TABLE_SECTORS,
    DiskIdentity,
    Identity,
    KernelIdentity,
)
from boardyard_lab.images.parts import MIB, check_kernel_width, kernel_banners, read_part
from boardyard_lab.runner.program import build_runner
from boardyard_lab.static_programs import ARM64_COMPILER, ARMV7_COMPILER

_KEEP_UNUSED_DAYS = 7
_LINUX_PARTITION = 0x83
_BOOTABLE = 0x80
_PI_COMPATIBLE = b"brcm,bcm2837\0"
_HETERO_COMPATIBLE = b"boardyard,hetero\0"
_BOOT_PARTS = ("kernel", "initrd", "dtb")


@dataclass(frozen=True)
class BootDisk:
    path: Path
    size: int
    """In bytes, and a whole number of MiB."""
    identity: Identity
    runner_bootstrap: str
    """A shell command that leaves the runner executable on the booted board, or fails."""
    image_id: str
    stamp_at: int
    """Where the sector with that id is."""
    firmware: Path | None = None
    """The image's boot firmware, if it brings its own."""
    is_for_pi: bool = False
    """It has a Raspberry Pi 3's device tree as a part."""
    is_for_hetero: bool = False


def lay_out_disk(
    parts: Mapping[str, Path], *, image_id: str, console: str, kernel_args: str = ""
) -> BootDisk:
    """Make the disk, or find it in the cache. The same arguments give the same bytes.

    The parts and kernel arguments are those of a valid `boardyard_schemas.images.NewImage`.
    """
    arguments = _kernel_arguments(image_id, console, kernel_args)
    dtb = b"".join(read_part("dtb", parts["dtb"])) if "dtb" in parts else b""
    is_for_hetero = _HETERO_COMPATIBLE in dtb
    if "kernel" in parts:
        check_kernel_width(parts["kernel"], wants_32_bits=is_for_hetero)
    compiler = ARMV7_COMPILER if is_for_hetero else ARM64_COMPILER
    runner = pad_runner(build_runner(compiler=compiler).read_bytes())

    def build(folder: Path) -> None:
        if "firmware" in parts:
            (folder / "firmware.bin").write_bytes(read_firmware(parts["firmware"]))
        with (folder / "disk.img").open("w+b") as disk:
            banners: tuple[str, ...] = ()
            if "disk" in parts:
                _append(disk, read_part("disk", parts["disk"]))
            else:
                banners = _write_partitions(disk, parts, arguments, runner, folder)
            stamp = f"{IMAGE_ARGUMENT}={image_id}\n".encode().ljust(RUNNER_BLOCK, b"\0")
            stamp_at = _append(disk, [stamp, runner]).start
        (folder / "layout.json").write_text(json.dumps({"stamp_at": stamp_at, "banners": banners}))

    inputs: list[Input] = [arguments, runner, *sorted(Path(__file__).parent.glob("*.py"))]
    inputs += [item for name in sorted(parts) for item in (name, parts[name])]
    folder = cached_build("disk", inputs, build)
    forget_unused(folder, days=_KEEP_UNUSED_DAYS)

    path, layout = folder / "disk.img", json.loads((folder / "layout.json").read_text())
    identity: Identity = KernelIdentity(image_id, tuple(layout["banners"]))
    if "disk" in parts:
        identity = _disk_identity(path, image_id, layout["stamp_at"])
    bootstrap = bootstrap_command(runner, layout["stamp_at"] + RUNNER_BLOCK)
    firmware = folder / "firmware.bin" if "firmware" in parts else None
    is_for_pi = _PI_COMPATIBLE in dtb
    size, stamp_at = path.stat().st_size, layout["stamp_at"]
    return BootDisk(
        path, size, identity, bootstrap, image_id, stamp_at, firmware, is_for_pi, is_for_hetero
    )


def _kernel_arguments(image_id: str, console: str, extra: str) -> str:
    if not re.fullmatch(r"[\w.:-]{1,128}", image_id, re.ASCII):
        raise ValueError(f"An image id is up to 128 letters, digits and '._:-', not {image_id!r}.")
    if not re.fullmatch(r"[\w,]{1,32}", console, re.ASCII):
        raise ValueError(f"A console is a name such as ttyAMA0,115200, not {console!r}.")
    return f"{IMAGE_ARGUMENT}={image_id} console={console} {extra}".strip()


def _write_partitions(
    disk: BinaryIO, parts: Mapping[str, Path], arguments: str, runner: bytes, scratch: Path
) -> tuple[str, ...]:
    """Write the table and its partitions, and return the kernel's banners."""
    signature = hashlib.sha256(arguments.encode()).digest()[:4]
    boot = {name: b"".join(read_part(name, parts[name])) for name in parts if name in _BOOT_PARTS}
    if "rootfs" in parts:
        arguments = f"root=PARTUUID={signature[::-1].hex()}-02 rootwait ro {arguments}"
    else:
        # Such an image may have no driver for the disk. Linux unpacks one archive after another.
        boot["initrd"] = tree.cpio_archive({RUNNER_IN_IMAGE: tree.file(runner)}) + boot["initrd"]
    boot |= boot_files(boot, arguments)
    files = {name: tree.file(content) for name, content in boot.items()}
    boot_image = scratch / "boot.ext4"
    tree.write_ext4(files, boot_image, "boot", provide(COMPILERS))

    _append(disk, [bytes(SECTOR)])
    table = _partition_entry(_append(disk, read_part("rootfs", boot_image)), _BOOTABLE)
    boot_image.unlink()
    if "rootfs" in parts:
        table += _partition_entry(_append(disk, read_part("rootfs", parts["rootfs"])))
    disk.seek(0)
    disk.write(struct.pack("<440x4s2x64s2s", signature, table, b"\x55\xaa"))
    return kernel_banners(boot["kernel"])


def _partition_entry(extent: range, status: int = 0) -> bytes:
    no_chs = b"\xfe\xff\xff"
    first, count = extent.start // SECTOR, len(extent) // SECTOR
    return struct.pack("<B3sB3sII", status, no_chs, _LINUX_PARTITION, no_chs, first, count)


def _append(disk: BinaryIO, pieces: Iterable[bytes]) -> range:
    """Add to the disk up to a whole MiB, leaving holes for zeros, and return the bytes covered."""
    start = disk.seek(0, os.SEEK_END)
    for piece in pieces:
        if piece.count(0) == len(piece):
            disk.seek(len(piece), os.SEEK_CUR)
        else:
            disk.write(piece)
    end = disk.tell() + -disk.tell() % MIB
    disk.truncate(end)
    return range(start, end)


def _disk_identity(path: Path, image_id: str, stamp_at: int) -> DiskIdentity:
    with path.open("rb") as disk:
        table = disk.read(TABLE_SECTORS * SECTOR)
        disk.seek(stamp_at)
        digest = hashlib.sha256(table + disk.read(SECTOR)).hexdigest()
    return DiskIdentity(image_id, stamp_at // SECTOR, digest)
