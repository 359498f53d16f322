# SPDX-License-Identifier: Apache-2.0
"""Lanes and observed power, on a board that has no meter and a clock 5 s ahead of the attempt's."""

import itertools
import shutil
import time
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.clocks import ClockReading
from boardyard_schemas.traces import Trace
from boardyard_schemas.traces.lanes import MAX_INTERVALS, Lanes
from boardyard_workers.attempts.alignment import Aligner
from boardyard_workers.attempts.booted_board import LeasedBoard
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.experiments import CheckFailedError, Interval, InvalidMeasurementError

SECOND = 10**9
AHEAD = 5 * SECOND


def board_in(folder):
    """What it stores is copied into the folder."""
    journal = Journal(folder / "log")
    journal.close()

    def read_clock():
        now_ns = time.monotonic_ns()
        return ClockReading(now_ns - journal.zero_ns + AHEAD, now_ns, 1000)

    def add_companion(path, _kind, name, _board):
        shutil.copy(path, folder / name)

    return LeasedBoard(
        rig=None,
        description=SimpleNamespace(name="pi", origin="measured"),
        prefix="sender.",
        runner=SimpleNamespace(read_clock=read_clock),
        connect=None,
        capture=None,
        aligner=Aligner("host", journal.zero_ns),
        journal=journal,
        findings=SimpleNamespace(add_companion=add_companion),
        scratch=folder,
        deadline=None,
        storage=None,
        folder="/tmp/work",
    )


@pytest.fixture
def board(tmp_path):
    return board_in(tmp_path)


def stored_lanes(board):
    """Each lane's rows of intervals, back on the board's clock. Reading refuses an overlap."""
    board.store_companions()
    found = Lanes.model_validate_json((board.scratch / "pi.lanes.json").read_bytes())
    return {
        lane.name: [
            [
                (start + AHEAD, end + AHEAD, found.labels[label])
                for start, end, label in zip(row.starts_ns, row.ends_ns, row.labels, strict=True)
            ]
            for row in lane.rows
        ]
        for lane in found.lanes
    }


@given(
    st.lists(st.tuples(st.integers(0, 20), st.integers(0, 8), st.sampled_from("ab")), max_size=16)
)
def test_any_intervals_are_kept_in_the_fewest_rows(tmp_path_factory, triples):
    board = board_in(tmp_path_factory.mktemp("board"))
    intervals = [Interval(start, start + length, label) for start, length, label in triples]
    board.lane("queue", intervals[:5])
    board.lane("queue", iter(intervals[5:]))
    rows = stored_lanes(board)["queue"]
    assert sorted(itertools.chain(*rows)) == sorted(intervals)
    lasting = [sum(start <= at < end for start, end, _ in intervals) for at in range(21)]
    instants = [
        1 + sum(s < at < e for s, e, _ in intervals) for at, end, _ in intervals if at == end
    ]
    assert len(rows) == max(lasting + instants)


def test_odd_labels_fail_no_run(board):
    labels = ["k\x00work\ud800", " ", "x" * 500, 42]
    board.lane("core 0", (Interval(np.int64(n), n + 1.0, each) for n, each in enumerate(labels)))
    [row] = stored_lanes(board)["core 0"]
    assert [label for _, _, label in row] == ["k\ufffdwork\ufffd", "core 0", "x" * 200, "42"]


def test_an_observed_series_keeps_its_uneven_samples_and_its_holes(board):
    watts = np.array([2, np.nan, 4])
    board.observed("box", AHEAD + np.array([0, 1, 2, 5]) * SECOND // 10, watts, "modelled")
    watts[:] = 0
    board.store_companions()
    with Trace.open(board.scratch / "sender.box.observed.trace") as trace:
        whole = trace.window(0, SECOND)
    assert (whole.origin, whole.total.covered_ns) == ("modelled", 0.4 * SECOND)
    assert whole.total.energy_j == pytest.approx(0.2 + 1.2)


def many(add, count):
    return lambda board: [add(board, str(number)) for number in range(count)]


@pytest.mark.parametrize(
    ("misuse", "refusal"),
    [
        (lambda b: b.power("cpu", 0, 1), "pi has no meter"),
        (lambda b: b.lane("", []), "cannot name a lane"),
        (lambda b: b.lane("a", [(2, 1, "x")]), "Interval 1 of the lane 'a' ends before"),
        (lambda b: b.lane("a", [(0, time.time_ns(), "x")]), "has not shown.*MONOTONIC_RAW"),
        (lambda b: b.lane("a", [(float("nan"), 1, "x")]), "is nan"),
        (lambda b: b.lane("a", [(0, None, "x")]), "not a row of numbers"),
        (lambda b: b.lane("a", [(0, 1, "x")] * 17), "More than 16 intervals"),
        (lambda b: b.lane("a", itertools.repeat((0, 0, "x"))), f"hold {MAX_INTERVALS:,}"),
        (many(lambda b, name: b.lane(name, []), 33), "may have 32 lanes"),
        (lambda b: b.observed("a", [0, 1], [1, 2], "modelled"), "2 edges and 2 samples"),
        (lambda b: b.observed("a", [0], [], "modelled"), "at least one sample"),
        (lambda b: b.observed("a", [0, 2, 1], [1, 2], "modelled"), "Sample 2 .* ends before"),
        (lambda b: b.observed("../a", [0, 1], [1], "modelled"), "Drop '/'"),
        (many(lambda b, _: b.observed("a", [0, 1], [1], "modelled"), 2), "reported twice"),
        (many(lambda b, name: b.observed(name, [0, 1], [1], "modelled"), 17), "16 observed"),
    ],
)
def test_misuse_fails_the_run_at_once(board, misuse, refusal):
    with pytest.raises(CheckFailedError, match=refusal):
        misuse(board)


def test_endless_power_is_an_invalid_measurement(board):
    with pytest.raises(InvalidMeasurementError, match="is inf W"):
        board.observed("a", [0, 1], [np.inf], "modelled")
