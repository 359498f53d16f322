# SPDX-License-Identifier: Apache-2.0
"""QEMU's bridge, as bare-metal code in both worlds finds it. See docs/internals/bridge.md."""

from contextlib import closing
from pathlib import Path

import pytest
from e2e.harness.monitor import AbortError, BridgeLab, Command
from e2e.harness.processes import is_running

from bridge_models import Break, Register

FIRST, SECOND = 0x0910_0000, 0x0920_0000
CLAIM_FIRST = 0x090C_0000
RAM, SECURE_RAM, SECURE_RAM_END = 0x4300_0000, 0x0E00_0000, 0x3000_0000
GICD, GICC, SECURE_GPIO = 0x0800_0000, 0x0801_0000, 0x090B_0000
FIRST_INTERRUPT = 32 + 176
SECOND_CORE_READS = 0x4200_0000
PSCI_SYSTEM_OFF = 0x8400_0008


def copy_by_dma(core, source, target, device=FIRST):
    core.store(device + Register.SOURCE, source, 8)
    core.store(device + Register.COPY_TO, target, 8)
    return not core.load(device + Register.COPY_FAILED)


def children_of(lab):
    pid = lab.processes["daemon"].pid
    return [*map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def test_each_device_has_its_own_registers_and_reaches_ram(lab):
    with lab.monitor(trustzone=False) as core:
        core.store(SECOND, 7)
        for size in (1, 2, 4, 8):
            core.store(FIRST, 0x8877_6655_4433_2211, size)
            assert core.load(FIRST, size) == 0x8877_6655_4433_2211 % (1 << 8 * size)
            assert core.load(FIRST + Register.LAST_ACCESS) == size
        assert core.load(SECOND) == 7
        for nothing in (FIRST + 0x800, FIRST + 0x1000, CLAIM_FIRST):
            with pytest.raises(AbortError):
                core.load(nothing)

        core.store(RAM, 0xFEED_0000_BEEF, 8)
        assert copy_by_dma(core, RAM, RAM + 8)
        assert core.load(RAM + 8, 8) == 0xFEED_0000_BEEF
        assert not copy_by_dma(core, RAM, 0x5000_0000)  # just past this board's 256 MiB


def test_an_interrupt_wakes_the_core_and_is_gone_once_it_is_acknowledged(lab):
    word, bit = 4 * (FIRST_INTERRUPT // 32), 1 << FIRST_INTERRUPT % 32
    isenabler, ispendr, pmr, hppir = GICD + 0x100 + word, GICD + 0x200 + word, GICC + 4, GICC + 0x18
    with lab.monitor(trustzone=False) as core:
        for address, value in [(GICD, 1), (isenabler, bit), (pmr, 0xFF), (GICC, 1)]:
            core.store(address, value)
        for _ in range(20):
            core.store(FIRST + Register.RING_IN_US, 20_000)
            core.do(Command.WAIT_FOR_INTERRUPT)
            assert core.load(hppir) == FIRST_INTERRUPT
            assert core.load(ispendr) == bit
            assert core.do(Command.CLEAR_THEN_LOAD, FIRST + Register.ACKNOWLEDGE, ispendr) == 0


def test_a_claim_shuts_the_normal_world_out_until_it_is_released(lab):
    with lab.monitor(trustzone=True) as core:
        with core.normal_world():
            core.store(FIRST, 1)
            assert core.load(FIRST + Register.LAST_ACCESS) == 4
            with pytest.raises(AbortError):
                core.store(CLAIM_FIRST, 1)
        assert core.load(CLAIM_FIRST) == 0

        core.store(CLAIM_FIRST, 1)
        core.store(FIRST, 2)
        assert core.load(FIRST + Register.LAST_ACCESS) == 0x104
        with core.normal_world():
            for address in (FIRST, CLAIM_FIRST):
                with pytest.raises(AbortError):
                    core.load(address)
                with pytest.raises(AbortError):
                    core.store(address, 0)
            assert core.load(SECOND) == 0
        assert (core.load(CLAIM_FIRST), core.load(FIRST)) == (1, 2)

        core.store(CLAIM_FIRST, 0)
        with core.normal_world():
            assert core.load(FIRST) == 2


@pytest.mark.parametrize("secret", [SECURE_RAM, SECURE_RAM_END - 16])
def test_only_the_secure_world_and_a_claimed_device_reach_secure_ram(lab, secret):
    with lab.monitor(trustzone=True) as core:
        core.store(secret, 0x5EC2E7, 8)
        assert not copy_by_dma(core, secret, RAM)

        core.store(CLAIM_FIRST, 1)
        assert copy_by_dma(core, secret, secret + 8)
        assert core.load(secret + 8, 8) == 0x5EC2E7
        with core.normal_world():
            assert not copy_by_dma(core, secret, RAM, SECOND)
            with pytest.raises(AbortError):
                core.load(secret)

        core.store(CLAIM_FIRST, 0)
        with core.normal_world():
            assert not copy_by_dma(core, secret, RAM)
            assert not copy_by_dma(core, RAM, secret)
        assert (core.load(RAM, 8), core.load(secret, 8)) == (0, 0x5EC2E7)


def test_a_restart_releases_the_device_and_resets_its_model(lab):
    restart_pin = 1 << 1
    with lab.monitor(trustzone=True) as core:
        assert core.load(FIRST + Register.RESETS) == 0
        core.store(CLAIM_FIRST, 1)
        core.store(SECURE_GPIO + 0x400, restart_pin)
        core.send(Command.STORE + 2, SECURE_GPIO + (restart_pin << 2), restart_pin)
        core.await_start()
        with core.normal_world():
            assert core.load(FIRST + Register.RESETS) == 1
            assert not copy_by_dma(core, SECURE_RAM, RAM)


def test_two_cores_at_one_device_each_get_their_own_answers(lab, until):
    with lab.monitor("one", trustzone=True) as core:
        until(lambda: core.load(SECOND_CORE_READS))
        core.store(FIRST + Register.SOURCE, 99)
        core.do(Command.TIME_LOADS, FIRST, 500)
        assert {core.load(FIRST + Register.SOURCE) for _ in range(10)} == {99}
        reads = core.load(SECOND_CORE_READS)
        until(lambda: core.load(SECOND_CORE_READS) > reads)


@pytest.mark.parametrize(
    ("how", "said"),
    [
        (Break.EXIT, "hung up."),
        (Break.RAISE_IN_THREAD, "hung up. doorbell said: RuntimeError: the doorbell broke"),
        (Break.HANG, "did not answer within 5 s."),
        (Break.HANG_LATER, "did not answer within 5 s."),
    ],
)
def test_a_broken_model_cuts_the_power_and_says_so(lab, until, how, said):
    notice = f"The lab cut the power: the model of doorbell {said}".encode()
    with lab.monitor(trustzone=False) as core:
        core.send(Command.STORE + 2, FIRST + Register.BREAK, how)
        core.send(Command.WAIT_FOR_INTERRUPT)
        assert core.line.read_until(notice).endswith(notice)
        until(lambda: not children_of(lab))
        assert not lab.is_on("tiny")
        assert lab.power_log("tiny")[-1]["cause"].startswith("the model of doorbell")


def test_models_outlive_neither_the_power_nor_the_daemon(tmp_path, until):
    with closing(BridgeLab(tmp_path)) as lab:
        lab.start_daemon()
        with lab.monitor(trustzone=False):
            assert len(children_of(lab)) == 3
        assert not children_of(lab)

        with lab.monitor(trustzone=False) as core:
            core.send(Command.HYPERCALL, PSCI_SYSTEM_OFF)
            until(lambda: not children_of(lab))

        lab.http("PUT", "/boards/tiny/power", b"1")
        children = children_of(lab)
        assert len(children) == 3
        lab.kill("daemon")
        until(lambda: not any(map(is_running, children)))
