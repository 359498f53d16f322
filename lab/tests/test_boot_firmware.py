# SPDX-License-Identifier: Apache-2.0
"""The firmware part, as far as it goes without our own QEMU. e2e/firmware has the rest."""

import gzip
import hashlib
import json
import random
import struct
from contextlib import suppress
from types import SimpleNamespace
from urllib.error import HTTPError

import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import FirmwareError, ImageError
from boardyard_lab.flashing.boot_firmware import check_takes_firmware
from boardyard_lab.images.firmware import holds_fip, read_firmware
from boardyard_lab.inventory import BoardDescription

CODE = b"\x0a\0\0\x14" + random.Random(1).randbytes(5000)
FIP_HEADER = struct.pack("<II8x", 0xAA640001, 1)
FIP = FIP_HEADER + struct.pack("<16sQQ8x40x", b"u" * 16, 96, 1000) + b"x" * 1000
BL1 = CODE.ljust(256 << 10, b"\0")
ROUTE = "/boards/tiny/firmware"


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("firmware") / "part"

    def read(content):
        path.write_bytes(content)
        return read_firmware(path)

    return read


def test_firmware_is_unpacked_and_a_fip_is_found_only_in_its_place(read):
    assert read(gzip.compress(BL1 + FIP)) == BL1 + FIP
    assert holds_fip(BL1 + FIP)
    assert not holds_fip(CODE + FIP)


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"", "empty"),
        (b"\x7fELF" + CODE, "an ELF program"),
        (FIP, "a FIP alone"),
        (b"\xd0\x0d\xfe\xed" + CODE, "FIT image"),
        (b":020000040000FA\r\n" * 400, "raw arm64 code"),
        (bytes(4096) + CODE, "raw arm64 code"),
        (BL1 + FIP[:-1], "cut short"),
        (BL1 + FIP[:30], "cut short"),
        (gzip.compress(CODE + bytes(64 << 20), 1), "more than 64 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_not_whole_firmware_is_refused(read, content, said):
    with pytest.raises(ImageError, match=said):
        read(content)


@given(table=st.binary(max_size=200))
def test_any_table_in_a_fip_is_taken_or_refused(read, table):
    with suppress(ImageError):
        assert read(BL1 + FIP_HEADER + table).endswith(table)


def test_the_daemon_keeps_firmware_through_a_restart_and_logs_who_wrote_it(spare_lab):
    lab, digest = spare_lab, hashlib.sha256(CODE).hexdigest()
    lab.start_daemon()
    with lab.powered("tiny"), pytest.raises(HTTPError, match="409"):
        lab.http("PUT", ROUTE, CODE)
    with pytest.raises(HTTPError, match="400"):
        lab.http("PUT", ROUTE, b"")
    with pytest.raises(HTTPError, match="400"):
        lab.http("PUT", ROUTE, b"", {"Content-Length": str((64 << 20) + 1)})
    assert json.loads(lab.http("GET", ROUTE)) == {"sha256": None}

    lab.http("PUT", ROUTE, CODE)
    lab.kill("daemon")
    lab.start_daemon()
    assert json.loads(lab.http("GET", ROUTE)) == {"sha256": digest}
    lab.http("DELETE", ROUTE)
    assert json.loads(lab.http("GET", ROUTE)) == {"sha256": None}

    log = map(json.loads, (lab.state_dir / "boards/tiny/access.jsonl").read_text().splitlines())
    assert [each["sha256"] for each in log if each["event"] == "firmware"] == [digest, None]


def test_an_image_without_firmware_brings_the_default_back(lab, tmp_path):
    lab.http("PUT", ROUTE, CODE)
    (tmp_path / "disk").write_bytes(CODE.ljust(1 << 20))
    image = SimpleNamespace(
        path=tmp_path / "disk", firmware=None, is_for_pi=False, is_for_hetero=False
    )
    with lab.open("tiny") as (board,):
        assert board.flash(image, Deadline(60)).firmware_changed
        assert not board.flash(image, Deadline(60)).firmware_changed
    assert lab.disk("tiny").read_bytes().startswith(CODE)


def test_a_real_board_refuses_the_part():
    board = BoardDescription(name="pi", kind="rpi3", place="pi", flashing={"method": "sd-mux"})
    with pytest.raises(FirmwareError, match="sd-mux cannot write to pi"):
        check_takes_firmware(board)
