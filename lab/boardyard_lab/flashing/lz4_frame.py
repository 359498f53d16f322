# SPDX-License-Identifier: Apache-2.0
"""LZ4 frames that U-Boot can unpack. It refuses the linked blocks of Arrow's own frames."""

import struct

import pyarrow

_HEADER = bytes.fromhex("04224d18 60 70 73")  # magic; independent blocks; of 4 MiB; their checksum
_BLOCK_BYTES = 4 << 20
_STORED_AS_IS = 1 << 31
_END_MARK = bytes(4)


def lz4_frame(content: bytes) -> bytes:
    pieces = [_HEADER]
    for offset in range(0, len(content), _BLOCK_BYTES):
        block = content[offset : offset + _BLOCK_BYTES]
        packed = pyarrow.compress(block, "lz4_raw", asbytes=True)
        if len(packed) < len(block):
            pieces += [struct.pack("<I", len(packed)), packed]
        else:
            pieces += [struct.pack("<I", len(block) | _STORED_AS_IS), block]
    return b"".join([*pieces, _END_MARK])
