# SPDX-License-Identifier: Apache-2.0
"""The real source, engine and consumer, with the data plane in the engine's process."""

from typing import get_args

import numpy as np
import pytest
from e2e.harness.streambox import benchmark, local_edge, pipeline, results_of
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments.streambox.benchmarks import BENCHMARKS
from boardyard_workers.experiments.streambox.judge import expected_of
from boardyard_workers.experiments.streambox.operators import Operator, OperatorName
from boardyard_workers.experiments.streambox.plan import plan_of
from boardyard_workers.experiments.streambox.results import windows_of
from boardyard_workers.experiments.streambox.wire import END_OF_TIME, LEAST_VALUE, MOST_VALUE, Flag
from boardyard_workers.experiments.streambox.workload import Workload

# Two windows of 10 ms. The 3 comes after window 0 has closed, and one event has no time.
EVENTS = np.array(
    [
        [1, 7, 5],
        [2, -1, -4],
        [4, 7, 2],
        [9, -1, -3],
        [5, 7, 9],
        [12, 7, 1],
        [3, 7, 100],
        [-1, 0, 0],
    ],
    np.int32,
)
BY_HAND = {
    "sum_by_window": {0: [[9]], 1: [[1]]},
    "count_by_window": {0: [[5]], 1: [[1]]},
    "sort_by_key": {0: [[-1, -4], [-1, -3], [7, 2], [7, 5], [7, 9]], 1: [[7, 1]]},
    "distinct": {0: [[-1], [7]], 1: [[7]]},
    "sum_by_key": {0: [[-1, -7], [7, 16]], 1: [[7, 1]]},
    "count_by_key": {0: [[-1, 2], [7, 3]], 1: [[7, 1]]},
    "avg_per_key": {0: [[-1, -4], [7, 5]], 1: [[7, 1]]},
    "median_by_key": {0: [[-1, -4], [7, 5]], 1: [[7, 1]]},
    "above_average": {0: [[7, 5]], 1: []},
    "largest": {0: [[7, 9]], 1: [[7, 1]]},
}


def check_against_duckdb(folder, workload, **engine):
    expected = expected_of(workload)
    outcome, verdict, windows = results_of(local_edge(folder, workload), **engine)
    assert expected.wrong_windows(windows) == []
    counts = [verdict.counts[name] for name in ("events", "late", "malformed")]
    assert counts == [workload.event_count, expected.late, expected.malformed]
    return outcome, verdict


@pytest.mark.parametrize("op", BY_HAND)
def test_the_engine_and_its_judge_both_give_what_is_worked_out_here(tmp_path, op):
    workload = Workload(pipeline(op), [EVENTS], window_ms=10, batch=2)
    _, verdict, windows = results_of(local_edge(tmp_path, workload))
    expected = expected_of(workload)
    for found in (windows, expected.windows):
        assert {number: rows.tolist() for number, rows in found.items()} == BY_HAND[op]
    assert (verdict.counts["late"], verdict.counts["malformed"]) == (1, 1)
    assert (expected.late, expected.malformed) == (1, 1)


def test_the_judge_finds_a_changed_a_missing_and_a_surplus_window():
    expected = expected_of(Workload(pipeline("sum_by_window"), [EVENTS], window_ms=10))
    assert expected.wrong_windows({0: np.array([[8]]), 5: np.array([[1]])}) == [0, 1, 5]


@pytest.mark.parametrize("name", BENCHMARKS)
def test_each_benchmark_is_right_on_three_threads_and_in_the_baseline(tmp_path, name):
    workload = benchmark(name, window_events=30_000, batch=1000)
    check_against_duckdb(tmp_path, workload, threads=3)
    baseline = local_edge(tmp_path, workload).run("native", "insecure")
    assert expected_of(workload).wrong_windows(windows_of(baseline.messages(), workload.plan)) == []


SETTINGS = {
    "filter": st.fixed_dictionaries(
        {
            "field": st.sampled_from(["key", "value"]),
            "low": st.integers(-6, 1).map(lambda n: n / 2),
        },
        optional={"high": st.sampled_from([1, 3.5, 40, 1e12])},
    ),
    "group_by_key": st.fixed_dictionaries({"subkey": st.booleans()}),
    "top_k_per_key": st.fixed_dictionaries({"k": st.integers(1, 4)}),
    "aggregate_by_key": st.fixed_dictionaries(
        {"function": st.sampled_from(["min", "max", "sum", "count", "avg", "median"])}
    ),
}


@st.composite
def pipelines(draw):
    operators = pipeline({"op": "group_by_key", "subkey": True}) * draw(st.booleans())
    for op in draw(st.lists(st.sampled_from(get_args(OperatorName)), min_size=1, max_size=6)):
        longer = [*operators, Operator(op=op, **draw(SETTINGS.get(op, st.just({}))))]
        try:
            plan_of(longer, 1)
        except ValueError:
            continue
        operators = longer
    return operators


def awkward_events(random, fields, start_ms):
    count = random.choice([0, 1, 40, 400])
    times = start_ms + np.arange(count) // 4 + random.integers(0, 30, count)
    times[random.random(count) < 0.02] = END_OF_TIME
    rest = random.integers(-3, 6, (count, fields - 1))
    extremes = random.random(rest.shape) < 0.05
    rest[extremes] = random.choice([LEAST_VALUE, MOST_VALUE, 32767, -32768, 65535], extremes.sum())
    return np.column_stack((np.minimum(times, END_OF_TIME), rest)).astype(np.int32)


@settings(
    max_examples=120, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
@given(pipelines(), st.integers(0, 2**32))
def test_any_pipeline_agrees_with_duckdb_on_awkward_events(tmp_path, operators, seed):
    assume(operators)
    random, plan = np.random.default_rng(seed), plan_of(operators, 1)
    fields = 4 if plan.needs_subkey else random.choice([3, 4])
    start_ms = random.choice([0, END_OF_TIME - 100])
    workload = Workload(
        operators,
        [awkward_events(random, fields, start_ms) for _ in range(plan.streams)],
        window_ms=int(random.choice([1, 7, 50, MOST_VALUE])),
        lateness_ms=int(random.choice([0, 10, 1000])),
        batch=int(random.choice([1, 9, 1000])),
    )
    choices = {
        "threads": [1, 4],
        "placement": ["hints", "hints", "generation"],
        "followers": [0, 2, 15],
    }
    engine = {name: random.choice(values) for name, values in choices.items()}
    check_against_duckdb(tmp_path, workload, **engine)


def test_a_large_result_leaves_in_several_messages(tmp_path):
    workload = Workload(pipeline("sort_by_key"), benchmark("topk", window_events=40_000).streams)
    _, verdict = check_against_duckdb(tmp_path, workload)
    assert sum(Flag.MORE_ROWS in message.flags for message in verdict.messages) >= 6


def test_a_long_log_is_flushed_in_time_and_read_back(tmp_path):
    workload = benchmark("power", windows=2, window_events=6000, batch=3)
    outcome, verdict = check_against_duckdb(tmp_path, workload)
    assert len(verdict.messages) > 20
    assert len(verdict.records) > 5 * outcome.sent.frames


@pytest.mark.parametrize("pressure_pct", [0, 33])
def test_the_source_waits_while_memory_is_short_and_nothing_is_lost(tmp_path, pressure_pct):
    workload = benchmark("topk", windows=8, window_events=100_000, batch=50_000)
    outcome, _ = check_against_duckdb(
        tmp_path, workload, threads=4, memory_kib=2000, pressure_pct=pressure_pct
    )
    assert outcome.engine.pauses > 0
    assert outcome.engine.peak_bytes <= 2000 * 1024 < workload.streams[0].nbytes / 4
    assert outcome.sent.events == workload.event_count


@pytest.mark.parametrize("batch", [5000, 25_000, 50_000])
@pytest.mark.parametrize("name", BENCHMARKS)
def test_what_fits_with_one_thread_fits_with_many(tmp_path, name, batch):
    edge = local_edge(tmp_path, benchmark(name, windows=6, window_events=100_000, batch=batch))
    needed_kib = edge.run("native", "insecure").engine.peak_bytes // 1024
    for _ in range(5):
        outcome = edge.run("native", "insecure", threads=8, memory_kib=needed_kib * 5 // 4)
        assert (outcome.complaint, outcome.engine.events) == ("", edge.workload.event_count)


@pytest.mark.parametrize("name", ["topk", "distinct"])
def test_many_small_batches_need_no_more_memory_than_their_result(tmp_path, name):
    workload = benchmark(name, windows=1, window_events=400_000, batch=1000)
    check_against_duckdb(tmp_path, workload, memory_kib=1500)


def test_a_join_too_large_to_judge_is_refused_before_it_is_made():
    streams = benchmark("winsum", windows=1, window_events=100_000).streams * 2
    with pytest.raises(BadInputError, match="The join would give 185,"):
        expected_of(Workload(pipeline("temp_join"), streams))


def test_a_window_that_cannot_fit_stops_all_three_programs_with_the_reason(tmp_path):
    workload = Workload(pipeline("median_by_key"), benchmark("topk").streams, batch=100)
    outcome = local_edge(tmp_path, workload).run("native", "secure", memory_kib=16, threads=2)
    assert "does not fit into the data plane's memory" in outcome.complaint
    assert "gave up" in (tmp_path / "source.err").read_text()
    assert Flag.LAST in list(outcome.messages())[-1].flags


def test_hints_take_less_memory_than_generations(tmp_path):
    edge = local_edge(tmp_path, benchmark("join", window_events=50_000, batch=5000))
    hinted, verdict, _ = results_of(edge, placement="hints")
    by_generation, _, _ = results_of(edge, placement="generation")
    assert hinted.engine.mean_bytes < by_generation.engine.mean_bytes
    assert verdict.counts["misleading_hints"] == 0
