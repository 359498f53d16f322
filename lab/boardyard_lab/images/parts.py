# SPDX-License-Identifier: Apache-2.0
"""Reading an image's parts, and refusing those that are plainly not what they say."""

import gzip
import io
import lzma
import re
import struct
import zlib
from collections.abc import Iterator
from pathlib import Path

from boardyard_lab.errors import ImageError

MIB = 1 << 20
LIMITS = {
    "disk": 8192 * MIB,
    "rootfs": 8192 * MIB,
    "kernel": 256 * MIB,
    "initrd": 512 * MIB,
    "dtb": 2 * MIB,
    "firmware": 64 * MIB,
}
"""The most that each part may unpack to. An initrd is left for the kernel to unpack."""

HEAD_BYTES = 4096
FIP_MAGIC = b"\x01\x00\x64\xaa"
FIP_OFFSET = 256 << 10
"""Where TF-A's first stage looks for the package of the others."""

_GZIP = b"\x1f\x8b"
_XZ = b"\xfd7zXZ\0"
_OTHER_FORMATS = {
    b"\x28\xb5\x2f\xfd": "compressed with zstd",
    b"BZh": "compressed with bzip2",
    b"PK\3\4": "a zip archive",
    b"QFI\xfb": "a qcow2 image",
    b"\x7fELF": "an ELF program",
    b"hsqs": "a SquashFS",
    b"\x3a\xff\x26\xed": "an Android sparse image",
    b"\x27\x05\x19\x56": "a U-Boot uImage",
    b"\xd0\x0d\xfe\xed": "a device tree or a FIT image",
    FIP_MAGIC: "a FIP alone, which belongs 256 KiB after TF-A's bl1.bin",
    b"version https://git-lfs": "a Git LFS pointer",
}
# cpio, then what Linux can unpack: gzip, xz, zstd, bzip2, lzma, lz4 and lzo.
_INITRD_STARTS = (b"07070", _GZIP, _XZ, b"\x28\xb5", b"BZh", b"\x5d\0", b"\x02\x21", b"\x89LZO")
_BANNER = re.compile(rb"Linux version \d[ -~]{10,600}(?=\n)")


def read_part(name: str, path: Path) -> Iterator[bytes]:
    """The part's unpacked bytes, a piece at a time. Raises ImageError as soon as a fault shows."""
    size = declared = 0
    for piece in _unpacked(name, path):
        if size == 0:
            declared = declared_size(name, piece[:HEAD_BYTES])
        size += len(piece)
        if declared > LIMITS[name]:
            raise ImageError(
                f"The {name} part says in its header that it takes more than "
                f"{LIMITS[name] // MIB:,} MiB, which is the limit. It is too large, or corrupt."
            )
        if size > LIMITS[name]:
            raise ImageError(
                f"The {name} part unpacks to more than {LIMITS[name] // MIB:,} MiB, "
                "which is the limit. Make it smaller."
            )
        yield piece
    if size < max(declared, 1):
        fault = f"cut short: it has {size:,} of {declared:,} bytes" if size else "empty"
        raise ImageError(f"The {name} part is {fault}. Upload the whole file.")


def declared_size(name: str, head: bytes) -> int:
    """The least size that a part's first bytes promise, or ImageError if they are not its kind."""
    measure, wanted = {
        "disk": (_disk_size, "a raw disk with an MBR or GPT partition table"),
        "rootfs": (_ext_size, "an ext2, ext3 or ext4 file system"),
        "kernel": (_kernel_size, "an arm64 Linux Image (arch/arm64/boot/Image)"),
        "initrd": (_initrd_size, "a cpio archive, plain or compressed"),
        "dtb": (_dtb_size, "a compiled device tree"),
        "firmware": (_firmware_size, "raw arm64 code for a flash chip, such as u-boot.bin"),
    }[name]
    size = measure(head.ljust(HEAD_BYTES, b"\0"))
    if size is None:
        seen = [
            f" It is {kind}." for start, kind in _OTHER_FORMATS.items() if head.startswith(start)
        ]
        packing = "" if name == "initrd" else ", plain or compressed with gzip or xz"
        raise ImageError(f"The {name} part must be {wanted}{packing}.{''.join(seen)}")
    return size


def check_kernel_width(path: Path, *, wants_32_bits: bool) -> None:
    if _is_zimage(next(read_part("kernel", path))) == wants_32_bits:
        return
    if wants_32_bits:
        raise ImageError("The kernel part must be a 32-bit zImage, as the dtb is a hetero's.")
    raise ImageError(
        "The kernel part must be an arm64 Linux Image (arch/arm64/boot/Image). "
        "It is a 32-bit zImage, which goes only with a hetero board's dtb."
    )


def kernel_banners(kernel: bytes) -> tuple[str, ...]:
    """Each text that this kernel might show in /proc/version; a build leaves a draft of it too."""
    return tuple(banner.decode().rstrip() for banner in _BANNER.findall(kernel))


def _unpacked(name: str, path: Path) -> Iterator[bytes]:
    with path.open("rb") as raw, _unpacker(name, raw) as file:
        try:
            yield from iter(lambda: file.read(MIB), b"")
        except (EOFError, gzip.BadGzipFile, lzma.LZMAError, zlib.error) as error:
            raise ImageError(
                f"The {name} part is corrupt and cannot be unpacked ({error}). Upload it again."
            ) from error


def _unpacker(name: str, raw: io.BufferedReader) -> io.BufferedIOBase:
    start = b"" if name == "initrd" else raw.peek(len(_XZ))
    if start.startswith(_GZIP):
        return gzip.GzipFile(fileobj=raw)
    return lzma.LZMAFile(raw) if start.startswith(_XZ) else raw


def _disk_size(head: bytes) -> int | None:
    if head[510:512] != b"\x55\xaa":
        return None
    if head[512:520] == b"EFI PART":
        return (int.from_bytes(head[544:552], "little") + 1) * 512  # where its backup lies
    entries = struct.iter_unpack("<4xB3xII", head[446:510])
    return max((512 * (first + count) for kind, first, count in entries if kind), default=None)


def _ext_size(head: bytes) -> int | None:
    blocks, log_block_size, magic = struct.unpack_from("<4xI16xI28xH", head, 1024)
    return int(blocks << 10 + log_block_size) if magic == 0xEF53 and log_block_size <= 6 else None


def _is_zimage(head: bytes) -> bool:
    return head[36:40] == b"\x18\x28\x6f\x01"


def _kernel_size(head: bytes) -> int | None:
    if _is_zimage(head):
        start, end = struct.unpack_from("<II", head, 40)
        return int(end - start)
    if head[56:60] != b"ARM\x64":
        return None
    # Only a kernel with an EFI stub records its length, in the table of its PE sections.
    pe = int.from_bytes(head[60:64], "little")
    if not (head.startswith(b"MZ") and pe < 1024 and head[pe : pe + 4] == b"PE\0\0"):
        return 64
    sections, optional_header = struct.unpack_from("<6xH12xH", head, pe)
    table = head[pe + 24 + optional_header :][: 40 * sections]
    extents = struct.iter_unpack("<16xII16x", table[: len(table) // 40 * 40])
    return max((int(length + start) for length, start in extents), default=64)


def _firmware_size(head: bytes) -> int | None:
    """Code has no signature, so this only rules out what cannot be a first instruction."""
    is_text = re.fullmatch(rb"[\s -~]+\0*", head)
    is_blank = head[:4] in (bytes(4), b"\xff" * 4)
    is_disk = _disk_size(head) is not None
    return None if is_text or is_blank or is_disk or head.startswith(tuple(_OTHER_FORMATS)) else 4


def _initrd_size(head: bytes) -> int | None:
    return 0 if head.startswith(_INITRD_STARTS) else None


def _dtb_size(head: bytes) -> int | None:
    return int.from_bytes(head[4:8]) if head.startswith(b"\xd0\x0d\xfe\xed") else None
