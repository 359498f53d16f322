# SPDX-License-Identifier: Apache-2.0
"""Each shape of image, booted by U-Boot on a bare QEMU."""

import gzip
import shutil
import socket
from contextlib import contextmanager
from ipaddress import IPv4Interface

import pexpect
import pytest

from boardyard_lab.builds import file_sha256, run_tool
from boardyard_lab.deadline import Deadline
from boardyard_lab.debian import EMULATOR, provide
from boardyard_lab.errors import ImageError
from boardyard_lab.images import lay_out_disk, tree
from boardyard_lab.runner import Metric, Output, Runner, start_command
from boardyard_schemas.images import MAX_KERNEL_ARGS

PROMPT = r"root@\S+:[^\n]*# "
U_BOOT = "usr/lib/u-boot/qemu_arm64/u-boot.bin"
MACHINE = "-M virt -cpu cortex-a53 -smp 2 -m 512 -display none -monitor none"
QEMU = (
    MACHINE + " -serial stdio "
    "-netdev user,id=n,restrict=on,hostfwd=tcp:127.0.0.1:{port}-:7000 "
    "-device virtio-net-device,netdev=n -drive if=none,id=d,format=raw,file=flashed.img "
    "-device virtio-blk-device,drive=d"
)
# No driver for the disk, and nothing mounted.
BARE_INIT = b"""#!/bin/sh
for m in virtio_mmio failover net_failover virtio_net; do insmod /modules/*-$m.ko; done
printf 'bare login: '; read -r _
PS1='root@bare:/# ' exec sh
"""


@pytest.fixture
def emulator():
    return provide(EMULATOR)


@pytest.fixture
def boot(emulator, tmp_path):
    """Boot a copy of a disk. Yields what its identity's probe said, and a `run` function."""

    @contextmanager
    def boot(disk):
        shutil.copy(disk.path, tmp_path / "flashed.img")
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        u_boot = str(emulator.file(U_BOOT))
        arguments = [*QEMU.format(port=port).split(), "-bios", u_boot]
        qemu = str(emulator.program("qemu-system-aarch64"))
        with pexpect.spawn(qemu, arguments, cwd=tmp_path, timeout=120, encoding="latin1") as tty:

            def type_line(line, until=PROMPT):
                tty.sendline(line)
                tty.expect(until)
                return tty.before

            tty.expect("autoboot")
            type_line("", until="\n=> ")
            type_line("run bootcmd", until="login: ")
            type_line("root")
            answer = type_line(disk.identity.probe)
            start = start_command(7000, IPv4Interface("10.0.2.15/24"))
            assert "listening" in type_line(f"{disk.runner_bootstrap} && {start}")
            with Runner.connect("127.0.0.1", port, Deadline(60)) as runner:
                yield answer, lambda command: run(runner, command)

    return boot


def run(runner, command):
    events = []
    status = runner.execute(
        command, cwd="/tmp/work", env={}, deadline=Deadline(120), on_event=events.append
    )
    assert status == 0, events
    return events


def lay_out(parts, image_id, **options):
    return lay_out_disk(parts, image_id=image_id, console="ttyAMA0", **options)


def test_stock_image_runs_commands_and_leaves_its_disk_as_flashed(stock, boot, tmp_path):
    disk = lay_out(stock, "s" * 128, kernel_args=" answer=42".rjust(MAX_KERNEL_ARGS, "x"))
    with boot(disk) as (answer, run):
        disk.identity.check(answer)
        assert run(
            "set -e; touch /root/a /run/a /var/a; seq 999 | taskset 2 bzip2 | bunzip2 >a; sync;"
            "boardyard metric lines $(wc -l <a) count;"
            "boardyard metric foreign $(find / -xdev ! -user 0 -o ! -group 0 | wc -l) count;"
            "boardyard metric arguments $(grep -c answer=42 /proc/cmdline) count"
        ) == [
            Metric("lines", 999, "count"),
            Metric("foreign", 0, "count"),
            Metric("arguments", 1, "count"),
        ]
    assert file_sha256(tmp_path / "flashed.img") == file_sha256(disk.path)
    with pytest.raises(ImageError, match=r"but image s+ came up"):
        lay_out(stock, "other").identity.check(answer)


def test_whole_disk_gets_the_runner_from_beyond_its_end(stock, boot, fresh_cache, tmp_path):
    fresh_cache()
    own = lay_out(stock, "stock").path.read_bytes()[: -(1 << 20)]
    own = own.replace(b"boardyard-runner", b"something-else-0")
    (tmp_path / "own.gz").write_bytes(gzip.compress(own, compresslevel=0))
    disk = lay_out({"disk": tmp_path / "own.gz"}, "own")
    with boot(disk) as (answer, run):
        assert "disk: root" in answer
        disk.identity.check(answer)
        command = "[ ! -e /boardyard-runner ] && boardyard metric up 1 count"
        assert run(command) == [Metric("up", 1, "count")]
    with pytest.raises(ImageError, match="does not hold it"):
        lay_out({"disk": tmp_path / "own.gz"}, "other").identity.check(answer)


@pytest.fixture
def own_dtb(emulator, tmp_path):
    """QEMU's device tree under another model name."""
    qemu = [emulator.program("qemu-system-aarch64"), *MACHINE.split(), "-nic", "none"]
    run_tool([*qemu, "-bios", emulator.file(U_BOOT), "-M", "dumpdtb=dtb"], cwd=tmp_path)
    dtb = tmp_path / "dtb"
    dtb.write_bytes(dtb.read_bytes().replace(b"dummy-virt", b"dummy-mine"))
    return dtb


def test_bare_initrd_boots_with_a_packed_kernel_and_its_own_dtb(
    stock, own_dtb, boot, fresh_cache, tmp_path
):
    fresh_cache()
    own_init = gzip.compress(tree.cpio_archive({"init": tree.file(BARE_INIT)}))
    (tmp_path / "initrd").write_bytes(stock["initrd"].read_bytes() + own_init)
    (tmp_path / "kernel").write_bytes(gzip.compress(stock["kernel"].read_bytes(), compresslevel=0))
    parts = {"kernel": tmp_path / "kernel", "initrd": tmp_path / "initrd", "dtb": own_dtb}
    disk = lay_out(parts, "bare")
    with boot(disk) as (answer, run):
        disk.identity.check(answer)
        assert run("[ ! -e /dev/vda ] && cat /proc/device-tree/model") == [
            Output("stdout", b"linux,dummy-mine\0")
        ]
