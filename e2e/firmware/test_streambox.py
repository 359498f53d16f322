# SPDX-License-Identifier: Apache-2.0
"""StreamBox-TZ's data plane in Debian's OP-TEE. The smoke campaign judges its six benchmarks."""

import random

import pytest
from e2e.harness.board_shell import BoardShell
from e2e.harness.streambox import benchmark, pipeline, results_of

from boardyard_workers.experiments.streambox import tampering
from boardyard_workers.experiments.streambox.edge import Edge
from boardyard_workers.experiments.streambox.judge import expected_of
from boardyard_workers.experiments.streambox.workload import Workload


@pytest.fixture(scope="module")
def edge_of(boot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("streambox")
    with boot("lab-secure") as booted:
        yield lambda workload: Edge(BoardShell(booted, folder), "streambox", folder, workload)


def test_a_stream_larger_than_its_memory_comes_through_whole(edge_of):
    workload = benchmark("topk", window_events=40_000, batch=20_000)
    outcome, _, windows = results_of(edge_of(workload), "tee", threads=2, memory_kib=800)
    assert expected_of(workload).wrong_windows(windows) == []
    assert outcome.engine.peak_bytes <= 800 * 1024 < workload.streams[0].nbytes / 2


def test_the_largest_batches_and_results_fit_beside_the_most_memory(edge_of):
    streams = benchmark("power", windows=1, window_events=140_000).streams
    workload = Workload(pipeline("sort_by_key"), streams, window_ms=10_000, batch=2**17)
    _, _, windows = results_of(edge_of(workload), "tee", memory_kib=12288)
    assert expected_of(workload).wrong_windows(windows) == []


def test_more_memory_than_op_tee_has_is_refused(edge_of):
    outcome = edge_of(benchmark("winsum")).run("tee", "secure", memory_kib=16384)
    assert outcome.complaint == "OP-TEE has no 16384 KiB for the data plane."


@pytest.mark.parametrize(
    ("way", "said"),
    [("alter-batch", "ingest: altered frame"), ("forge-reference", "segment: bad reference")],
)
def test_what_linux_has_forged_is_refused(edge_of, way, said):
    edge = edge_of(tampering.shortened(benchmark("winsum"), 1))
    assert f"refused {said}" in str(tampering.try_way(edge, "tee", way, random.Random()).verdict)


def test_each_stream_has_keys_of_its_own(edge_of):
    edge = edge_of(benchmark("winsum", window_events=10))
    first, second = (results_of(edge, "tee")[0].hello for _ in range(2))
    assert first[:40] == second[:40]
    assert first[40:72] != second[40:72]
    assert first[72:] != second[72:]
