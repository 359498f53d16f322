# SPDX-License-Identifier: Apache-2.0
"""Boot firmware: what a board's flash chip holds, from its first byte on."""

import struct
from pathlib import Path

from boardyard_lab.errors import ImageError
from boardyard_lab.images.parts import FIP_MAGIC, FIP_OFFSET, read_part

_FIP_HEADER_BYTES = 16
_FIP_ENTRY = struct.Struct("<16sQQ8x")
"""A UUID, which is zero in the last entry, then an offset and a size."""


def read_firmware(path: Path) -> bytes:
    """The part, unpacked. Raises ImageError if it is plainly not whole boot firmware."""
    firmware = b"".join(read_part("firmware", path))
    if holds_fip(firmware) and len(firmware) < (needed := _end_of_fip(firmware)):
        raise ImageError(
            f"The firmware part is cut short: it has {len(firmware):,} bytes, and its FIP needs "
            f"at least {needed:,}. Upload the whole file."
        )
    return firmware


def holds_fip(firmware: bytes) -> bool:
    """Whether it has TF-A's package of later stages, and so starts in the secure world."""
    return firmware.startswith(FIP_MAGIC, FIP_OFFSET)


def _end_of_fip(firmware: bytes) -> int:
    end, at = 0, FIP_OFFSET + _FIP_HEADER_BYTES
    while at + _FIP_ENTRY.size <= len(firmware):
        uuid, offset, size = _FIP_ENTRY.unpack_from(firmware, at)
        if not any(uuid):
            return end
        end, at = max(end, FIP_OFFSET + offset + size), at + _FIP_ENTRY.size
    return max(end, at + _FIP_ENTRY.size)
