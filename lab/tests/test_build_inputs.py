# SPDX-License-Identifier: Apache-2.0
"""Keys and recordings in builds with no lab."""

import os
import sys
from pathlib import Path

import pytest
from e2e.harness.quick_firmware import write_quick_firmware
from e2e.harness.templates import request_template

from boardyard_lab.building import Inputs, build_image, images_taking_recordings
from boardyard_lab.building.__main__ import main
from boardyard_lab.errors import BuildError
from boardyard_lab.images import build_stock_image
from boardyard_schemas.recordings import signing
from boardyard_schemas.recordings.reader import Recording


@pytest.fixture
def firmware(tmp_path, monkeypatch):
    monkeypatch.setenv("BOARDYARD_FIRMWARE", str(tmp_path / "firmware"))
    return write_quick_firmware(tmp_path / "firmware").parent


@pytest.fixture
def build(firmware, monkeypatch, capsys):
    def run(*words):
        monkeypatch.setattr(sys, "argv", ["building", *map(str, words)])
        return main(), *capsys.readouterr()

    return run


def signed(path, blocks, key):
    path.parent.mkdir(exist_ok=True)
    signing.sign(Recording(request_template(False, blocks).to_bytes()), path, key)
    return path


def parts_of(result):
    status, out, err = result
    assert status == 0, err
    return {part: Path(path) for _, part, path in map(str.split, out.splitlines())}


def test_only_the_part_that_needs_them_takes_the_key_and_the_newest_recordings(build, tmp_path):
    key, stock = signing.new_key(), build_stock_image().parts["initrd"].read_bytes()
    names = ("new/a.rec", "old/a.rec", "$(b) c.rec")
    new, old, other = (signed(tmp_path / name, n + 1, key) for n, name in enumerate(names))
    os.utime(old, (1, 1))
    bare = parts_of(build("quick-signed"))
    assert bare["initrd"].read_bytes() == stock
    public = signing.public_hex(key)
    filled = parts_of(build("quick-signed", "--key", public, "--recording", new, old, other))
    inputs = bytes.fromhex(public) + other.read_bytes() + new.read_bytes()
    assert filled["initrd"].read_bytes() == stock + inputs
    assert (filled["kernel"], filled["rootfs"]) == (bare["kernel"], bare["rootfs"])


def test_what_the_image_would_refuse_is_not_built_in(build, tmp_path):
    key = signing.new_key()
    good = signed(tmp_path / "good.rec", 1, key)
    (altered := tmp_path / "altered.rec").write_bytes(good.read_bytes()[:-64] + bytes(64))
    for file, why in {
        request_template(False, 1).save(tmp_path / "plain.rec"): "is unsigned",
        signed(tmp_path / "foreign.rec", 1, signing.new_key()): "signed with another key",
        altered: "changed since it was last signed",
        tmp_path / "absent.rec": "no file",
    }.items():
        status, _, err = build(
            "quick-signed", "--key", signing.public_hex(key), "--recording", file
        )
        assert (status, why in err, file.name in err) == (2, True, True), err
    assert "Give --key" in build("quick-signed", "--recording", good)[2]


def test_an_image_takes_only_what_it_needs(firmware):
    assert images_taking_recordings(firmware) == ["quick-signed"]
    assert build_image("quick", inputs=Inputs(b"k" * 32)).signing_key == b""
    with pytest.raises(BuildError, match="quick takes no recordings"):
        build_image("quick", inputs=Inputs(recordings={"a.rec": Path(__file__)}))
    with pytest.raises(BuildError, match=r"would be a_b\.rec"):
        Inputs(recordings=dict.fromkeys(["a b", "a_b.rec"], Path(__file__))).recordings_folder()


def test_an_image_can_be_left_out_but_not_one_that_is_misspelt(build):
    assert build("quick-signed", "--except", "quick-signed")[:2] == (0, "")
    status, _, said = build("--except", "quik")
    assert status == 2
    assert "quik, which would not be built" in said
