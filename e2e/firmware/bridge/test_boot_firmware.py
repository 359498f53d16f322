# SPDX-License-Identifier: Apache-2.0
"""Flashing and booting an image that brings its own boot firmware."""

from pathlib import Path

import pytest

from boardyard_lab.checkup import Checkup
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import EMULATOR, provide
from boardyard_lab.errors import FirmwareError
from boardyard_lab.inventory import Timeouts

SLEEPS = "1: wfi\nb 1b\n"
SWITCHES_OFF = "ldr x0, =0x84000008\nhvc #0\n"
TREE = "/sys/firmware/devicetree/base"


@pytest.fixture(scope="module", autouse=True)
def _labgrid(lab):
    lab.start_coordinator()
    lab.start_exporter()


def qemu_of(lab):
    return Path(f"/proc/{lab.qemu_pid('one')}/cmdline").read_text()


def test_linux_finds_the_bridged_devices_only_with_an_images_firmware(lab, stock_disk, tmp_path):
    u_boot = provide(EMULATOR).file("usr/lib/u-boot/qemu_arm64/u-boot.bin").read_bytes()
    (tmp_path / "mine").write_bytes(u_boot.replace(b"U-Boot 20", b"U-Mine 20"))
    mine, printed = stock_disk(firmware=tmp_path / "mine"), bytearray()
    with lab.open("one") as (board,), board.watch_console(printed.extend):
        assert board.flash(mine, Deadline(120)).firmware_changed
        with board.boot(mine, Deadline(120)) as runner:

            def words(path):
                return runner.output(f"xxd -p -c 4 {TREE}/{path}", Deadline(30)).split()

            names = f"cat {TREE}/doorbell@9100000/compatible {TREE}/second@9200000/reg-names"
            said = runner.output(f"{names} | tr '\\0' ' '", Deadline(30))
            assert said.split() == ["boardyard,test-doorbell", "hub", "core0"]
            reg = [int(word, 16) for word in words("second@9200000/reg")]
            assert reg == [0, 0x0920_0000, 0, 0x400, 0, 0x0920_0800, 0, 0x800]
            assert [int(word, 16) for word in words("second@9200000/interrupts")] == [0, 177, 4]
            scratch = "devmem 0x9200000 32 0xC0FFEE; devmem 0x9200000"
            assert runner.output(scratch, Deadline(30)).strip() == "0x00C0FFEE"
        assert b"U-Mine" in printed

        again = board.flash(mine, Deadline(120))
        assert again.skipped
        assert not again.firmware_changed

        assert board.flash(stock_disk(), Deadline(120)).firmware_changed
        assert qemu_of(lab).startswith(str(provide(EMULATOR).folder))


@pytest.mark.parametrize(
    ("source", "said"),
    [(SLEEPS, "did not bring one to U-Boot's prompt within 3 s"), (SWITCHES_OFF, "switched the")],
)
def test_firmware_that_never_prompts_is_the_images_fault(
    lab, stock_disk, tmp_path, monkeypatch, source, said
):
    (tmp_path / "bad.s").write_text(source)
    (tmp_path / "bad").write_bytes(lab.assemble(tmp_path / "bad.s"))
    if source == SLEEPS:
        hasty = lab.boards["one"].model_copy(update={"timeouts": Timeouts(bootloader_s=3)})
        monkeypatch.setitem(lab.boards, "one", hasty)
    with lab.open("one") as (board,), pytest.raises(FirmwareError, match=said):
        board.flash(stock_disk(firmware=tmp_path / "bad"), Deadline(120))


def test_a_health_check_is_not_misled_by_the_last_images_firmware(lab, stock_disk):
    lab.http("PUT", "/boards/one/firmware", b"\x7f\x20\x03\xd5" * 64)
    checkup = Checkup(lab.boards["one"], lab.address, "check", lab.state_dir, stock_disk(), True)
    assert [each for each in checkup.run() if each.verdict != "ok"] == []
