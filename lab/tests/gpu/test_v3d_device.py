# SPDX-License-Identifier: Apache-2.0
"""Registers, interrupts, the MMU, resets, the secure world and injected faults."""

import os
from pathlib import Path

import numpy as np
import pytest

from boardyard_lab.virtual.bridge import BusError
from boardyard_lab.virtual.bridge.protocol import Operation
from boardyard_lab.virtual.states import GpuState
from v3d_driver import (
    BINNED,
    COMPUTED,
    PAGE,
    PTE_INVALID,
    RENDERED,
    VALID,
    WRITE_VIOLATION,
    WRITEABLE,
    Register,
)

STORE_7 = "; mov tmud, 7\n; ; ldunifrf.tmua"
COUNT_FOR_EVER = "; ; ldunif\nagain:\nb again\n; mov tmud, r0\nadd r0, r0, 1\n; mov tmua, r5"
AWAIT_FLAG = (
    "; ; ldunif\nagain:\n; mov tmua, r5\n; ; ldtmu.r0\n; mov.pushz -, r0\nb.a0 again" + "\nnop" * 3
)
MANY = (65535, 65535, 1)


def test_it_is_a_raspberry_pi_4s_gpu_whose_flushes_end(gpu):
    assert [gpu.read(at) for at in (0x0C, 0x4000, 0x8000)] == [0x000E1124, 0x04443356, 0x200]
    # What a real one reads back once each flush is over.
    for offset, written, read in [
        (0x1200, 0x060D0C05, 0x060D0C01),
        (0x1000, 3, 1),
        (0x4030, 0x100, 0),
        (0x4030, 5, 4),
    ]:
        gpu.write(offset, written)
        assert gpu.read(offset) == read


@pytest.mark.parametrize(("offset", "size"), [(0x8100, 4), (2**32 - 4, 4), (2, 4), (0, 8), (0, 1)])
def test_only_whole_registers_answer(gpu, offset, size):
    for operation in (Operation.READ, Operation.WRITE):
        with pytest.raises(BusError):
            gpu.ask(operation, offset, size=size)


def test_the_line_follows_status_and_mask_before_each_reply(gpu):
    for register, level in [
        (Register.INT_SET, True),
        (Register.INT_MSK_SET, False),
        (Register.INT_MSK_CLR, True),
        (Register.INT_CLR, False),
        (Register.INT_STS, False),
    ]:
        gpu.write(register, COMPUTED)
        assert gpu.interrupt == level, register


@pytest.mark.parametrize(
    ("bit", "interrupt", "status"),
    [(VALID, PTE_INVALID, 1 << 20), (WRITEABLE, WRITE_VIOLATION, 1 << 12)],
)
def test_a_faulting_store_goes_to_the_scratch_page_and_is_reported(gpu, bit, interrupt, status):
    output = gpu.put(bytes(64))
    gpu.table[output // PAGE] ^= bit
    gpu.compute(STORE_7, [output + 24])

    assert (gpu.get(output, 16).any(), gpu.scratch[6]) == (False, 7)
    assert (gpu.read(Register.HUB_INT_STS), gpu.interrupt) == (interrupt, True)
    assert gpu.read(Register.MMU_VIO_ADDR) << 3 == output + 24
    assert gpu.read(Register.MMU_CTL) == 0x060D0C01 | status
    gpu.write(Register.MMU_CTL, 0x060D0C01 | status)
    gpu.write(Register.HUB_INT_CLR, interrupt)
    assert (gpu.read(Register.MMU_CTL), gpu.interrupt) == (0x060D0C01, False)


def test_an_entry_that_was_used_stays_in_force_until_the_tlb_is_cleared(gpu):
    output = gpu.put(bytes(4))
    gpu.compute(STORE_7, [output])
    gpu.table[output // PAGE] = 0
    gpu.compute(STORE_7, [output])
    assert not gpu.read(Register.HUB_INT_STS)
    gpu.write(Register.MMU_CTL, 0x060D0C05)
    gpu.compute(STORE_7, [output])
    assert gpu.read(Register.HUB_INT_STS) == PTE_INVALID


@pytest.mark.parametrize("frame", [0, 0x3FFFF, 0x42000, 0xFFFFFF, 0xE000])
def test_a_page_outside_ram_or_in_unclaimed_secure_ram_hangs_the_job(gpu, frame):
    gpu.table[5] = frame | VALID | WRITEABLE
    gpu.submit(STORE_7, [5 * PAGE])
    gpu.wait_until(lambda: "hangs" in gpu.log)
    assert f"no RAM answers at {frame * PAGE:#x}" in gpu.log
    assert not gpu.read(Register.INT_STS)


def test_a_release_in_mid_job_ends_all_use_of_secure_ram(gpu):
    gpu.ask(Operation.CLAIM, value=1)
    gpu.use(gpu.board.secure_ram)
    output = gpu.put(bytes(4))
    gpu.submit(COUNT_FOR_EVER, [output])
    gpu.wait_until(lambda: gpu.get(output, 1))

    gpu.ask(Operation.CLAIM, value=0)
    left = gpu.get(output, 1)
    gpu.wait_until(lambda: "no RAM answers at 0xe000000" in gpu.log)
    assert gpu.get(output, 1) == left


def test_a_claim_opens_no_secure_ram_to_a_job_from_before_it(gpu):
    flag = gpu.put(bytes(4))
    gpu.table[5] = 0xE000 | VALID | WRITEABLE
    gpu.submit(AWAIT_FLAG, [flag])
    gpu.submit(STORE_7, [5 * PAGE])
    gpu.ask(Operation.CLAIM, value=1)
    gpu.page_of(flag)[0] = 1
    gpu.wait_until(lambda: "hangs" in gpu.log or gpu.order()["compute_jobs"] == 2)
    assert os.pread(gpu.board.secure_ram.fd, 4, 0) == bytes(4)

    gpu.reset()
    gpu.use(gpu.board.secure_ram)
    output = gpu.put(bytes(4))
    gpu.submit(STORE_7, [output])
    gpu.wait_until(lambda: gpu.get(output, 1) == 7)


@pytest.mark.parametrize("by_driver", [True, False])
def test_a_reset_drops_running_and_waiting_jobs_and_interrupts(gpu, by_driver):
    output = gpu.put(bytes(4))
    gpu.submit(COUNT_FOR_EVER, [output])
    gpu.submit("nop")
    gpu.write(Register.INT_SET, RENDERED)
    gpu.wait_until(lambda: gpu.get(output, 1))
    assert gpu.read(Register.CSD_STATUS) == 3

    gpu.reset() if by_driver else gpu.ask(Operation.RESET)
    left, counts = gpu.get(output, 1), gpu.order()
    assert (gpu.interrupt, gpu.read(Register.MMU_CTL)) == (False, 0)
    gpu.bring_up()
    assert (gpu.read(Register.INT_STS), gpu.read(Register.CSD_STATUS)) == (0, 0)
    assert (gpu.get(output, 1), gpu.order()["instructions"]) == (left, counts["instructions"])
    assert counts["resets"] == counts["resets_in_mid_job"] == by_driver


def test_a_reset_wipes_what_a_shader_left_in_its_registers(gpu):
    zeros = np.zeros(16, "u4")
    gpu.apply("; mov rf33, 9", zeros)
    assert gpu.apply("; mov rf20, rf33", zeros).all()
    gpu.reset()
    gpu.bring_up()
    assert not gpu.apply("; mov rf20, rf33", zeros).any()


def test_a_second_job_waits_for_the_first(gpu):
    flag, output = gpu.put(bytes(4)), gpu.put(bytes(4))
    gpu.submit(AWAIT_FLAG, [flag])
    gpu.submit(STORE_7, [output])
    assert (gpu.read(Register.CSD_STATUS), gpu.get(output, 1)) == (3, 0)
    gpu.page_of(flag)[0] = 1
    gpu.wait_until(lambda: gpu.read(Register.CSD_STATUS) == 2 << 4)
    assert gpu.get(output, 1) == 7


def test_the_other_queues_finish_while_a_long_job_shows_its_progress(gpu):
    gpu.submit("nop", groups=MANY)
    left = gpu.read(Register.CSD_CURRENT_CFG4)
    for render, done, progress in [(0, BINNED, Register.CT0CA), (1, RENDERED, Register.CT1CA)]:
        start = gpu.submit_list(b"\1" * 9000, render=render)
        gpu.wait_for(done)
        assert gpu.read(progress) == start + 9000
    assert 0 < gpu.read(Register.CSD_CURRENT_CFG4) < left
    assert GpuState.MORE_QUEUES in gpu.activity.gpu.read(0)[1]["state"]


def test_stamps_count_the_work_and_then_the_idle_model_sleeps(gpu):
    gpu.compute(STORE_7, [gpu.put(bytes(4))], groups=(3000, 1, 1))
    gpu.wait_until(lambda: gpu.activity.gpu.read(0)[1]["state"][-1] == GpuState.GATED)

    _, stamps = gpu.activity.gpu.read(0)
    assert stamps["instructions"].sum() == gpu.order()["instructions"] == 5 * 3000
    assert stamps["accesses"].sum() == 3000
    assert set(stamps["state"][:-2]) == {GpuState.ONE_QUEUE}
    assert stamps["state"][-2] == GpuState.IDLE
    assert stamps["time_ns"][-1] - stamps["time_ns"][-2] == 1_000_000
    gpu.wait_until(
        lambda: "(sleeping)" in Path(f"/proc/{gpu.model.process.pid}/status").read_text()
    )


def test_an_injected_page_table_fault_hits_one_job_and_is_in_the_guests_ram(gpu):
    outputs = [gpu.put(bytes(4)) for _ in range(3)]
    gpu.order("inject page-table 2")
    for output in [outputs[0], outputs[1], outputs[1], outputs[2]]:
        gpu.page_of(output)[0] = 0
        gpu.compute(STORE_7, [output])

    assert [bool(gpu.table[each // PAGE] & VALID) for each in outputs] == [True, False, True]
    assert [gpu.get(each, 1) for each in outputs] == [7, 0, 7]
    assert gpu.read(Register.HUB_INT_STS) == PTE_INVALID
    assert (gpu.order()["faults_fired"], gpu.order()["mmu_faults"]) == (1, 16)


def test_an_injected_lost_interrupt_outlives_a_reset_and_fires_once(gpu):
    output = gpu.put(bytes(4))
    gpu.order("inject lost-interrupt 0")
    gpu.reset()
    gpu.bring_up()
    gpu.submit(STORE_7, [output])
    gpu.wait_until(lambda: gpu.order()["compute_jobs"])
    assert (gpu.get(output, 1), gpu.read(Register.INT_STS), gpu.interrupt) == (7, 0, False)

    gpu.compute("nop")
    gpu.order("inject lost-interrupt 0")
    gpu.order("disarm")
    gpu.compute("nop")
    assert gpu.order()["faults_fired"] == 1


def test_a_bad_order_changes_nothing_and_asking_is_no_access(gpu):
    before = gpu.order()
    for order in ["x" * 5000, "inject", "inject rust 0", "inject lost-interrupt -1"]:
        assert "inject page-table JOBS" in gpu.order(order)["error"]
    for jobs in ["0 0", "0x", "4294967296"]:
        assert "error" in gpu.order(f"inject lost-interrupt {jobs}")
    assert gpu.order() == before
    gpu.read(0)
    assert gpu.order()["register_accesses"] == before["register_accesses"] + 1
    gpu.compute("nop")
