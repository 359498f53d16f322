# SPDX-License-Identifier: Apache-2.0
"""The plugin's counts, against firmware whose counts are known."""

import os
import subprocess
import time
from dataclasses import replace

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.inventory import VirtualHardware
from boardyard_lab.virtual import prepare
from boardyard_lab.virtual.rings import create_activity

ROUNDS = 0x10000
FIRMWARE = f"""
    mov x0, #{ROUNDS}
    mov x1, #0x41000000
1:  ldr x2, [x1]
    stp x2, x2, [x1]
    add x2, x2, #1
    subs x0, x0, #1
    b.ne 1b
    wfi
"""


def test_every_instruction_and_access_is_counted_once(tmp_path, spare_lab, wait_until):
    tools = provide(COMPILERS)
    (tmp_path / "loop.s").write_text(FIRMWARE)
    run_tool([tools.program("aarch64-linux-gnu-gcc"), "-c", "loop.s"], cwd=tmp_path)
    objcopy = tools.program("aarch64-linux-gnu-objcopy")
    run_tool([objcopy, "-O", "binary", "loop.o", "loop.bin"], cwd=tmp_path)
    (tmp_path / "disk").write_bytes(bytes(512))

    activity, fd = create_activity(2, time.monotonic_ns())
    command = replace(prepare(), firmware=tmp_path / "loop.bin").command(
        VirtualHardware(),
        disk=tmp_path / "disk",
        tftp=tmp_path,
        runner_address=("127.0.0.1", spare_lab.ports[0]),
        runner_port=spare_lab.ports[0],
        rings_fd=fd,
    )
    running, parked = activity.cores
    with subprocess.Popen(command, stdin=subprocess.PIPE, pass_fds=[fd]) as qemu:
        try:
            wait_until(lambda: not running.read(0)[1]["state"].all())
        finally:
            qemu.kill()
            os.close(fd)

    _, stamps = running.read(0)
    assert stamps["instructions"].sum() == 2 + 5 * ROUNDS + 1
    assert stamps["accesses"].sum() == 2 * ROUNDS
    assert stamps["instructions"].max() < 4096 + 7
    times = [activity.on_ns, *stamps["time_ns"], time.monotonic_ns()]
    assert times == sorted(times)
    assert parked.written == 0
