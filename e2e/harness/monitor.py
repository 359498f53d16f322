# SPDX-License-Identifier: Apache-2.0
"""Virtual boards with test devices, and the bare-metal program that reaches them."""

import struct
from contextlib import closing, contextmanager
from enum import IntEnum
from pathlib import Path

import serial
from lab.tests.loopback_lab import Lab, wait_until

from boardyard_lab.builds import run_tool
from boardyard_lab.debian import COMPILERS, provide
from boardyard_lab.driving.rfc2217 import poll_promptly
from boardyard_lab.virtual.qemu_build import build_qemu

COUNTER_HZ = 62_500_000
DAEMON = f"""
import os, pathlib, sys
os.environ["PYTHONPATH"] = {str(Path(__file__).parents[1] / "plugins")!r}
sys.path.append(os.environ["PYTHONPATH"])
from bridge_models import Doorbell, TwoPartDoorbell
from boardyard_lab.inventory import load_inventory
from boardyard_lab.virtual.daemon import run_daemon
boards, ports = load_inventory(pathlib.Path("inventory.yaml")), [*map(int, sys.argv[1:])]
run_daemon(boards, pathlib.Path("state, too"), "127.0.0.1", ports, (Doorbell, TwoPartDoorbell))
"""
_EMPTY_FIP = struct.pack("<II8x40x", 0xAA640001, 1)
_EXTERNAL_DATA_ABORT = (0x25, 0x10)  # ESR's EC and DFSC


class Command(IntEnum):
    LOAD = 0
    STORE = 4
    CLEAR_THEN_LOAD = 8
    ENTER_WORLD = 9
    WAIT_FOR_INTERRUPT = 10
    TIME_LOADS = 11
    HYPERCALL = 12


class AbortError(Exception):
    """The core took a synchronous external abort."""


class Monitor:
    def __init__(self, line):
        self.line = line

    def await_start(self):
        assert self.line.read_until(b">monitor").endswith(b">monitor")

    def send(self, command, first=0, second=0):
        self.line.write(struct.pack("<3Q", command, first, second))

    def do(self, command, first=0, second=0):
        self.send(command, first, second)
        result, syndrome = struct.unpack("<2Q", self.line.read(16))
        if syndrome:
            assert (syndrome >> 26, syndrome & 0x3F) == _EXTERNAL_DATA_ABORT
            raise AbortError(hex(first))
        return result

    def load(self, address, size=4):
        return self.do(Command.LOAD + size.bit_length() - 1, address)

    def store(self, address, value, size=4):
        self.do(Command.STORE + size.bit_length() - 1, address, value)

    @contextmanager
    def normal_world(self):
        self.do(Command.ENTER_WORLD, 1)
        yield
        self.do(Command.ENTER_WORLD, 0)


class BridgeLab(Lab):
    """Its boards have two doorbells. `tiny` has one core, and `one` has two."""

    def start_daemon(self):
        build_qemu(print)
        self._start("daemon", "-c", DAEMON, *map(str, self.ports))
        wait_until(lambda: self.http("GET", "/health"))

    def assemble(self, source):
        tools = provide(COMPILERS)
        for tool, *arguments in [
            ("gcc", "-c", source, "-o", "firmware.o"),
            ("objcopy", "-O", "binary", "firmware.o", "firmware.bin"),
        ]:
            run_tool([tools.program(f"aarch64-linux-gnu-{tool}"), *arguments], cwd=self.folder)
        return (self.folder / "firmware.bin").read_bytes()

    @contextmanager
    def monitor(self, board="tiny", *, trustzone):
        firmware = self.assemble(Path(__file__).with_suffix(".S"))
        if trustzone:
            firmware = firmware.ljust(256 << 10, b"\0") + _EMPTY_FIP
        self.http("PUT", f"/boards/{board}/firmware", firmware)
        poll_promptly()
        url = f"rfc2217://127.0.0.1:{self.ports[1 + 2 * list(self.boards).index(board)]}"
        with closing(serial.serial_for_url(url, timeout=30)) as line, self.powered(board):
            monitor = Monitor(line)
            monitor.await_start()
            yield monitor
