# SPDX-License-Identifier: Apache-2.0
import gzip
import lzma
import struct
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.errors import ImageError
from boardyard_lab.images import parts
from boardyard_lab.images.parts import LIMITS, MIB, declared_size, read_part

KERNEL = bytes(56) + b"ARM\x64" + bytes(4)


def mbr(sectors):
    return struct.pack("<450xB3xII48x2s", 0x83, 1, sectors - 1, b"\x55\xaa")


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / "part").write_bytes(content)
        return b"".join(read_part(name, tmp_path / "part"))

    return read


@pytest.mark.parametrize("pack", [bytes, gzip.compress, lzma.compress])
def test_packing_makes_no_difference(read, pack):
    disk = mbr(4) + b"abc" * 512
    assert read("disk", pack(disk)) == disk


def test_initrd_is_left_packed(read):
    packed = gzip.compress(b"070701")
    assert read("initrd", packed) == packed


@pytest.mark.parametrize(
    ("name", "content", "complaint"),
    [
        ("kernel", b"", "is empty"),
        ("kernel", b"\x7fELF" + bytes(99), r"arm64 Linux Image.*It is an ELF"),
        ("kernel", gzip.compress(KERNEL)[:-5], "corrupt"),
        ("kernel", gzip.compress(KERNEL)[:-8] + bytes(8), "corrupt"),
        ("disk", lzma.compress(mbr(1))[:-20], "corrupt"),
        ("disk", b"QFI\xfb", r"partition table.*It is a qcow2"),
        ("disk", mbr(4), "cut short: it has 512 of 2,048 bytes"),
        ("disk", mbr(1) + struct.pack("<8s24xQ", b"EFI PART", 9), "of 5,120 bytes"),
        ("disk", mbr(2**31), "more than 8,192 MiB"),
        ("rootfs", mbr(1), "ext2, ext3 or ext4"),
        ("initrd", b"<html>", "cpio archive"),
        ("dtb", b"/dts-v1/;", "compiled device tree"),
        ("dtb", b"\xd0\x0d\xfe\xed\0\0\1\0", "8 of 256 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_part_is_refused_with_the_cause(read, name, content, complaint):
    with pytest.raises(ImageError, match=f"The {name} part .*{complaint}"):
        read(name, content)


@pytest.mark.parametrize("name", ["kernel", "rootfs"])
def test_real_part_that_lacks_its_end_is_refused(read, stock, name):
    with pytest.raises(ImageError, match="cut short"):
        read(name, stock[name].read_bytes()[:-100_000])


def test_unpacking_stops_at_the_limit(read, monkeypatch):
    monkeypatch.setitem(parts.LIMITS, "kernel", 2 * MIB)
    with pytest.raises(ImageError, match="more than 2 MiB"):
        read("kernel", gzip.compress(KERNEL + bytes(9 * MIB))[:-8])  # its bad end is never reached


MAGIC = [(0, b"MZ"), (56, b"ARM\x64"), (60, b"\x40\0\0\0PE\0\0"), (510, b"\x55\xaa")]
MAGIC += [(1080, b"\x53\xef")]
patches = st.tuples(st.integers(0, 90) | st.integers(440, 1100), st.binary(max_size=12))


@given(st.sampled_from(sorted(LIMITS)), st.lists(patches), st.integers(0, 4096))
def test_any_header_gives_a_size_or_a_clear_error(name, changes, length):
    head = bytearray(4096)
    for place, content in [*MAGIC, *changes]:
        head[place : place + len(content)] = content
    with suppress(ImageError):
        assert declared_size(name, bytes(head[:length])) >= 0
