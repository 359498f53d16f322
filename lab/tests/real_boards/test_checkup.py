# SPDX-License-Identifier: Apache-2.0
"""Virtual boards, described as someone else's would be."""

import json
import socket
from contextlib import closing

import pytest

from boardyard_lab.board import open_boards
from boardyard_lab.checkup import Checkup
from boardyard_lab.driving.strategy import State
from boardyard_lab.driving.watcher import overhear
from boardyard_lab.sites import Sites

MUX = {"method": "sd-mux"}


@pytest.fixture
def check(lab, describe, tmp_path):
    def check(place="tiny", disk=None, **keys):
        tftp = {"tftp_dir": str(lab.disk("one").with_name("tftp")), **keys.pop("tftp", {})}
        board = describe(**{"place": place, "flashing": tftp, **keys})
        checkup = Checkup(board, lab.address, "test/check", tmp_path, disk, flash=bool(disk))
        return list(checkup.run())

    return check


@pytest.fixture
def nobody():
    """An address that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{reserved.getsockname()[1]}"


@pytest.mark.parametrize(
    ("keys", "step", "says"),
    [
        ({"place": "tiyn"}, "place", "Did you mean 'tiny'?"),
        ({"flashing": MUX}, "resources", "has no USBSDMuxDevice"),
        (
            {"bootloader": {"prompt": "U-Boot> "}, "timeouts": {"bootloader_s": 4}},
            "boot loader",
            "=>",
        ),
    ],
)
def test_the_check_stops_at_the_step_that_is_wrong(lab, check, keys, step, says):
    *fine, last = check(**keys)
    assert {result.verdict for result in fine} == {"ok"}
    assert (last.step, last.verdict) == (step, "wrong")
    assert says in last.text
    assert not lab.is_on("tiny")
    assert lab.places.status()["tiny"].locked_by is None


def test_the_check_leaves_a_locked_board_alone(lab, check):
    with lab.open("tiny", holder="desk/ada"), lab.powered("tiny"):
        last = check()[-1]
        assert (last.step, last.verdict) == ("lock", "wrong")
        assert "locked by desk/ada" in last.text
        assert lab.is_on("tiny")
        assert lab.places.status()["tiny"].locked_by == "desk/ada"


def test_qemu_cannot_pass_for_a_physical_board(check, stock_disk):
    tftp = {"interface": "virtio", "load_address": 0x4100_0000, "server": "10.0.2.2"}
    last = check("one", stock_disk(), emulated=False, address="10.0.2.15/24", tftp=tftp)[-1]
    assert (last.step, last.verdict) == ("boot", "wrong")
    assert "Give it 'emulated: true'" in last.text


def test_only_our_own_places_are_made_and_faults_stay_with_their_boards(
    spare_lab, describe, nobody
):
    spare_lab.start_coordinator()
    boards = [
        describe(name="absent", place="theirs", flashing=MUX),
        describe(name="far", place="far", coordinator=nobody, flashing=MUX),
        describe(name="unread", environment="missing.yaml", flashing=MUX),
        describe({"drivers": {}}, name="local", flashing=MUX),
    ]
    with closing(Sites(boards, spare_lab.address, "bench", timeout_s=10)) as sites:
        faults = {name: status.fault for name, status in sites.status().items()}
    assert "has no place theirs" in faults["absent"]
    assert f"{nobody} does not answer" in faults["far"]
    assert "missing.yaml" in faults["unread"]
    assert faults["local"] is None
    assert list(spare_lab.places.status()) == ["boardyard-local"]


def test_a_board_with_no_place_is_locked_and_driven_from_its_file_alone(spare_lab, describe):
    lab, heard = spare_lab, bytearray()
    lab.start_coordinator()
    lab.start_daemon()
    resources = json.loads((lab.folder / "exporter.yaml").read_text())["tiny"]
    description = describe({"resources": resources}, flashing=MUX)
    with closing(Sites([description], lab.address, "bench", timeout_s=10)) as sites:
        sites.status()
        with (
            open_boards(
                [description], coordinator=lab.address, holder="test/me", state_dir=lab.folder
            ) as (board,),
            overhear(board.strategy.serial, heard.extend),
        ):
            board.strategy.transition(State.BOOTLOADER)
            assert sites.status()["mine"].locked_by == "test/me"
    assert heard.count(b"stop autoboot") == 1
    assert not lab.is_on("tiny")
