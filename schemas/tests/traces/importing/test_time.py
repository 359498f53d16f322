# SPDX-License-Identifier: Apache-2.0
"""Gaps, bursts and stamps out of order."""

import random
from itertools import accumulate

import numpy as np
import pytest

from boardyard_schemas.traces.importing.recording.samples import WINDOW_SAMPLES


def table(times_us, watts=None):
    rows = zip(times_us, watts or [2] * len(times_us), strict=True)
    return "time (us),power (W)\n" + "".join(f"{time},{power}\n" for time, power in rows)


def runs(count, samples, step_us, pause_us):
    period_us = (samples - 1) * step_us + pause_us
    return [run * period_us + at * step_us for run in range(count) for at in range(samples)]


@pytest.mark.parametrize(
    ("count", "samples", "step_us", "pause_us"),
    [
        *[(2, 3, 10**6, 10**8), (20, 100, 1000, 60 * 10**6), (10, 500, 100, 10**5)],
        *[(9, 4000, 10, 500), (3, 2, 10**6, 49 * 10**6), (100, 3, 10**6, 61 * 10**6)],
    ],
)
def test_nothing_is_integrated_across_a_gap(imported, count, samples, step_us, pause_us):
    found = imported(table(runs(count, samples, step_us, pause_us)))
    assert found.energy_j == pytest.approx(2 * count * (samples - 1) * step_us / 1e6)
    assert len(found.info.gaps) == count - 1
    assert f"line {samples + 2})" in found.said


@pytest.mark.parametrize(("step_us", "pause_us"), [(1, 25_000), (0, 25_000), (0, 10**7)])
def test_bursts_are_no_gaps(imported, step_us, pause_us):
    times = runs(10, 50, step_us, pause_us)
    marks = f"name,start (us),end (us)\nshort,0,{pause_us // 2}\nlong,0,{5 * pause_us}\n"
    found = imported(table(times), marks=marks)
    assert found.energy_j == pytest.approx(2 * times[-1] / 1e6)
    assert "stamped in bursts" in found.said
    phases = {phase.name: phase.total.energy_j for phase in found.phases}
    assert phases == {"short": None, "long": pytest.approx(10 * pause_us / 1e6)}


def test_a_gap_among_bursts_is_still_a_gap(imported):
    half = runs(10, 50, 1, 25_000)
    found = imported(table(half + [time + 10**7 for time in half]))
    assert found.energy_j == pytest.approx(4 * half[-1] / 1e6)


def test_uneven_steps_are_no_gaps(imported, trapezoid):
    seeded = random.Random(1)
    slowing = [*range(0, 10**6, 1000), *range(10**6, 20 * 10**6, 10**6)]
    for times in (slowing, list(accumulate(int(seeded.expovariate(1e-4)) for _ in range(5000)))):
        watts = [seeded.randrange(9) for _ in times]
        assert imported(table(times, watts)).energy_j == pytest.approx(
            trapezoid(times, watts) / 1e6
        )


def test_a_slower_stretch_is_integrated_and_named(imported):
    found = imported(table([*range(0, 10**6, 1000), *range(10**6, 9 * 10**6, 10**6)]))
    assert found.energy_j == pytest.approx(16)
    assert "slows down for 7 steps (from line 1003)" in found.said


def test_a_few_lone_samples_are_no_slower_stretch(imported):
    times = runs(2, 101, 10**5, 500 * 10**6)
    found = imported(table(sorted([*times, *range(10**8, 5 * 10**8, 10**8)])))
    assert found.energy_j == pytest.approx(2 * 20)


def test_a_gap_in_a_quicker_stretch(imported):
    quick = [10**8 + time for time in runs(2, 21, 10**4, 3 * 10**6)]
    found = imported(table([*range(0, 10**8, 10**6), *quick]))
    assert found.energy_j == pytest.approx(2 * 100.4)
    assert "1 gap (at line 123)" in found.said


@pytest.mark.parametrize(
    ("per_tick", "tick_us", "rows"),
    [(2, 10**6, 21), (10, 10**6, 30), (60, 60 * 10**6, 600), (10, 1000, 2 * WINDOW_SAMPLES + 9)],
)
def test_rows_that_share_a_coarse_stamp_all_count(imported, trapezoid, per_tick, tick_us, rows):
    """The load is high only between the ticks, and sampling starts within one."""
    numbers = range(1, rows + 1)
    watts = [9 if 0 < n % per_tick < 0.7 * per_tick else 1 for n in numbers]
    marks = f"name,start (us),end (us)\nshort,{tick_us},{1.9 * tick_us}\n"
    found = imported(table([n // per_tick * tick_us for n in numbers], watts), marks=marks)
    assert found.energy_j == pytest.approx(trapezoid(numbers, watts) * tick_us / per_tick / 1e6)
    assert "spread evenly" in found.said
    assert found.phases[0].total.energy_j is None


def test_a_gap_among_coarse_stamps(imported):
    found = imported(table([n // 10 * 10**6 for n in [*range(45), *range(93, 140)]]))
    assert found.energy_j == pytest.approx(2 * (4.4 + 4.6))
    assert "1 gap (at line 47)" in found.said


def test_the_longest_step_decides_when_given(imported):
    assert imported(table(runs(2, 3, 10**6, 10**8)), max_step_s=200).energy_j == pytest.approx(208)
    assert imported(table(runs(5, 11, 1, 10**5)), max_step_s=0.01).energy_j == pytest.approx(1e-4)


@pytest.mark.parametrize(
    ("seconds", "duration_s", "words"),
    [
        ([0, 1, 3, 2, 4, 5, 6], 6, "backwards a little in 1 row (at line 5)"),
        ([10, 11, 12, 0, 14, 15, 16], 6, "backwards around them: 1 row (at line 5)"),
        ([0, 1, 2, 99, 4, 5, 6], 6, "backwards around them: 1 row (at line 5)"),
        ([*range(10), *range(5)], 9 + 4, "backwards 1 time (at line 12)"),
        ([0, 1, 2, 0, 1, 2], 2 + 2, "backwards 1 time (at line 5)"),
        ([0, 1, 2, 0, 3, 4], 4, "backwards a little in 1 row (at line 5)"),
        ([0, 1, 1, 2, 3], 3, "repeated in 1 row (at line 4)"),
    ],
)
def test_stamps_out_of_order(imported, seconds, duration_s, words):
    found = imported(table([second * 10**6 for second in seconds]))
    assert found.energy_j == pytest.approx(2 * duration_s)
    assert words in found.said


@pytest.mark.parametrize("offset", [-1, 0, 1])
def test_a_gap_and_a_restart_at_the_edge_of_a_window(imported, offset):
    first, second = WINDOW_SAMPLES + offset, WINDOW_SAMPLES
    times = [*range(first), *range(10**6, 10**6 + second), *range(2 * WINDOW_SAMPLES)]
    found = imported(table(times))
    assert found.energy_j == pytest.approx(2 * (len(times) - 3) / 1e6, rel=1e-9)
    assert f"1 gap (at line {first + 2})" in found.said
    assert f"1 time (at line {first + second + 2})" in found.said


def test_lines_are_counted_through_a_large_file(refused):
    lines = table(range(10**9, 10**9 + 400_000)).splitlines()
    lines[1000], lines[390_000] = "", lines[390_000] + "x"
    assert "line 390001: '2x' under" in refused("\r\n".join(lines))


def test_missing_readings_are_left_out(imported):
    found = imported(table(range(0, 8 * 10**6, 10**6), [2, 2, "", "NaN", 2, 2, 9.9e37, 2]))
    assert (found.energy_j, len(found.info.gaps)) == (pytest.approx(4), 2)
    found = imported("P (W)\n2\n2\nnan\n2\n2\n", rate_hz=1)
    assert (found.energy_j, found.info.end_ns // 10**9) == (pytest.approx(4), 4)


def test_doubtful_readings_are_named(imported):
    said = imported("t (s),I (A),U (V),P (W)\n0,270,3300,1\n1,-1,3300,1\n").said
    assert "current of main is negative in 1 sample (at line 3)" in said
    assert "peaks at 270 A, which is implausible" in said
    assert "peaks at 3300 V, which is implausible" in said
    assert "times current times voltage" in said


def test_epoch_stamps_keep_their_steps_and_their_date(imported):
    seconds = 1_700_000_000 + np.arange(1000) / 1e5
    found = imported("time (s),P (W)\n" + "".join(f"{time:.5f},2\n" for time in seconds))
    assert found.duration_s == 0.00999
    assert found.info.header.started_at.isoformat() == "2023-11-14T22:13:20+00:00"
    assert not found.warnings
