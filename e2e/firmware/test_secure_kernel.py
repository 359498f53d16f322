# SPDX-License-Identifier: Apache-2.0
"""Our secure kernel on both its boards, through Linux's own driver and libteec."""

import re
import signal
import time
from dataclasses import dataclass

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from boardyard_lab.shipped import shipped_dir

MIB = 1 << 20
OVERFLOW_STACK, RUN_HEAP, RUN_NORMAL_RAM = range(3)


@dataclass
class Target:
    image: str
    board: str
    cores: int
    secure_ram: range
    not_ram: tuple[int, ...]
    fault: int
    report: str


VIRT = Target(
    "secure-selftest",
    "one",
    2,
    range(0x0E00_0000, 0x3000_0000),
    (0, 0x0900_0000, 0x3FFF_FFF0),
    OVERFLOW_STACK,
    "stack overflow",
)
PI = Target(
    "secure-selftest-pi",
    "pi",
    4,
    range(0x1000_0000, 0x1100_0000),
    (0, 0x3F20_1000, 0xD010_0000),
    RUN_NORMAL_RAM,
    r"bad jump on core \d: pc 20000000",
)


def numbers(booted, case):
    return [int(word) for word in booted.output(f"secure-selftest {case}").split()]


def motto_address(booted):
    return int(booted.output("secure-selftest motto").split()[1])


def check_fault(booted, fault, report):
    booted.output(f"secure-selftest fault {fault}")
    give_up = time.monotonic() + 20
    while b"every call fails" not in booted.console and time.monotonic() < give_up:
        time.sleep(0.05)
    assert re.search(f"secure: fault: {report}", booted.console.decode(errors="replace"))
    assert booted.output("echo Linux lives") == "Linux lives\n"


@pytest.fixture(scope="class", params=[VIRT, PI], ids=["virt", "rpi3"])
def target(request):
    return request.param


@pytest.fixture(scope="class")
def booted(boot, target):
    with boot(target.image, target.board) as booted:
        booted.output("modprobe secure_probe")
        yield booted


class TestOneBoot:
    @pytest.mark.parametrize("case", ["sessions", "values", "temporary", "shared"])
    def test_calls(self, booted, case):
        assert booted.output(f"secure-selftest {case}") == ""

    def test_all_cores_call_at_once_and_after_a_restart(self, booted, target):
        online = "/sys/devices/system/cpu/cpu1/online"
        if target is VIRT:  # TF-A restarts a Pi's core through RMR_EL3, which QEMU lacks
            booted.output(f"echo 0 > {online} && echo 1 > {online}")
        assert numbers(booted, "cores") == [target.cores]

    def test_memory_runs_out_and_all_comes_back(self, booted, target):
        heap_kib, dma_kib, _ = numbers(booted, "exhaust")
        assert numbers(booted, "exhaust")[:2] == [heap_kib, dma_kib]
        assert dma_kib >= 1024
        assert 0 < len(target.secure_ram) - (heap_kib + dma_kib) * 1024 < 4 * MIB

    def test_a_delay_agrees_with_linuxs_clock(self, booted):
        inside_us, _, outside_us = numbers(booted, "delay 300000")
        assert 300_000 <= inside_us <= outside_us

    def test_an_interrupt_ends_a_wait_and_silence_times_out(self, booted):
        assert numbers(booted, "alarm")[0] == 0b11111

    def test_a_dma_channel_copies_by_bus_addresses_and_interrupts(self, booted, target):
        status, _ = booted.run("secure-selftest dma")
        assert (status == 0) == (target is PI)

    def test_random_bytes_differ_and_linux_is_not_given_their_seed(self, booted):
        drawn = {booted.output("secure-selftest random").split()[0] for _ in range(3)}
        assert len(drawn) == 3
        assert all(len(set(bytes.fromhex(each))) > 16 for each in drawn)
        booted.output("cd /sys/firmware/devicetree/base && test ! -e secure-chosen/rng-seed")

    def test_a_signature_made_by_openssl_is_checked(self, booted):
        key, message = Ed25519PrivateKey.from_private_bytes(bytes(range(32))), b"replay me"
        public, signature = key.public_key().public_bytes_raw(), key.sign(message)
        command = f"secure-selftest verify {public.hex()} {signature.hex()} "
        assert booted.output(command + message.hex()) == "0\n"
        assert booted.output(command + b"replay us".hex()) == "ffff000f\n"

    def test_a_file_is_built_in_and_the_service_is_measured(self, booted):
        motto, _, measured_bytes = booted.output("secure-selftest motto").split()
        source = shipped_dir("firmware") / "secure/selftest/motto.txt"
        assert bytes.fromhex(motto) == source.read_bytes()
        # With the cryptography that it calls, it would be several times that.
        assert 500 < int(measured_bytes) < 5000

    def test_of_all_that_a_service_might_write_to_only_its_data_is_open(self, booted):
        assert numbers(booted, "access")[0] == 1

    def test_addresses_outside_normal_ram_are_refused(self, booted, target):
        secure = (target.secure_ram[0], motto_address(booted), target.secure_ram[-16])
        for address in (*secure, *target.not_ram, 1 << 38, 2**64 - 16):
            booted.output(f"secure-probe refused {address}")

    def test_linux_can_read_secure_ram_only_on_the_pi(self, booted, target):
        status, printed = booted.run(f"secure-probe read {motto_address(booted)}; exit $?")
        if target is PI:
            assert (status, printed) == (0, f"{ord('B')}\n")
        else:
            assert status == 128 + signal.SIGBUS

    def test_linux_saw_nothing_wrong(self, booted):
        log = booted.output("dmesg")
        assert "optee: initialized driver" in log
        assert [word for word in ("BUG", "WARNING", "Call trace") if word in log] == [], log

    def test_at_last_a_fault_is_reported_and_fails_all_calls(self, booted, target):
        check_fault(booted, target.fault, target.report)


def test_the_heap_cannot_be_run(boot):
    with boot(VIRT.image) as booted:
        check_fault(booted, RUN_HEAP, "bad jump")
