# SPDX-License-Identifier: Apache-2.0
"""The recordings that the papers' authors made on real hardware, which are not ours to ship.

BOARDYARD_SAMPLE_RECORDINGS names a folder laid out as docs/reference/recordings.md says.
"""

import os
import re
from itertools import combinations
from pathlib import Path

import pytest

from boardyard_schemas.recordings.comparing.comparison import Comparison
from boardyard_schemas.recordings.models import EventFilter

FOLDER = Path(os.environ.get("BOARDYARD_SAMPLE_RECORDINGS", ""))
pytestmark = pytest.mark.skipif(not FOLDER.name, reason="the authors' recordings are not here")


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("mali/mnist", (2603, 374, 23, 26, 539)),
        ("mali/mobilenet", (11289, 1374, 104, 88, 588)),
        ("v3d/one-job.ftrace.txt", (14, 16, 1, 1, 0)),
        *((f"mmc/dma-{run}.txt", (42, 20, 0, 0, 0)) for run in (0, 1, 5)),
        *((f"mmc/dma-{run}.txt", (43, 20, 0, 0, 0)) for run in (4, 7)),
        ("mmc/pio-0.txt", (27, 139, 0, 0, 0)),
        ("mmc/init.txt", (1, 17, 0, 0, 0)),
    ],
)
def test_counts(inspect, name, counts):
    inspector = inspect(FOLDER / name)
    s = inspector.summary()
    assert (s.reads, s.writes, s.jobs, s.regions, s.dumped_pages) == counts
    assert all("dump for an upload" in finding.message for finding in inspector.verdict().findings)


def test_names_and_interrupts_agree_with_the_authors_own_log(inspect):
    mnist, theirs = (
        inspect(FOLDER / "mali/mnist"),
        (FOLDER / "mali/mnist/mnist_integrated").read_text(),
    )
    named = re.findall(r" val \w+ +\w+ \| +(?:(JOB_SLOT\d|MMU_AS\d) \| )?(\w+)", theirs)
    ours = mnist.events(EventFilter(kinds=["read", "write", "poll"], unfold=True), limit=10_000)
    assert [event.target for event in ours.events] == [".".join(filter(None, n)) for n in named]
    assert mnist.summary().interrupts == len(re.findall(r" (JM_IRQ|CORE_GPU_IRQ),", theirs))


def test_the_dma_runs_are_the_same_and_pio_differs(inspect):
    runs = [inspect(path) for path in sorted(FOLDER.glob("mmc/dma-*.txt"))]
    assert [Comparison(*pair).diff().same for pair in combinations(runs, 2)] == [True] * 10
    assert not Comparison(runs[0], inspect(FOLDER / "mmc/pio-0.txt")).diff().same


def test_each_changed_write_is_found_at_its_line(inspect):
    a, text = inspect(FOLDER / "mmc/dma-0.txt"), (FOLDER / "mmc/dma-4.txt").read_text()
    writes = list(re.finditer(r"write:\w+:(\w{8})", text))
    assert len(writes) == 20
    for write in writes:
        b = inspect(f"{text[: write.start(1)]}{int(write[1], 16) ^ 1:08x}{text[write.end() :]}")
        found = Comparison(a, b).diff()
        assert (found.total_differences, found.changed) == (1, 1)
        assert b.event(found.first.b.index).line == text[: write.start()].count("\n") + 1
