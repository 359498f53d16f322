# SPDX-License-Identifier: Apache-2.0
import pytest

from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import ImageError
from boardyard_lab.images import tree
from boardyard_lab.images.stock import build_stock_image

# Like Buildroot's: a getty and a bare "# ". It also has a banner that looks like prompts, and both
# the kernel and a program keep printing.
NOISY_INIT = b"""#!/bin/sh
mount -t devtmpfs dev /dev
for module in /modules/*.ko; do insmod $module; done
echo '### Welcome ### $ '
while echo '<0>kernel # noise' >/dev/kmsg; do usleep 100000; done &
while echo 'program $ noise'; do usleep 300000; done >/dev/console &
while :; do getty -L 115200 ttyAMA0; done
"""


def failure_of(lab, disk, seconds=200):
    with pytest.raises(ImageError) as raised, lab.open("one") as (board,):  # noqa: PT012
        board.flash(disk, Deadline(200))
        board.boot(disk, Deadline(seconds))
    assert not lab.is_on("one")
    assert lab.places.status()["one"].locked_by is None
    return str(raised.value)


def test_another_image_than_the_one_asked_for_is_noticed(lab, stock_disk):
    console = bytearray()
    with lab.open("one") as (board,), board.watch_console(console.extend):
        board.flash(stock_disk("stock"), Deadline(200))
        with pytest.raises(ImageError, match="Image wanted was flashed, but image stock came up"):
            board.boot(stock_disk("wanted"), Deadline(200))
    assert b"stop autoboot" in console
    assert b"boardyard-runner: listening" in console


def test_a_kernel_panic_ends_the_boot(lab, stock_disk):
    message = failure_of(lab, stock_disk(kernel_args="rdinit=/bin/false"))
    assert "did not boot on one: the kernel panicked (Attempted to kill init!" in message
    assert "Kernel panic" in message.partition("The last lines on the console:")[2]


def test_a_silent_hang_ends_at_the_deadline(lab, stock_disk):
    message = failure_of(lab, stock_disk(kernel_args="rdinit=/bin/sleep -- 999"), seconds=2)
    assert "did not boot on one within 2 s.\nThe last lines on the console:" in message


def test_a_disk_with_nothing_to_boot_ends_the_boot(lab, stock_disk):
    with lab.disk("tiny").open("r+b") as disk:
        disk.write(bytes(512))
    with lab.open("tiny") as (board,), pytest.raises(ImageError) as raised:
        board.boot(stock_disk(), Deadline(200))
    assert "U-Boot found nothing that it could start" in str(raised.value)
    assert "No partition table" in str(raised.value)


def test_a_users_image_with_a_login_and_a_noisy_console_boots(lab, stock_disk, tmp_path):
    overlay = {
        "init": tree.file(NOISY_INIT),
        "etc/passwd": tree.file(b"root::0:0:root:/root:/bin/sh\n"),
        "etc/issue": tree.file(b"# # # #\n"),
        "etc/profile": tree.file(b"PS1='# '\n"),
    }
    initrd = tmp_path / "initrd"
    initrd.write_bytes(
        build_stock_image().parts["initrd"].read_bytes() + tree.cpio_archive(overlay)
    )
    disk, console = stock_disk("noisy", initrd=initrd, rootfs=None), bytearray()
    with lab.open("one") as (board,), board.watch_console(console.extend):
        board.flash(disk, Deadline(200))
        with board.boot(disk, Deadline(200)) as runner:
            status = runner.execute(
                "exit 7", cwd="/", env={}, deadline=Deadline(60), on_event=print
            )
    assert status == 7
    after_login = console.partition(b"login: ")[2]
    assert b"kernel # noise" in after_login
    assert b"program $ noise" in after_login
