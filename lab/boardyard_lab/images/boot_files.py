# SPDX-License-Identifier: Apache-2.0
"""The files that tell U-Boot's distro boot how to start an image's parts."""

import struct
import zlib
from collections.abc import Collection

_KEYWORDS = {"kernel": "linux", "initrd": "initrd", "dtb": "fdt"}

# Without fdt_addr_r, which QEMU's U-Boot lacks, extlinux silently ignores a device tree.
_SCRIPT = b"""\
test -n "${fdt_addr_r}" || setenv fdt_addr_r ${fdt_addr}
sysboot ${devtype} ${devnum}:${distro_bootpart} any ${pxefile_addr_r} /extlinux.conf
"""
_UIMAGE_HEADER = struct.Struct(">II4xI8xI4B32x")
_UIMAGE_MAGIC = 0x27051956
_LINUX_ARM64_SCRIPT_UNPACKED = (5, 22, 6, 0)


def boot_files(parts: Collection[str], arguments: str) -> dict[str, bytes]:
    """By path, for a partition that holds each of these parts under its own name."""
    lines = [f"  {_KEYWORDS[name]} /{name}" for name in sorted(parts)]
    conf = "\n".join(["default image", "label image", *lines, f"  append {arguments}", ""]).encode()
    if "dtb" in parts:
        # Out of its usual folder, where U-Boot would find it before the script.
        return {"extlinux.conf": conf, "boot.scr": _script_image(_SCRIPT)}
    return {"extlinux/extlinux.conf": conf}


def _script_image(script: bytes) -> bytes:
    """What `mkimage -T script` makes."""
    data = struct.pack(">I4x", len(script)) + script
    fields = (len(data), zlib.crc32(data), *_LINUX_ARM64_SCRIPT_UNPACKED)
    header_crc = zlib.crc32(_UIMAGE_HEADER.pack(_UIMAGE_MAGIC, 0, *fields))
    return _UIMAGE_HEADER.pack(_UIMAGE_MAGIC, header_crc, *fields) + data
