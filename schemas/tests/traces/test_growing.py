# SPDX-License-Identifier: Apache-2.0
"""Traces that are still being written, shipped in pieces, or left by a writer that died."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal

from boardyard_schemas.traces import (
    EmptyTraceError,
    Marker,
    Trace,
    TraceError,
    TraceWriter,
    summarize,
)

# Sample n is n % 1000, and lasts a microsecond. Prints the count after each append.
CAPTURE = """
import itertools, resource, sys
import numpy as np
from boardyard_schemas.traces import TraceHeader, TraceWriter
resource.setrlimit(resource.RLIMIT_FSIZE, (int(sys.argv[3]),) * 2)
with TraceWriter(sys.argv[1], TraceHeader.model_validate_json(sys.argv[2])) as writer:
    for first in itertools.count(0, 10_000):
        writer.append(first * 1000, [np.arange(10_000) % 1000])
        print(first + 10_000, flush=True)
"""


def check_is_prefix(capture, trace):
    info = trace.info()
    if not info.samples:
        return
    blocks = trace.samples(info.start_ns, info.end_ns)
    assert_array_equal(np.hstack([b.values for b in blocks]), capture.values[:, : info.samples])
    settled = info.start_ns, int(capture.times[info.samples - 1])
    energy_j = trace.window(*settled).total.energy_j or 0
    assert energy_j == pytest.approx(capture.integrate(*settled)[0][-1], rel=1e-9)
    peaks = trace.view_arrays(info.start_ns, info.end_ns, 20).max
    assert np.nanmax(peaks[2]) == capture.values[2, : info.samples].max()


def test_a_file_shipped_in_pieces_reads_as_a_prefix(recorded, new_path):
    capture, whole = recorded
    data, path = whole.path.read_bytes(), new_path()
    cuts = sorted(np.random.default_rng(len(data)).integers(1000, len(data), 4))
    path.write_bytes(data[:1000])
    with Trace.open(path) as follower, path.open("ab", buffering=0) as file:
        for cut in (*cuts, len(data) - 1, len(data)):
            file.write(data[file.tell() : cut])
            follower.refresh()
            check_is_prefix(capture, follower)
            assert follower.info().finished == (cut == len(data))
            with Trace.open(path) as newcomer:
                assert newcomer.info() == follower.info()
        assert follower.info() == whole.info()


def test_every_prefix_holds_exactly_the_appends_that_fit(new_path, make_header):
    with TraceWriter(new_path(), make_header()) as writer:
        sizes = [writer.path.stat().st_size]
        for second in range(3):
            writer.append(second * 10**9, [[1]])
            sizes.append(writer.path.stat().st_size)
    data, path = writer.path.read_bytes(), new_path()
    with path.open("wb", buffering=0) as file:
        for length in range(len(data)):
            if length < sizes[0]:
                with pytest.raises(EmptyTraceError):
                    Trace.open(path)
            else:
                with Trace.open(path) as trace:
                    assert trace.info().samples == sum(size <= length for size in sizes[1:])
            file.write(data[length : length + 1])


def test_each_append_is_visible_at_once(make_capture, new_path):
    capture = make_capture(100_000, "instant", 150_000)
    with TraceWriter(new_path(), capture.header) as writer, Trace.open(writer.path) as trace:
        for stop in range(10_000, 150_001, 10_000):
            capture.write(writer, first=stop - 10_000, stop=stop)
            assert (trace.refresh(), trace.refresh(), trace.info().samples) == (True, False, stop)
            check_is_prefix(capture, trace)


def test_the_caller_may_reuse_its_buffer(new_path, make_header):
    buffer = np.empty((1, 30_000), np.float32)
    with TraceWriter(new_path(), make_header()) as writer:
        for watts in range(4):
            buffer[:] = watts
            writer.append(writer.next_ns or 0, buffer)
    with Trace.open(writer.path) as trace:
        assert summarize(trace).energy_j == 6 * 30_000


def test_threads_append_mark_and_read_together(new_path, make_header):
    def append():
        for _ in range(100):
            writer.append(writer.next_ns or 0, np.full((1, 5000), 2))

    def mark():
        for time_ns in range(300):
            writer.mark(Marker(kind="instant", name="tick", time_ns=time_ns))

    def read():
        for _ in range(40):
            trace.refresh()
            stats = trace.window(0, 10**15)
            assert (stats.total.energy_j or 0) == 2 * stats.samples

    with TraceWriter(new_path(), make_header()) as writer, Trace.open(writer.path) as trace:
        with ThreadPoolExecutor(4) as pool:
            list(pool.map(lambda job: job(), (append, mark, read, read)))
        trace.refresh()
        assert (trace.info().samples, len(trace.info().markers)) == (500_000, 300)


def test_following_keeps_no_old_mappings(new_path, make_header):
    with TraceWriter(new_path(), make_header()) as writer, Trace.open(writer.path) as trace:
        for _ in range(20):
            writer.append(writer.next_ns or 0, np.ones((1, 10_000)))
            trace.refresh()
            trace.view(0, writer.next_ns, 10)
        assert Path("/proc/self/maps").read_text().count(str(writer.path)) == 1


def start_capture(path, header, size_limit):
    command = [sys.executable, "-c", CAPTURE, path, header.model_dump_json(), str(size_limit)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE)


def check_survivor(path, reports):
    with Trace.open(path) as trace:
        summary = summarize(trace)
    assert summary.samples - int(reports[-1]) in (0, 10_000)
    assert summary.energy_j == pytest.approx(499.5 * summary.samples / 1e6, rel=1e-12)
    assert "unfinished" in summary.warnings[0]


def test_a_killed_writer_loses_nothing_that_it_appended(new_path, make_header):
    path = new_path()
    with start_capture(path, make_header(rate_hz=1e6), 2**30) as process:
        reports = [process.stdout.readline() for _ in range(30)]
        time.sleep(0.003)
        process.kill()
        reports += process.stdout.readlines()
    check_survivor(path, reports)


def test_a_writer_that_runs_out_of_room_leaves_a_readable_trace(new_path, make_header):
    path = new_path()
    with start_capture(path, make_header(rate_hz=1e6), 500_001) as process:
        reports, errors = process.communicate()
    assert b"File too large" in errors
    check_survivor(path, reports.split())


def test_a_file_that_shrinks_is_an_error_and_not_a_bus_error(trace_of):
    trace = trace_of(np.ones((1, 100_000)))
    trace.path.write_bytes(b"")
    for call in (trace.refresh, lambda: trace.window(0, 10**14)):
        with pytest.raises(TraceError, match="shorter"):
            call()
