# SPDX-License-Identifier: Apache-2.0
"""Sample blocks as the virtual-board daemon streams them: a header, power, digital channels."""

import struct
from collections.abc import Callable

import numpy as np

from boardyard_lab.meters.protocol import SampleBlock

_HEADER = struct.Struct("<qqHH")  # start_ns, longest_stall_ns, rails, samples
_VALUE_BYTES = 4


def encode_block(block: SampleBlock) -> bytes:
    assert block.digital is not None
    header = _HEADER.pack(block.start_ns, block.longest_stall_ns, *block.values.shape)
    return header + block.values.astype("<f4").tobytes() + block.digital.astype("<u4").tobytes()


def read_block(read: Callable[[int], bytes]) -> SampleBlock:
    """Read the next block, or raise EOFError if the stream ends before it is whole."""

    def take(size: int) -> bytes:
        data = read(size)
        if len(data) < size:
            raise EOFError("the stream ended")
        return data

    start_ns, stall_ns, rails, samples = _HEADER.unpack(take(_HEADER.size))
    power_w = np.frombuffer(take(rails * samples * _VALUE_BYTES), "<f4").reshape(rails, samples)
    digital = np.frombuffer(take(samples * _VALUE_BYTES), "<u4")
    return SampleBlock(start_ns, power_w, digital, stall_ns)
