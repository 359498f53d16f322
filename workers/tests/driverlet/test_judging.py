# SPDX-License-Identifier: Apache-2.0
import random

import pytest

from boardyard_workers.experiments.driverlet.driverlet import Driverlet
from boardyard_workers.experiments.driverlet.judge import Judge
from boardyard_workers.experiments.driverlet.params import StudyParams
from boardyard_workers.experiments.driverlet.payload import Request
from boardyard_workers.experiments.driverlet.replayer import Outcome
from boardyard_workers.experiments.driverlet.sqlite import read_trace

READ, WRITE = Request(False, 4, 2, 1), Request(True, 5, 3, 2)


class Disk:
    def erase(self):
        self.image = bytearray(32 * 512)

    def write(self, offset, data):
        self.image[offset : offset + len(data)] = data

    def contents(self):
        return [(0, bytes(self.image))]


@pytest.mark.parametrize(
    ("written_at", "read", "wrong_blocks"),
    [
        (5, READ.data(), 0),
        (5, READ.data()[:-1] + b"x", 1),
        (5, b"", 2),
        (None, READ.data(), 3),
        (20, READ.data(), 6),
    ],
)
def test_the_judge_counts_wrong_reads_lost_writes_and_stray_ones(written_at, read, wrong_blocks):
    judge = Judge(disk := Disk(), [READ, WRITE])
    if written_at:
        disk.write(written_at * 512, WRITE.data())
    outcomes = [Outcome(r, "ok", 0, 0, 0, [], data) for r, data in ((READ, read), (WRITE, b""))]
    assert judge.mismatched_blocks(outcomes) == wrong_blocks


def test_requests_are_fresh_and_are_split_into_recorded_sizes():
    templates = {(write, blocks): None for write in (False, True) for blocks in (1, 8, 32)}
    driverlet = Driverlet(None, templates, 200, recorded_sectors=[range(50), range(100, 200)])
    requests = driverlet.fresh_requests(random.Random(0), 60)
    assert {(request.write, request.blocks) for request in requests} == set(templates)
    assert all(50 <= request.sector <= 100 - request.blocks for request in requests)
    parts = driverlet.split(Request(True, 10, 42, 0))
    assert [(part.sector, part.blocks) for part in parts] == [(10, 32), (42, 8), (50, 1), (51, 1)]


def test_more_data_than_a_run_can_judge_is_refused():
    assert StudyParams(sizes=[1024], requests=256, rounds=0)
    with pytest.raises(ValueError, match="256 of these requests"):
        StudyParams(sizes=[1024], requests=257, rounds=0)


def test_a_block_trace_gives_its_reads_and_writes():
    lines = [
        "WSM 4096 () 2056 + 8 be,0,4",
        "RA 65536 () 16 + 128",
        "FF 0 () 0 + 0",
        "DS 8 () 9 + 9",
    ]
    text = "".join(
        f" sqlite3-9 [000] ..... 1.5: block_rq_issue: 179,0 {line} [x]\n" for line in lines
    )
    assert [request[:3] for request in read_trace(text)] == [(True, 2056, 8), (False, 16, 128)]
