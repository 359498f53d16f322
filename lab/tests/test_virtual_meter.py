# SPDX-License-Identifier: Apache-2.0
"""The meter of a real virtual board."""

import asyncio
import io
import math
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import pairwise

import numpy as np
import pytest

from boardyard_lab.clocks import ClockMap, Moment
from boardyard_lab.deadline import Deadline
from boardyard_lab.errors import LabError
from boardyard_lab.meters.virtual import VirtualMeter
from boardyard_lab.meters.wire import read_block
from boardyard_lab.virtual import meter_feed
from boardyard_lab.virtual.power_model import CORE_AWAKE_W

SPIN = "timeout 1.5 sh -c 'while :; do :; done'"


@contextmanager
def capture(meter):
    stopped_ns = math.inf

    def read():
        while blocks[-1].start_ns + 100_000_000 <= stopped_ns:
            blocks.append(next(stream))

    with closing(meter.blocks()) as stream, ThreadPoolExecutor() as pool:
        began_ns = time.monotonic_ns()
        blocks = [next(stream)]
        reading = pool.submit(read)
        try:
            yield blocks
        finally:
            stopped_ns = time.monotonic_ns()
    reading.result()
    assert blocks[0].start_ns <= began_ns
    assert {b.start_ns - a.start_ns for a, b in pairwise(blocks)} <= {100_000_000}


def power_w(blocks):
    return np.hstack([block.values for block in blocks])


class TestABootedBoard:
    @pytest.fixture(scope="class")
    @classmethod
    def booted(cls, lab, stock_disk):
        with lab.open("one") as (board,):
            board.flash(stock_disk(), Deadline(200))
            with board.boot(stock_disk(), Deadline(200)) as runner:

                def run(command):
                    runner.execute(command, cwd="/", env={}, deadline=Deadline(60), on_event=print)

                yield board.meter, run, runner

    def test_power_rises_with_each_busy_core(self, booted):
        meter, run, _ = booted
        means_w, cores_awake = [], []
        for command in ("sleep 1.5", SPIN, f"{SPIN} & {SPIN}; wait"):
            with capture(meter) as blocks:
                run(command)
            means_w.append(power_w(blocks).sum(axis=0).mean())
            cores_awake.append(np.bitwise_count(np.hstack([b.digital for b in blocks])).mean())
        assert np.diff(means_w).min() > CORE_AWAKE_W / 2
        assert np.diff(cores_awake).min() > 0.5

        header = meter.describe().header
        assert (header.origin, header.rails) == ("modelled", ["cpu", "dram", "soc", "radio", "gpu"])
        assert 1e9 / header.rate_hz == 10_000 <= header.resolution_ns

    def test_the_boards_marks_fall_where_the_trace_shows_a_core_awake(self, booted):
        meter, _, runner = booted
        marks, readings = [], [runner.read_clock()]
        with capture(meter) as blocks:
            command = "for n in $(seq 8); do sleep 0.15; taskset 2 boardyard mark woke; done"
            runner.execute(command, cwd="/", env={}, deadline=Deadline(60), on_event=marks.append)
            to_host = ClockMap.to_host([*readings, runner.read_clock()])
        awake = np.hstack([block.digital for block in blocks]) & 0b10 > 0

        def near(mark, shift_ns=0):
            time_ns, uncertainty_ns = to_host.carry(Moment(mark.board_ns + shift_ns, 0))
            first, last = (
                time_ns - blocks[0].start_ns + np.array([-1, 1]) * uncertainty_ns
            ) // 10_000
            return awake[first : last + 1].any()

        assert sum(map(near, marks)) == 8
        # The control: clocks that were out by 75 ms would mostly find that core asleep.
        assert sum(near(mark, -75_000_000) for mark in marks) < 6

    @pytest.mark.parametrize("background", ["true", f"{SPIN} >/dev/null 2>&1 &"])
    def test_a_frozen_emulator_is_a_stall(self, lab, booted, background):
        meter, run, _ = booted
        run(background)
        with capture(meter) as blocks:
            os.kill(lab.qemu_pid("one"), signal.SIGSTOP)
            time.sleep(0.8)
            os.kill(lab.qemu_pid("one"), signal.SIGCONT)
        longest_ns = max(block.longest_stall_ns for block in blocks)
        assert longest_ns > 700_000_000 > meter.describe().stall_limit_ns


def test_the_stream_carries_on_across_power_cycles_and_off_is_zero(lab):
    time.sleep(0.3)  # a stream starts 0.2 s in the past, when the last test still had the board on
    with lab.open("one") as (board,), capture(board.meter) as blocks:
        for _ in range(2):
            with lab.powered("one"):
                time.sleep(0.3)
            time.sleep(0.1)

    on, off, on_again, off_again = (entry["monotonic_ns"] for entry in lab.power_log("one")[-4:])
    total_w = power_w(blocks).sum(axis=0)
    starts = blocks[0].start_ns + 10_000 * np.arange(len(total_w))
    ends = starts + 10_000
    powered = ((ends > on) & (starts < off)) | ((ends > on_again) & (starts < off_again))
    assert np.array_equal(total_w > 0, powered)
    # U-Boot never starts the second core.
    assert set(np.hstack([block.digital for block in blocks])) == {0, 1}


def test_a_slow_reader_gets_a_gap_and_others_lose_nothing(monkeypatch):
    monkeypatch.setattr(meter_feed, "_QUEUED_BLOCKS", 2)

    async def starts(reader, count):
        return [read_block(io.BytesIO(await reader.get()).read).start_ns for _ in range(count)]

    async def scenario():
        feed = meter_feed.MeterFeed([], cores=2)
        with feed.subscribe() as slow, feed.subscribe() as quick:
            return await starts(quick, 5), await starts(slow, 3)

    quick, slow = asyncio.run(scenario())
    assert set(np.diff(quick)) == {100_000_000}
    assert slow[:2] == quick[:2]
    assert slow[2] > quick[-1]


def test_a_meter_that_goes_away_is_the_labs_fault(spare_lab):
    spare_lab.start_daemon()
    meter = VirtualMeter("one", spare_lab.boards["one"].meter, "127.0.0.1", spare_lab.ports[0])
    blocks = meter.blocks()
    next(blocks)
    spare_lab.kill("daemon")
    with pytest.raises(LabError, match="The meter of one cannot be read"):
        list(blocks)
