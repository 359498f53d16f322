# SPDX-License-Identifier: Apache-2.0
"""Bin and render jobs, in the shapes that Mesa gives them for copying and filling a buffer."""

import math
import struct

import numpy as np
import pytest

from v3d_driver import BINNED, RENDERED, Register

FORMATS = {4: 34, 2: 35, 1: 36}
LOAD, STORE, NO_BUFFER = 30, 29, 8


def packet(code, length=0, value=0):
    return bytes([code]) + value.to_bytes(length, "little")


def move(code, address, stride, pixel_bytes, low_bits=0):
    return packet(code, 12, address << 64 | stride << 28 | FORMATS[pixel_bytes] << 12 | low_bits)


def frame(gpu, width, height, loads, stores, clear=b""):
    """A render list whose supertiles are 2 by 3 tiles."""
    tile = packet(125) + loads + packet(26) + packet(21, 1) + stores + packet(27) + packet(18)
    generic = gpu.put(tile)
    columns, rows = math.ceil(width / 64), math.ceil(height / 64)
    supertiles = np.ndindex(math.ceil(columns / 2), math.ceil(rows / 3))
    return b"".join(
        [
            packet(121, 8, height << 24 | width << 8),
            packet(121, 8, 1 << 6 | 1),
            packet(126, 1, 4) + packet(123, 4),
            packet(122, 8, rows << 44 | columns << 32 | 2 << 8 | 1),
            packet(124, 3) + packet(26) + packet(STORE, 12, NO_BUFFER) + clear + packet(27),
            packet(19) + struct.pack("<BII", 20, generic, generic + len(tile)),
            *(bytes([23, column, row]) for column, row in supertiles),
            packet(13),
        ]
    )


@pytest.mark.parametrize(
    ("width", "height", "pixel_bytes"), [(1, 1, 4), (300, 200, 4), (65, 193, 2), (4001, 3, 1)]
)
def test_a_buffer_is_copied_and_nothing_beside_it(gpu, width, height, pixel_bytes):
    stride = width * pixel_bytes
    data = np.random.default_rng(3).integers(1, 256, stride * height + 9000, np.uint8)
    source, target = gpu.put(data), gpu.put(np.zeros_like(data))
    loads = move(LOAD, source + 4, stride, pixel_bytes)
    stores = move(STORE, target + 12, stride, pixel_bytes)
    gpu.submit_list(frame(gpu, width, height, loads, stores), render=True)
    gpu.wait_for(RENDERED)

    expected = np.pad(data[4 : 4 + stride * height], (12, 8988))
    np.testing.assert_array_equal(gpu.get(target, len(data), "u1"), expected)


def test_a_buffer_is_filled(gpu):
    target = gpu.put(bytes(4 * 7001))
    clear = packet(121, 8, 0xDEADBEEF << 8 | 3) + packet(25, 1, 3)
    gpu.submit_list(frame(gpu, 100, 70, b"", move(STORE, target, 400, 4), clear), render=True)
    gpu.wait_for(RENDERED)
    assert gpu.get(target, 7001).tolist() == [0xDEADBEEF] * 7000 + [0]


def test_a_bin_job_follows_its_branches(gpu):
    sublist = gpu.put(packet(19) + packet(18))
    rest = gpu.put(packet(17, 4, sublist) + packet(6) + packet(4))
    start = gpu.put(packet(119, 1) + packet(120, 8) + packet(16, 4, rest) + b"\xff")
    gpu.write(Register.CT0QBA, start)
    gpu.write(Register.CT0QEA, rest + 7)
    gpu.wait_for(BINNED)
    assert gpu.read(Register.CT0CA) == rest + 7


@pytest.mark.parametrize(
    ("render", "packets", "said"),
    [
        (False, packet(36, 9), "the bin job hangs: unknown packet 36 at 0x00020000"),
        (False, move(STORE, 0, 4, 4), "unknown packet 29"),
        (True, packet(18), "from no sub-list"),
        (True, packet(17, 4, 0x20000) + packet(1), "called from another"),
        (True, packet(23, 2), "outside the frame"),
        (True, packet(16, 4, 0), "unknown packet 0 at 0x00000000"),
    ],
)
def test_a_list_that_the_model_cannot_run_hangs_only_its_own_queue(gpu, render, packets, said):
    gpu.submit_list(packets, render=render)
    gpu.wait_until(lambda: "hangs" in gpu.log)
    assert said in gpu.log
    gpu.submit_list(packet(1), render=not render)
    gpu.wait_until(lambda: gpu.read(Register.INT_STS))
    assert gpu.read(Register.INT_STS) == (BINNED if render else RENDERED)


def test_a_store_in_a_tiled_layout_hangs_and_writes_nothing(gpu):
    target, uif = gpu.put(b"\1" * 256), 4 << 4
    gpu.submit_list(frame(gpu, 8, 8, b"", move(STORE, target, 32, 4, uif)), render=True)
    gpu.wait_until(lambda: "unknown kind of tile store" in gpu.log)
    assert gpu.get(target, 256, "u1").all()
