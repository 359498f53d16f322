# SPDX-License-Identifier: Apache-2.0
"""Flashing, judged from the file that backs the board's disk."""

import random
from types import SimpleNamespace

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.flashing.protocol import FlashResult

MIB = 1 << 20


@pytest.fixture
def noise(tmp_path):
    def make(size):
        path = tmp_path / "noise.img"
        path.write_bytes(random.Random(f"{tmp_path.name} {size}").randbytes(size))
        return SimpleNamespace(
            path=path, size=size, firmware=None, is_for_pi=False, is_for_hetero=False
        )

    return make


def test_only_what_the_disk_lacks_is_written(lab, noise):
    image = noise(4 * MIB)
    with lab.open("tiny") as (board,):
        assert board.flash(image, Deadline(60)) == FlashResult(4 * MIB, skipped=False)
        board.power_off()
        assert lab.disk("tiny").read_bytes() == image.path.read_bytes()
        assert board.flash(image, Deadline(60)) == FlashResult(0, skipped=True)
        board.power_off()

        with lab.disk("tiny").open("r+b") as disk:
            disk.seek(3 * MIB - 1)
            disk.write(bytes([image.path.read_bytes()[3 * MIB - 1] ^ 1]))
        assert board.flash(image, Deadline(60)) == FlashResult(MIB, skipped=False)
    assert lab.disk("tiny").read_bytes() == image.path.read_bytes()


@pytest.mark.parametrize("has_unlz4", [True, False])
def test_what_compresses_arrives_whole_whether_or_not_uboot_can_unpack(lab, noise, has_unlz4):
    image = noise(9 * MIB)
    # Noise fills the first LZ4 block and a short last chunk, and the second block shrinks.
    content = image.path.read_bytes()
    content = content[: 4 * MIB] + content[:1024] * 4096 + content[8 * MIB :]
    image.path.write_bytes(content)
    printed = bytearray()
    with lab.open("one") as (board,), board.watch_console(printed.extend):
        if not has_unlz4:
            board.flasher._unpacks = False
        assert board.flash(image, Deadline(60)) == FlashResult(9 * MIB, skipped=False)
    with lab.disk("one").open("rb") as disk:
        assert disk.read(9 * MIB) == content
    assert printed.count(b"Uncompressed size") == has_unlz4


def test_an_image_larger_than_the_disk_is_refused_before_anything_is_written(lab, noise):
    before = lab.disk("tiny").read_bytes()
    with lab.open("tiny") as (board,):
        with pytest.raises(ImageError, match="takes 5 MiB, but the disk of tiny holds 4 MiB"):
            board.flash(noise(4 * MIB + 1), Deadline(60))
        with pytest.raises(LabError, match=r"An earlier step .* takes 5 MiB"):
            board.flash(noise(MIB), Deadline(60))
    assert lab.disk("tiny").read_bytes() == before


def test_an_interrupted_flash_leaves_the_board_off_and_free(lab, noise):
    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), lab.open("tiny") as (board,):
        board.flash(noise(MIB), Deadline(60), interrupt)
    assert not lab.is_on("tiny")
    assert lab.places.status()["tiny"].locked_by is None


def test_a_broken_lab_is_not_blamed_on_the_image(spare_lab, noise):
    lab = spare_lab
    lab.start_coordinator()
    lab.start_daemon()
    lab.start_exporter()

    def fails(progress, saying):
        with pytest.raises(LabError, match=saying) as raised, lab.open("tiny") as (board,):
            board.flash(noise(MIB), Deadline(60), progress)
        assert not isinstance(raised.value, ImageError)
        assert lab.places.status()["tiny"].locked_by is None

    fails(lambda _: lab.http("PUT", "/boards/tiny/power", b"0"), "tiny lost power")
    fails(lambda _: lab.kill("daemon"), "lost hold of tiny|does not answer")
    fails(print, "power switch of tiny does not answer")
    lab.start_daemon()
    lab.disk("tiny").unlink()
    fails(print, "QEMU did not start.*No such file")
