# SPDX-License-Identifier: Apache-2.0
"""A model in its own process, with the test in QEMU's place."""

import asyncio
import os
import subprocess
import sys
from pathlib import Path

import pytest

import bridge_models
from boardyard_lab.virtual.bridge import BusError, Ram
from boardyard_lab.virtual.bridge.process import model_process
from boardyard_lab.virtual.bridge.protocol import Operation, Surroundings
from bridge_models import Break, Doorbell, Register

READ, WRITE = Operation.READ, Operation.WRITE


@pytest.fixture
def board(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(bridge_models.__file__).parent))
    ram, secure_ram = Ram.create(0x4000_0000, 4096), Ram.create(0x0E00_0000, 4096)
    made = Surroundings(ram, secure_ram, os.memfd_create("rings"), 2, "one", ("127.0.0.1", 1))
    yield made
    for fd in made.fds:
        os.close(fd)


@pytest.fixture
def drive(board, tmp_path):
    async def with_model(script):
        async with model_process(Doorbell, board, tmp_path / "log") as model:
            await script(model)
        assert model.process.returncode is not None

    return lambda script: asyncio.run(with_model(script))


def test_accesses_carry_their_size_value_and_world(drive):
    async def script(model):
        await model.ask(WRITE, Register.SCRATCH, 0x1122_3344_5566_7788, size=8, secure=True)
        assert await model.ask(READ, Register.SCRATCH, size=8) == 0x1122_3344_5566_7788
        assert await model.ask(READ, Register.SCRATCH, size=2) == 0x7788
        assert await model.ask(READ, Register.LAST_ACCESS) == 0x108
        with pytest.raises(BusError):
            await model.ask(READ, 0x800)

    drive(script)


def test_a_timer_raises_the_line_and_it_drops_before_the_reply(drive):
    async def script(model):
        await model.ask(WRITE, Register.RING_IN_US, 60_000)
        assert await asyncio.get_running_loop().sock_recv(model.interrupt, 1) == b"\1"
        assert await model.ask(READ, Register.LATE_NS, size=8) < 1 << 63  # never early
        await model.ask(WRITE, Register.ACKNOWLEDGE)
        assert model.interrupt.recv(1) == b"\0"

    drive(script)


def test_a_claim_opens_secure_ram(drive, board):
    os.pwrite(board.secure_ram.fd, b"a secret", 0)

    async def script(model):
        await model.ask(WRITE, Register.SOURCE, board.secure_ram.base)
        for claimed, expected in [(0, bytes(8)), (1, b"a secret"), (0, bytes(8))]:
            os.pwrite(board.ram.fd, bytes(8), 0)
            await model.ask(Operation.CLAIM, value=claimed)
            await model.ask(WRITE, Register.COPY_TO, board.ram.base)
            assert os.pread(board.ram.fd, 8, 0) == expected

    drive(script)


@pytest.mark.parametrize("how", [Break.RAISE, Break.RAISE_IN_THREAD])
def test_an_exception_in_any_thread_ends_the_model(drive, tmp_path, how):
    async def script(model):
        asking = asyncio.create_task(model.ask(WRITE, Register.BREAK, how))
        assert await model.process.wait() == 1
        await asyncio.gather(asking, return_exceptions=True)

    drive(script)
    assert "the doorbell broke" in (tmp_path / "log").read_text()


def test_a_model_starts_without_the_heavy_libraries():
    code = "import sys, boardyard_lab.virtual.bridge.__main__; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pydantic", "asyncio", "numpy"} & set(loaded)
