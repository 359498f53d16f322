# SPDX-License-Identifier: Apache-2.0
"""The workloads that trace quickly. Set ALL_WORKLOADS for the others too."""

import os
import random
import statistics
from typing import get_args

import pytest

from boardyard_workers.experiments.enigma.collecting import diversity_of
from boardyard_workers.experiments.enigma.segments import NEWEST
from boardyard_workers.experiments.enigma.shadow import Shadow, writing
from boardyard_workers.experiments.enigma.workloads import WorkloadName, trace_of

ALL = get_args(WorkloadName)
NAMES = ALL if os.environ.get("ALL_WORKLOADS") else ("database", "credentials")


@pytest.mark.parametrize("name", NAMES)
def test_a_workload_is_small_enough_and_plays_in_any_order(name):
    trace = trace_of(name)
    found = diversity_of(trace)
    assert found.files <= 120
    assert found.file_bytes <= 6_000_000
    assert 12 * (found.operations + found.segments) < 2**19
    assert statistics.median(map(len, trace.segments)) <= 25
    assert found.distinct >= 5
    kinds = {each.kind for segment in trace.segments for each in segment}
    assert (kinds == {"read"}) == (name in ("fulltext", "models", "credentials"))
    shadow = Shadow(bytes(16))
    first = [writing(n, file.size) for n, file in enumerate(trace.files) if file.size is not None]
    for segment in [*first, *random.Random(1).choices(trace.segments, k=100)]:
        shadow.play(shadow.stamped(segment))


def test_the_database_is_read_by_pages_and_updated_through_its_journal():
    trace = trace_of("database")
    database, journal = trace.files
    assert (journal.name, journal.size) == ("health.db-journal", None)
    assert 750_000 < database.size < 850_000
    assert len(trace.segments) == 4000
    for half in (trace.segments[:2000], trace.segments[2000:]):
        updates = [segment for segment in half if any(op.kind == "write" for op in segment)]
        assert 200 < len(updates) < 300
        assert all(segment[-1][:2] == ("remove", 1) for segment in updates)
    written = [op for segment in trace.segments for op in segment if op[:2] == ("write", 0)]
    assert {(op.offset % 4096, op.size, op.from_end) for op in written} == {(0, 4096, False)}
    found = diversity_of(trace)
    assert found.unseen_pct == pytest.approx(found.held_out_unseen_pct, abs=2)


def test_each_key_is_read_whole_and_is_in_both_halves():
    trace = trace_of("credentials")
    assert trace.segments[:50] == trace.segments[50:]
    for number, (file, segment) in enumerate(zip(trace.files, trace.segments[:50], strict=True)):
        assert set(segment) == {("read", number, 0, file.size, False)}


@pytest.mark.skipif("video" not in NAMES, reason="takes seconds to trace")
def test_video_saves_a_new_file_or_nothing():
    trace = trace_of("video")
    events = [segment for segment in trace.segments if segment]
    assert 0.25 < len(events) / len(trace.segments) < 0.55
    assert {segment[0][:2] for segment in events} == {("create", NEWEST)}
    assert {op[:2] for segment in events for op in segment[1:]} == {("write", NEWEST)}
