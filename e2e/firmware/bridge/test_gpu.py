# SPDX-License-Identifier: Apache-2.0
"""The GPU in its place on a board, driven by bare-metal code and broken through the daemon."""

import json
from contextlib import closing
from http.client import HTTPConnection

import pytest
from e2e.harness.monitor import AbortError, BridgeLab
from lab.tests.loopback_lab import Lab, wait_until

from boardyard_lab.daemon_link import DaemonLink
from boardyard_lab.errors import BadRequestError
from boardyard_lab.gpu_faults import Gpu
from boardyard_lab.meters.wire import read_block
from boardyard_lab.virtual.qemu_build import build_qemu
from boardyard_lab.virtual.states import RAILS
from qpu_assembler import assemble
from v3d_driver import COMPUTED, END, PAGE, PTE_INVALID, VALID, WRITEABLE, Register

WINDOW, CLAIM = 0x0940_0000, 0x090C_3000
RAM, SECURE_RAM = 0x4300_0000, 0x1000_0000
PENDING, LINE = 0x0800_0200 + 4 * (211 // 32), 1 << 211 % 32
CODE, OUTPUT = PAGE, 2 * PAGE


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    build_qemu(print)
    with closing(BridgeLab(tmp_path_factory.mktemp("lab"))) as lab:
        Lab.start_daemon(lab)  # with a board's own devices
        yield lab


@pytest.fixture
def gpu(lab):
    return Gpu(DaemonLink(f"127.0.0.1:{lab.ports[0]}", "tiny"))


def set_up(core, table):
    """A job that stores 7. The GPU's page n lies n pages after the table, and 3 is its scratch."""
    for page in (1, 2):
        core.store(table + 4 * page, table // PAGE + page | VALID | WRITEABLE)
    for at, word in enumerate([*assemble("; mov tmud, 7\n; ; ldunifrf.tmua" + END), OUTPUT]):
        core.store(table + CODE + 8 * at, word, 8)
    core.store(WINDOW + Register.MMU_PT_PA_BASE, table // PAGE)
    core.store(WINDOW + Register.MMU_CTL, 0x060D0C01)
    core.store(WINDOW + Register.MMU_ILLEGAL_ADDR, 1 << 31 | table // PAGE + 3)
    core.store(WINDOW + Register.INT_MSK_CLR, COMPUTED)
    for index, value in enumerate([1 << 16, 1 << 16, 0x110, 0, CODE | 3, CODE + 40], start=1):
        core.store(WINDOW + Register.CSD_QUEUED_CFG0 + 4 * index, value)


def run_job(core, gpu):
    before = gpu.counts().compute_jobs
    core.store(WINDOW + Register.CSD_QUEUED_CFG0, 1 << 16)
    wait_until(lambda: gpu.counts().compute_jobs > before)
    return core.load(WINDOW + Register.INT_STS)


def test_jobs_interrupt_and_draw_power_and_faults_come_from_outside(lab, gpu):
    with (
        lab.monitor(trustzone=False) as core,
        closing(HTTPConnection("127.0.0.1", lab.ports[0], timeout=30)) as meter,
    ):
        meter.request("GET", "/boards/tiny/meter/samples")
        samples = meter.getresponse()
        assert not read_block(samples.read).values[RAILS.index("gpu")].any()
        assert gpu.counts().register_accesses == 0

        set_up(core, RAM)
        gpu.inject("lost-interrupt", after_jobs=1)
        assert run_job(core, gpu) == COMPUTED
        assert (core.load(RAM + OUTPUT), core.load(PENDING) & LINE) == (7, LINE)
        assert any(read_block(samples.read).values[RAILS.index("gpu")].any() for _ in range(600))
        core.store(WINDOW + Register.INT_CLR, COMPUTED)
        assert (run_job(core, gpu), core.load(PENDING) & LINE) == (0, 0)

        gpu.inject("page-table", after_jobs=0)
        run_job(core, gpu)
        assert core.load(WINDOW + Register.HUB_INT_STS) == PTE_INVALID
        assert not core.load(RAM + 8) & VALID
        assert gpu.counts().faults_fired == 2
        gpu.disarm()
        for fault, after_jobs in [("rust", 0), ("page-table", -1), ("page-table\ndisarm", 0)]:
            with pytest.raises(BadRequestError):
                gpu.inject(fault, after_jobs)

    with pytest.raises(BadRequestError, match="only while it is on"):
        gpu.counts()
    log = map(json.loads, (lab.state_dir / "boards/tiny/access.jsonl").read_text().splitlines())
    orders = [each["order"] for each in log if each["event"] == "order"]
    assert orders == ["inject lost-interrupt 1", "inject page-table 0", "disarm"]


def test_the_secure_world_runs_a_job_in_its_own_ram(lab, gpu):
    with lab.monitor(trustzone=True) as core:
        core.store(CLAIM, 1)
        set_up(core, SECURE_RAM)
        assert (run_job(core, gpu), core.load(SECURE_RAM + OUTPUT)) == (COMPUTED, 7)
        with core.normal_world(), pytest.raises(AbortError):
            core.load(WINDOW + Register.INT_STS)
