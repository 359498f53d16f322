# SPDX-License-Identifier: Apache-2.0
"""The rules of the format, on examples small enough to work out on paper."""

import subprocess
import sys

import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Gap, Trace, TraceError, TraceWriter, summarize

S = 10**9
NAN = float("nan")


def test_means_are_rectangles_and_readings_are_trapezoids(trace_of):
    assert trace_of([[2, 4, 8]]).window(S // 2, 5 * S).total.energy_j == 1 + 4 + 8
    readings = trace_of([[2, 4, 8]], sample_kind="instant")
    assert readings.window(S // 2, 5 * S).total.energy_j == 1.75 + 6


def test_a_gap_has_no_energy_and_is_drawn_as_null(new_path, make_header):
    with TraceWriter(new_path(), make_header()) as writer:
        writer.append(-S, [[1, 2]])
        writer.append(100 * S, [[3]])
    with Trace.open(writer.path) as trace:
        assert trace.info().gaps == [Gap(start_ns=S, end_ns=100 * S)]
        assert trace.window(2 * S, 99 * S).total.energy_j is None
        view = trace.view(-S, 101 * S, 10)
        assert (view.times_ns, view.total.mean) == ([-S, 0, S, 100 * S], [1, 2, None, 3])
        summary = summarize(trace)
    assert (summary.duration_s, summary.energy_j, summary.mean_power_w) == (3, 6, 2)
    assert summary.warnings == ["The figures leave out 1 gap, lasting 99 s."]


def test_a_missing_reading_is_missing_from_the_total_too(trace_of):
    trace = trace_of([[1, NAN, 1], [2, 2, 2]], channels=[Channel(rail="a"), Channel(rail="b")])
    summary = summarize(trace)
    assert [rail.energy_j for rail in summary.rails] == [2, 6]
    assert (summary.energy_j, summary.mean_power_w) == (None, None)
    assert trace.window(0, 3 * S).total.energy_j == 6
    assert summary.warnings == [
        "Rail a has no readings for 1 s, which are left out.",
        "There is no energy for the whole board, as it would leave out 1 s in which a rail has "
        "no readings.",
    ]
    assert trace.view(0, 3 * S, 10).total.max == [3, None, 3]


def test_one_reading_missing_in_hundreds_leaves_a_total_and_a_warning(trace_of):
    values = [[1] * 199 + [NAN], [2] * 200]
    summary = summarize(trace_of(values, channels=[Channel(rail="a"), Channel(rail="b")]))
    assert summary.energy_j == 597
    assert summary.warnings[-1].startswith("The whole board's figures leave out 1 s")


def test_the_peak_of_the_total_is_not_the_sum_of_the_peaks(trace_of):
    trace = trace_of([[5, 1], [1, 4]], channels=[Channel(rail="a"), Channel(rail="b")])
    assert trace.window(0, 2 * S).total.peak_power_w == 6


def test_a_total_rail_is_not_added_to_its_parts(trace_of):
    rails = [Channel(rail="cpu"), Channel(rail="VDD_IN")]
    assert summarize(trace_of([[1, 1], [5, 5]], channels=rails, total_rail="VDD_IN")).energy_j == 10


def test_current_alone_gives_charge_but_no_energy(trace_of):
    current = [Channel(rail="dut", quantity="current")]
    trace = trace_of(
        [[1, 1, 4]], [0, 3 * S, 4 * S], channels=current, rate_hz=None, sample_kind="instant"
    )
    summary = summarize(trace)
    assert (summary.rails[0].charge_c, summary.mean_current_a) == (5.5, 5.5 / 4)
    assert (summary.energy_j, summary.mean_power_w) == (None, None)


def test_there_is_no_total_when_one_rail_lacks_power(trace_of):
    trace = trace_of(
        [[1, 1], [2, 2]], channels=[Channel(rail="a"), Channel(rail="b", quantity="current")]
    )
    assert (summarize(trace).energy_j, trace.view(0, S, 1).total) == (None, None)


def test_a_power_channel_wins_over_current_times_voltage(trace_of):
    channels = [Channel(rail="a", quantity=q) for q in ("current", "voltage", "power")]
    assert summarize(trace_of([[2, 2], [5, 5]], channels=channels[:2])).energy_j == 20
    assert summarize(trace_of([[2, 2], [5, 5], [9, 9]], channels=channels)).energy_j == 18


@pytest.mark.parametrize("rate_hz", [48_000, 44_100, 1_000_003])
def test_a_fractional_period_neither_drifts_nor_makes_gaps(new_path, make_header, rate_hz):
    with TraceWriter(new_path(), make_header(rate_hz=rate_hz)) as writer:
        for first in range(0, rate_hz, 1001):
            writer.append(first * S // rate_hz, np.ones((1, min(1001, rate_hz - first))))
        assert writer.next_ns == S
    with Trace.open(writer.path) as trace:
        assert (trace.info().gaps, summarize(trace).energy_j) == ([], 1)


def test_a_rate_that_a_float_cannot_hold_still_gives_round_times(trace_of):
    assert trace_of([[1, 1, 1]], rate_hz=1 / 3).view(0, 9 * S, 9).times_ns == [0, 3 * S, 6 * S]


def test_a_view_between_two_readings_has_both(trace_of):
    view = trace_of([[1, 2, 3, 4]], sample_kind="instant").view(S + 1, S + 9, 100)
    assert (view.raw, view.times_ns, view.total.mean) == (True, [S, 2 * S], [2, 3])


def test_a_trace_with_no_samples(trace_of):
    trace = trace_of([[]])
    assert (trace.info().start_ns, trace.info().end_ns) == (None, None)
    assert trace.view(0, S, 10).times_ns == trace.rollup(0, S, 1).times_ns == []
    assert list(trace.samples(0, S)) == []
    assert (summarize(trace).duration_s, summarize(trace).energy_j) == (0, None)


def test_notes_replace_figures_and_gather_warnings(new_path, make_header):
    with TraceWriter(new_path(), make_header()) as writer:
        writer.note(resolution_ns=5, longest_stall_ns=1, warnings=["hot"])
        writer.note(longest_stall_ns=9, warnings=["µ"])
    with Trace.open(writer.path) as trace:
        notes = trace.info().notes
    assert (notes.resolution_ns, notes.longest_stall_ns, notes.warnings) == (5, 9, ["hot", "µ"])


@pytest.mark.parametrize(
    ("fields", "call", "message"),
    [
        ({}, lambda w: w.append(S - 1, [[1]]), "backwards"),
        ({}, lambda w: w.append(1.5, [[1]]), "whole number"),
        ({}, lambda w: w.append(1_700_000_000 * S, [[1]]), "started_at"),
        ({}, lambda w: w.append(S, [1, 2]), "one row a channel"),
        ({}, lambda w: w.append(S, [["high"]]), "rows of numbers"),
        ({}, lambda w: w.append(S, [[1, -np.inf]]), r"values\[0, 1\]"),
        ({}, lambda w: w.append(S, [[NAN, 9.9e37]]), "give NaN"),
        ({}, lambda w: w.append(S, [[1]], [[True]]), "0 digital lines"),
        ({}, lambda w: w.append_stamped([S], [[1]]), "use append"),
        ({"rate_hz": None}, lambda w: w.append(S, [[1]]), "use append_stamped"),
        ({"rate_hz": None}, lambda w: w.append_stamped([-1], [[1]]), "backwards"),
        ({"rate_hz": None}, lambda w: w.append_stamped([3, 2], [[1, 1]]), r"times_ns\[1\]"),
        ({"rate_hz": None}, lambda w: w.append_stamped([0.5], [[1]]), "integers"),
    ],
)
def test_a_refused_append_loses_nothing(new_path, make_header, fields, call, message):
    with TraceWriter(new_path(), make_header(**fields)) as writer:
        writer.append_stamped([0], [[7]]) if fields else writer.append(0, [[7]])
        with pytest.raises(TraceError, match=message):
            call(writer)
    with Trace.open(writer.path) as trace:
        assert (trace.info().samples, trace.info().finished) == (1, True)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda t: t.window(2, 1), "after its end"),
        (lambda t: t.view(0, 2**63, 10), "104 days"),
        (lambda t: t.view(0, 1, 0), "pixels"),
        (lambda t: t.rollup(0, S, 0), "step_ns"),
        (lambda t: t.rollup(0, S, 1), "a part at a time"),
        (lambda t: (t.close(), t.info()), "closed"),
    ],
)
def test_bad_queries(trace_of, call, message):
    with pytest.raises(TraceError, match=message):
        call(trace_of([[1]]))


@pytest.mark.parametrize(
    "fields", [{"total_rail": "x"}, {"digital": ["a", "a"]}, {"channels": [Channel(rail="a")] * 2}]
)
def test_a_header_needs_names_that_are_unique_and_known(make_header, fields):
    with pytest.raises(ValueError, match=r"two|not one of"):
        make_header(**fields)


def test_a_writer_never_overwrites(trace_of):
    trace = trace_of([[1]])
    with pytest.raises(FileExistsError):
        TraceWriter(trace.path, trace.header)


def test_the_models_do_not_import_numpy():
    code = "import sys, boardyard_schemas.traces.models; sys.exit('numpy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
