# SPDX-License-Identifier: Apache-2.0
"""The folder `sample`, added to the platform as a user would add theirs."""

import os
import shutil
import zlib
from pathlib import Path

import pytest
from e2e.harness.another_cache import AFTER_THE_KERNEL, copy_cache

from boardyard_lab.building import build_image, firmware_dir
from boardyard_lab.building.sources import copy_sources
from boardyard_lab.builds import file_sha256
from boardyard_lab.errors import BuildError

SAMPLE = Path(__file__).with_name("sample")


@pytest.fixture
def sample(tmp_path, monkeypatch):
    copy_sources(firmware_dir(), tmp_path / "firmware")
    monkeypatch.setenv("BOARDYARD_FIRMWARE", str(tmp_path / "firmware"))
    return shutil.copytree(SAMPLE, tmp_path / "firmware/sample")


def test_all_that_it_declares_is_on_the_board(sample, boot):
    with boot("lab") as booted:
        assert booted.output("sample 144") == f"12 {zlib.crc32(b'144')} main.c\n"
        assert booted.output("cat /run/sample") == "/sys/module/sample\n"
        readings = booted.output("find /sys/devices/sample -name power1_input").split()
        assert len(readings) == 2
        for reading in readings:
            assert booted.output(f"cat {reading}") == "1250000\n"
            assert "Permission denied" in booted.run(f"su app -c 'cat {reading}'")[1]


def test_an_edit_builds_only_that_system_and_the_root(sample, tmp_path):
    before, steps = build_image("lab"), []
    assert build_image("lab", steps.append, steps.append) == before
    assert steps == []
    main = sample / "main.c"
    main.write_text(main.read_text().replace('%s\\n"', f'%s {os.urandom(8).hex()}\\n"'))
    after = build_image("lab", steps.append)
    assert steps == ["Building sample", "Assembling the root file system"]
    assert [part for part in before.parts if before.parts[part] != after.parts[part]] == ["rootfs"]


def test_a_broken_module_fails_with_the_compilers_error(sample):
    (sample / "module/sample.c").write_text("int broken = ;\n")
    with pytest.raises(BuildError, match=r"\nfirmware/sample/module/sample.c:1:14: error: "):
        build_image("lab")


def test_an_option_that_the_kernel_drops_fails_the_build(sample):
    (sample / "system.mk").write_text("KERNEL_CONFIG := wanted.config\n")
    (sample / "wanted.config").write_text("CONFIG_NO_SUCH_THING=y\n")
    with pytest.raises(BuildError, match="CONFIG_NO_SUCH_THING=y became n"):
        build_image("lab")


def test_another_checkout_cache_and_umask_give_the_same_bytes(sample, tmp_path, monkeypatch):
    """But for the kernel, which takes too long: `make bench NAME=rebuild` compares that."""
    first = build_image("lab-secure").parts
    cache = copy_cache(tmp_path / "another-cache", without=AFTER_THE_KERNEL)
    monkeypatch.setenv("BOARDYARD_CACHE", str(cache))
    monkeypatch.setenv("BOARDYARD_FIRMWARE", str(sample.parent.rename(tmp_path / "my checkout")))
    umask = os.umask(0o077)
    try:
        second = build_image("lab-secure").parts
    finally:
        os.umask(umask)
    assert first["rootfs"] != second["rootfs"]
    assert [*map(file_sha256, first.values())] == [*map(file_sha256, second.values())]
