# SPDX-License-Identifier: Apache-2.0
"""The virtual rpi3's card and stick, as the lab sees them and as Linux's own drivers do."""

import hashlib
import json
import random
import re

import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import BadRequestError, ImageError, WrongImageError
from boardyard_lab.images import lay_out_disk
from boardyard_lab.images.stock import build_stock_image

DEVICES = {"sd": "mmcblk0", "usb": "sda"}
DRIVERS = {"sd": ("sdhost-bcm2835", "3f202000.mmc"), "usb": ("dwc2", "3f980000.usb")}
BLOCK = 128 << 10
SDHSTS, SDEDM = 0x020, 0x034
READDATA, TIMEOUTS = 2, 0xC0
READ_IN_TRACE = r"val=(\w+) addr=\w+(\w{3})$"

both_media = pytest.mark.parametrize("name", DEVICES)


@pytest.fixture(scope="module")
def pi(boot):
    with boot("lab-virtual-pi", "pi") as booted:
        for name in DEVICES:
            await_device(booted, name)
        yield booted


def await_device(pi, name):
    pi.output(f"until dd if=/dev/{DEVICES[name]} of=/dev/null count=1; do sleep 0.1; done")


def rebind(pi, name):
    driver, device = DRIVERS[name]
    pi.output(f"cd /sys/bus/platform/drivers/{driver}; echo {device} >unbind; echo {device} >bind")
    await_device(pi, name)


def reading(name, block):
    return f"dd if=/dev/{DEVICES[name]} of=got bs={BLOCK} skip={block} count=1 iflag=direct"


def writing(name, block):
    return f"dd if=given of=/dev/{DEVICES[name]} bs={BLOCK} seek={block} count=1 oflag=direct"


def assert_reads_what_the_lab_wrote(pi, name, block):
    data = random.Random(block).randbytes(BLOCK)
    pi.board.rig.medium(name).write(block * BLOCK, data)
    assert hashlib.sha256(data).hexdigest() in pi.output(f"{reading(name, block)} && sha256sum got")


def test_it_boots_on_four_cores_with_no_hub_and_no_write_cache(pi):
    assert pi.output("nproc").strip() == "4"
    assert pi.output("ls /sys/block").split() == ["mmcblk0", "sda", "vda"]
    assert pi.output("cat /sys/bus/usb/devices/1-1/product").strip() == "QEMU USB HARDDRIVE"
    assert pi.output("cat /sys/block/sda/queue/write_cache").strip() == "write through"
    assert "WARNING" not in pi.output("dmesg")


@both_media
def test_the_lab_and_linux_see_the_same_medium(pi, name):
    medium = pi.board.rig.medium(name)
    assert medium.size == 4 << 30 == 512 * int(pi.output(f"cat /sys/block/{DEVICES[name]}/size"))
    assert_reads_what_the_lab_wrote(pi, name, medium.size // BLOCK - 1)

    medium.erase()
    digest = pi.output(f"head -c {BLOCK} /dev/urandom >given && sha256sum given")[:64]
    pi.output(writing(name, 20_000))
    [(offset, data)] = medium.contents()
    assert (offset, hashlib.sha256(data).hexdigest()) == (20_000 * BLOCK, digest)


@both_media
@pytest.mark.parametrize("transfer", [reading, writing])
def test_a_pull_in_mid_transfer_fails_it_and_the_medium_comes_back(pi, name, transfer):
    medium = pi.board.rig.medium(name)
    medium.erase()
    pi.output(f"yes | head -c {BLOCK} >given")
    medium.pull(after_bytes=BLOCK + 5000)
    pi.output(transfer(name, 1))
    assert medium.is_present

    assert pi.run(transfer(name, 2))[0] != 0
    assert not medium.is_present
    assert medium.read(2 * BLOCK + 5000, BLOCK - 5000) == bytes(BLOCK - 5000)
    if name == "usb":
        pi.output("while [ -e /sys/block/sda ]; do sleep 0.1; done")

    medium.insert()
    assert medium.is_present
    if name == "sd":
        rebind(pi, name)
    await_device(pi, name)
    assert_reads_what_the_lab_wrote(pi, name, 3)


def test_the_sd_host_stalls_when_its_card_goes(pi):
    card = pi.board.rig.medium("sd")
    card.pull(after_bytes=100)
    events = "/sys/kernel/tracing/events/rwmmio/rwmmio_post_read/enable"
    trace = pi.output(
        f"echo 1 >{events}; dd if=/dev/mmcblk0 bs=4k count=1 iflag=direct; echo 0 >{events}; "
        "grep -E 'bcm2835_(request|finish_command)' /sys/kernel/tracing/trace"
    )
    card.insert()
    rebind(pi, "sd")
    last = {int(at, 16): int(value, 16) for value, at in re.findall(READ_IN_TRACE, trace, re.M)}
    state, words_in_fifo = last[SDEDM] & 0xF, last[SDEDM] >> 4 & 0x1F
    assert (state, words_in_fifo) == (READDATA, 0)
    assert last[SDHSTS] & TIMEOUTS == TIMEOUTS


@both_media
def test_a_driver_that_is_bound_again_finds_its_medium_under_the_same_name(pi, name):
    medium = pi.board.rig.medium(name)
    medium.pull(after_bytes=1)
    medium.insert()
    rebind(pi, name)
    assert_reads_what_the_lab_wrote(pi, name, 4)
    assert medium.is_present


def test_tampering_changes_reads_until_the_register_is_written(pi, lab):
    function_select, output_bit = 0x3F20_0008, 1 << 3  # of pin 21
    tamper, pins = pi.board.rig.tamper, "/sys/kernel/debug/pinctrl/3f200000.gpio-pinctrl-bcm2835"

    def function():
        return pi.output(f"grep '^pin 21 ' {pins}/pins").partition("function ")[2].split()[0]

    with tamper(function_select, output_bit) as tampering:
        assert [function(), function()] == ["gpio_out", "gpio_out"]
        pi.output(f"echo gpio21 gpio_in >{pins}/pinmux-select")
        assert function() == "gpio_in"
    assert tampering.fired

    # A listing reads the register once for each of its ten pins.
    with tamper(function_select, output_bit, skip=10):
        assert [function(), function()] == ["gpio_in", "gpio_out"]
    assert function() == "gpio_in"
    with tamper(function_select, output_bit, skip=10) as tampering:
        function()
    assert not tampering.fired

    log = (lab.state_dir / "boards/pi/access.jsonl").read_text().splitlines()
    noted = [each for each in map(json.loads, log) if each["event"] == "tamper"]
    assert [each["skip"] for each in noted] == [0, 10, 10]


def test_nonsense_is_refused_in_words(pi):
    rig = pi.board.rig
    with pytest.raises(BadRequestError, match="no medium 'cd'"):
        rig.medium("cd")
    with pytest.raises(BadRequestError, match="'after_bytes' as a whole number"):
        rig.medium("sd").pull(-1)
    with pytest.raises(BadRequestError, match="multiple of 4"), rig.tamper(0x3F20_0001, 1):
        pass


def test_an_image_for_virt_is_refused_before_the_board_is_touched(pi):
    stock = lay_out_disk(build_stock_image().parts, image_id="stock", console="ttyAMA0")
    with pytest.raises(WrongImageError, match="not for pi, a virtual rpi3"):
        pi.board.flash(stock, Deadline(60))
    pi.output("true")


def test_an_image_for_the_pi_is_refused_on_virt(boot):
    with pytest.raises(WrongImageError, match="kind: rpi3"), boot("lab-virtual-pi", "one"):
        pass


def test_a_blank_disk_is_noticed_at_once(pi, lab):
    """The last, as it ends the boot that the others share."""
    pi.board.power_off()
    lab.http("DELETE", "/boards/pi/disks/system/data")
    with pytest.raises(ImageError, match="did not boot on pi: the disk has no boot partition"):
        pi.board.start_system(None, Deadline(60))
