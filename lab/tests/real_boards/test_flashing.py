# SPDX-License-Identifier: Apache-2.0
"""labgrid's own drivers flash a virtual board, judged from the file that backs its disk."""

import random
import socketserver
import struct
import threading
from types import SimpleNamespace

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import ToolSet, provide
from boardyard_lab.errors import ImageError, LabError
from boardyard_lab.flashing.protocol import FlashResult

MIB = 1 << 20
FASTBOOT = ToolSet(
    name="fastboot",
    packages=("fastboot",),
    programs={"fastboot": '"$root/usr/lib/android-sdk/platform-tools/fastboot"'},
    private_libraries=("usr/lib/*/android/*.so*",),
)
# The card shows at its path only while the mux has it on the host's side.
USBSDMUX = """#!/bin/sh
echo $2 >>"$1/modes"; rm -f "$1/card"; [ $2 != host ] || ln -s "$(readlink "$1/slot")" "$1/card"
"""


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "noise.img"
    path.write_bytes(random.Random(tmp_path.name).randbytes(2 * MIB))
    return SimpleNamespace(path=path, firmware=None, is_for_pi=False, is_for_hetero=False)


def holds(lab, board, image):
    with lab.disk(board).open("rb") as disk:
        return disk.read(image.path.stat().st_size) == image.path.read_bytes()


def test_uboot_takes_its_file_from_a_tftp_provider(lab, describe, opened, image):
    root = lab.disk("tiny").with_name("tftp")
    provider = {"internal": f"{root}/sub/", "external": "tftp://10.0.2.2/sub/"}
    flashing = {"load_address": 0x4200_0000, "setup": ["virtio scan"]}
    target = {"resources": {"RemotePlace": {"name": "tiny"}, "TFTPProvider": provider}}
    with opened(describe(target, flashing=flashing)) as board:
        assert board.flash(image, Deadline(60)) == FlashResult(2 * MIB, skipped=False)
    assert holds(lab, "tiny", image)


def test_an_sd_mux_writes_checks_and_hands_the_card_back(lab, describe, opened, image, tmp_path):
    (tool := tmp_path / "usbsdmux").write_text(USBSDMUX)
    tool.chmod(0o755)
    (tmp_path / "slot").symlink_to(lab.disk("tiny"))
    mux = {"disk_path": str(tmp_path / "card"), "control_path": str(tmp_path)}
    target, tools = {"resources": {"FileAsCard": mux}}, {"usbsdmux": str(tool)}
    description = describe(target, tools, place="tiny", flashing={"method": "sd-mux"})

    def wear_out(status):
        if status == "Reading the card back":
            with lab.disk("tiny").open("r+b") as card:
                card.write(b"worn")

    with opened(description) as board, pytest.raises(LabError, match="may be failing"):
        board.flash(image, Deadline(60), wear_out)
    with opened(description) as board:
        assert board.flash(image, Deadline(60)) == FlashResult(2 * MIB, skipped=False)
        assert board.flash(image, Deadline(60)) == FlashResult(0, skipped=True)
        assert holds(lab, "tiny", image)
        image.path.write_bytes(bytes(5 * MIB))
        with pytest.raises(ImageError, match="takes 5 MiB, but the disk of mine holds 4 MiB"):
            board.flash(image, Deadline(60))
    assert (tmp_path / "modes").read_text().split() == ["host", "dut"] * 4


class FastbootDevice(socketserver.StreamRequestHandler):
    """Fastboot over TCP, with one partition: `disk`."""

    def handle(self):
        if self.rfile.read(4) == b"FB01":
            self.wfile.write(b"FB01")
        download = bytearray()
        while command := self.receive():
            verb, _, argument = command.decode().partition(":")
            if command == b"getvar:max-download-size":
                self.send(b"OKAY0x10000000")
            elif verb == "download":
                self.send(b"DATA" + argument.encode())
                download.clear()
                while len(download) < int(argument, 16):
                    download += self.receive()
                self.send(b"OKAY")
            elif command == b"flash:disk":
                with self.server.disk.open("r+b") as disk:
                    disk.write(download)
                self.send(b"OKAY")
            else:
                self.send(b"FAILunknown to this board")

    def receive(self):
        header = self.rfile.read(8)
        return header and self.rfile.read(*struct.unpack(">Q", header))

    def send(self, packet):
        self.wfile.write(struct.pack(">Q", len(packet)) + packet)


@pytest.fixture
def fastboot_board(lab, describe):
    with socketserver.TCPServer(("127.0.0.1", 0), FastbootDevice) as server:
        server.disk = lab.disk("one")
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        device = {"address": "127.0.0.1", "port": server.server_address[1], "protocol": "tcp"}
        yield lambda **flashing: describe(
            {"resources": {"AndroidNetFastboot": device}},
            {"fastboot": str(provide(FASTBOOT).program("fastboot"))},
            place="one",
            bootloader={} if "command" in flashing else None,
            flashing={"method": "fastboot", **flashing},
        )
        server.shutdown()


def test_fastboot_skips_only_when_the_booted_system_finds_the_image(
    lab, fastboot_board, opened, stock_disk
):
    disk = stock_disk("by-fastboot")
    written = FlashResult(disk.size, skipped=False, verified=False)
    with opened(fastboot_board(partition="disk", command="echo fastboot")) as board:
        assert board.flash(disk, Deadline(200)) == written
    with opened(fastboot_board(partition="disk")) as board:
        assert board.flash(disk, Deadline(200)) == FlashResult(0, skipped=True)
        board.power_off()
        with lab.disk("one").open("r+b") as file:
            file.seek(disk.size - 1)
            file.write(b"!")
        assert board.flash(disk, Deadline(200)) == written
    assert holds(lab, "one", disk)


def test_fastboots_own_complaint_is_passed_on(fastboot_board, opened, image):
    with (
        opened(fastboot_board(partition="mmc9")) as board,
        pytest.raises(LabError, match=r"(?s)was not flashed.*unknown to this board"),
    ):
        board.flash(image, Deadline(60))


def test_a_strategy_that_hangs_or_breaks_leaves_the_board_off(lab, describe, opened, image):
    description = describe(
        {"drivers": {"NetworkPowerDriver": {}, "StuckStrategy": {}}},
        place="tiny",
        flashing={"method": "strategy", "state": "flashed", "image": "x"},
    )
    with opened(description) as board, pytest.raises(ImageError, match=r"within 0\.1 s"):
        board.start_system(None, Deadline(0.1))
    assert not lab.is_on("tiny")
    with opened(description) as board, pytest.raises(LabError, match=r"no room for noise\.img"):
        board.flash(image, Deadline(60))
    assert not lab.is_on("tiny")
