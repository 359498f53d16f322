# SPDX-License-Identifier: Apache-2.0
"""Figures to report, and the reasons to withhold them, on traces to work out on paper."""

import numpy as np
import pytest

from boardyard_schemas.problems import BadInputError
from boardyard_schemas.traces import Channel, Gauge, Marker, Trace, TraceWriter, summarize
from boardyard_schemas.traces.catalog import Anchor
from boardyard_schemas.traces.comparison import Comparison

MS = 10**6
NAN = float("nan")
TWO_RAILS = [Channel(rail="cpu"), Channel(rail="io")]


def phase(name, start_ms, end_ms, **fields):
    return [
        Marker(kind="begin", name=name, time_ns=int(start_ms * MS), **fields),
        Marker(kind="end", name=name, time_ns=int(end_ms * MS), **fields),
    ]


@pytest.fixture
def marked(new_path, make_header):
    """A trace at 1 kHz from runs of samples, by their start in milliseconds."""
    opened = []

    def write(runs, markers=(), **fields):
        with TraceWriter(new_path(), make_header(rate_hz=1000, **fields)) as writer:
            for start_ms, values in runs.items():
                writer.append(start_ms * MS, np.atleast_2d(values))
            for marker in markers:
                writer.mark(marker)
        opened.append(Trace.open(writer.path))
        return opened[-1]

    yield write
    for trace in opened:
        trace.close()


def steps(*watts):
    """A second of each."""
    return np.repeat(watts, 1000)


def test_a_phase_has_figures_for_each_rail_and_each_operation(marked):
    runs = {0: [steps(1, 4, 2), steps(1, 1, 3)]}
    trace = marked(runs, phase("infer", 1000, 3000, operations=4), channels=TWO_RAILS)
    found = Gauge(trace).named("infer")
    figures = [(f.energy_j, f.mean_power_w, f.peak_power_w) for f in (*found.rails, found.total)]
    assert figures == [(6, 3, 4), (4, 2, 3), (10, 5, 5)]
    assert (found.operations, found.total.operation_energy_j) == (4, 2.5)
    assert (found.idle, found.total.net_energy_j, found.refusal) == (None, None, None)


def test_repeated_phases_add_up_and_an_operation_costs_their_median(marked):
    markers = phase("a", 0, 1000) + phase("a", 1000, 2000) + phase("a", 2000, 4000, operations=2)
    found = Gauge(marked({0: steps(1, 2, 30, 30)}, markers)).named("a")
    assert (found.phases, found.operations, found.duration_ns) == (3, 4, 4000 * MS)
    assert (found.total.energy_j, found.total.mean_power_w) == (63, 63 / 4)
    assert (found.total.operation_energy_j, found.total.peak_power_w) == (2, 30)


@pytest.mark.parametrize("idle", ["rest", (0, 1000 * MS)])
def test_idle_power_comes_off_further_figures_only(marked, idle):
    markers = phase("rest", 0, 1000) + phase("work", 1000, 3000, operations=2)
    trace = marked({0: [steps(1, 4, 4), steps(2, 2, 3)]}, markers, channels=TWO_RAILS)
    work = Gauge(trace, idle).named("work")
    assert (work.total.energy_j, work.total.net_energy_j, work.total.net_power_w) == (13, 7, 3.5)
    assert [rail.net_operation_energy_j for rail in work.rails] == [3, 0.5]
    assert work.idle.power_w == 3
    assert work.idle.description.startswith("the mean power of")
    assert summarize(trace, idle).net_energy_j == pytest.approx(7)


@pytest.mark.parametrize(
    ("markers", "fields", "reason"),
    [
        (phase("a", 5.2, 5.9), {}, "lasts 700 µs and holds 0 samples"),
        (phase("a", 5, 5), {}, "lasts 0 ns"),
        (phase("a", 5, 25), {"resolution_ns": 50 * MS}, "resolve nothing under 50 ms"),
        (phase("a", 5, 25, uncertainty_ns=3 * MS), {}, "aligned only to ±3 ms"),
        (phase("a", 1200, 1800), {}, "lies in a gap"),
        (phase("a", 500, 2500), {}, "no readings for 1 s of its 2 s"),
        (phase("a", 2500, 3500), {}, "no readings for 500 ms of its 1 s"),
        (phase("a", 0, 500) + phase("a", 600, 600.5), {}, "1 of its 2 occurrences"),
        (phase("a", 0, 500) + phase("a", 100, 200), {}, "count energy twice"),
    ],
)
def test_a_doubtful_phase_has_no_energy_and_says_why(marked, markers, fields, reason):
    trace = marked({0: steps(1), 2000: steps(2)}, markers, **fields)
    found = Gauge(trace, (0, 1000 * MS)).named("a")
    assert reason in found.refusal
    for figures in (found.total, *found.rails):
        given = {name for name, value in figures if value is not None}
        assert given <= {"rail", "covered_ns", "min_power_w", "peak_power_w"}


def test_a_few_samples_give_energy_with_a_warning_unless_they_are_the_whole_trace(marked):
    trace = marked({0: [2] * 9}, phase("a", 1, 4) + phase("a", 5, 8))
    found = Gauge(trace).named("a")
    (warning,) = found.warnings
    assert (found.total.energy_j, "fewer than 10 samples" in warning) == (0.012, True)
    assert summarize(trace).warnings == []


def test_a_range_across_a_gap_leaves_it_out_and_warns(marked):
    found = Gauge(marked({0: steps(1), 2000: steps(3)})).range(500 * MS, 3500 * MS)
    assert (found.total.energy_j, found.total.mean_power_w) == (3.5, 3.5 / 1.5)
    assert found.warnings == [
        "The figures leave out 1 gap, lasting 1 s.",
        "The figures leave out 500 ms outside the trace.",
    ]


def test_a_part_that_lacks_readings_does_not_spoil_a_total_rail(marked):
    runs = {0: [steps(5, 5), steps(1, NAN)]}
    trace = marked(runs, phase("a", 0, 2000), channels=TWO_RAILS, total_rail="cpu")
    found = Gauge(trace).named("a")
    assert [found.total.energy_j, *(rail.energy_j for rail in found.rails)] == [10, 10, None]
    assert found.warnings == ["Rail io lacks some readings, so has no energy."]


def test_a_corrected_marker_replaces_the_first(marked):
    begin, end = phase("a", 0, 1000)
    corrected = [end.model_copy(update={"id": 0, "time_ns": ms * MS}) for ms in (1000, 1500)]
    assert Gauge(marked({0: steps(1, 2)}, [begin, *corrected])).named("a").total.energy_j == 2


@pytest.mark.parametrize(
    ("idle", "message"), [("idel", "Did you mean 'idle'"), ((0, MS // 2), "longer stretch")]
)
def test_an_unusable_baseline_is_bad_input(marked, idle, message):
    with pytest.raises(BadInputError, match=message):
        Gauge(marked({0: steps(1)}, phase("idle", 0, 1000)), idle)


@pytest.fixture
def two_runs(marked):
    """The second does the same work later, on a board that draws more."""
    first = marked({0: steps(1, 2, 1)}, phase("work", 1000, 2000) + phase("own", 0, 1000))
    second = marked({0: steps(1, 1, 3, 1)}, phase("work", 2000, 3000), origin="measured")
    return {7: Gauge(first), 9: Gauge(second)}


def test_traces_are_compared_from_their_anchor(two_runs):
    comparison = Comparison(two_runs, Anchor(name="work"))
    assert (comparison.anchors(), comparison.extent(9)) == (["work"], (-2000 * MS, 2000 * MS))
    base, other = comparison.over(-1000 * MS, 1000 * MS)
    assert (base.measurement.total.energy_j, base.energy_j) == (3, None)
    assert (other.energy_j, other.percent) == (1, pytest.approx(100 / 3))
    (work,) = comparison.phases()
    assert (work.name, work.traces[1].energy_j, work.traces[1].percent) == ("work", 1, 50)
    assert comparison.warnings() == ["These traces differ in origin: measured, modelled."]


def test_time_that_one_trace_lacks_does_not_pass_for_a_saving(two_runs):
    _, other = Comparison(two_runs, None).over(0, 4000 * MS)
    assert (other.energy_j, other.percent) == (None, None)
    assert other.refusal == "Trace 7: It has no readings for 1 s of its 4 s."


@pytest.mark.parametrize("anchor", [Anchor(name="own"), Anchor(name="work", occurrence=2)])
def test_an_anchor_must_be_in_every_trace(two_runs, anchor):
    with pytest.raises(BadInputError, match=r"Trace \d has no"):
        Comparison(two_runs, anchor)


def test_whole_traces_of_readings_can_be_compared(marked):
    gauges = {w: Gauge(marked({0: [w] * 1001}, sample_kind="instant")) for w in (1, 3)}
    comparison = Comparison(gauges, None)
    assert comparison.over(*comparison.extent(1))[1].energy_j == 2
