# SPDX-License-Identifier: Apache-2.0
import os

import pytest

from boardyard_lab.builds import file_sha256
from boardyard_lab.errors import ImageError
from boardyard_lab.images import build_stock_image, lay_out_disk
from boardyard_lab.images.identity import DiskIdentity, KernelIdentity


def test_two_builds_from_scratch_give_the_same_disk(fresh_cache):
    digests = set()
    for name, umask in [("one", 0o022), ("two, with a space?", 0o077)]:
        builds = fresh_cache(name)
        usual = os.umask(umask)
        try:
            disk = lay_out_disk(build_stock_image().parts, image_id="a", console="ttyAMA0")
        finally:
            os.umask(usual)
        assert disk.path.is_relative_to(builds)
        digests.add(file_sha256(disk.path))
    assert len(digests) == 1


def test_refused_part_leaves_no_disk(stock, fresh_cache):
    builds = fresh_cache()
    with pytest.raises(ImageError, match="The rootfs part must be"):
        lay_out_disk({**stock, "rootfs": stock["initrd"]}, image_id="a", console="ttyAMA0")
    assert list(builds.glob("disk*")) == []


def test_one_whole_answer_is_enough_but_a_longer_id_is_not():
    identity = KernelIdentity("abc", ("Linux version 1 #1",))
    noisy = "cmdline: boardyard.image=a[ 3.1] noise\r\nbc\r\nLinux ver[ 3.2] noise\r\nsion 1 #1\r\n"
    identity.check(noisy + "cmdline: boardyard.image=abc ro\r\nLinux version 1 #1\r\n")
    with pytest.raises(ImageError, match="but image abcd came up"):
        identity.check("cmdline: boardyard.image=abcd\nLinux version 1 #1")
    with pytest.raises(ImageError, match="the board runs 'Linux version 2 #1'"):
        identity.check("cmdline: boardyard.image=abc\nLinux version 2 #1")


def test_right_disk_counts_only_if_linux_does_not_run_from_another():
    right, wrong = "a" * 64, "b" * 64
    identity = DiskIdentity("abc", 2048, right)
    identity.check(f"disk: other {wrong} -\ndisk: other {right} -")
    with pytest.raises(ImageError, match="runs from a disk that does not hold it"):
        identity.check(f"disk: root {wrong} -\ndisk: other {right} -")
    with pytest.raises(ImageError, match="no disk shows it"):
        identity.check("sh: sha256sum: not found")
