# SPDX-License-Identifier: Apache-2.0
"""Whatever the pyramid answers equals what the raw samples give."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

from boardyard_schemas.traces import Trace, TraceWriter

CPU, IO_CURRENT, IO_POWER, TOTAL = 0, 1, 3, 4
generators = st.integers(0, 2**32).map(np.random.default_rng)


def extremes(values):
    readings = values[~np.isnan(values)]
    return (readings.min(), readings.max()) if readings.size else (None, None)


def close_to(value):
    return pytest.approx(value, rel=1e-9, abs=1e-18)


def check_window(capture, trace, start, end):
    stats = trace.window(start, end)
    integrals, covered = capture.integrate(start, end)
    inside = (capture.times >= start) & (capture.times < end)
    overlaps = np.minimum(capture.ends, end) - np.maximum(capture.times, start)
    assert (stats.samples, stats.covered_ns) == (inside.sum(), overlaps.clip(0).sum())
    if capture.header.sample_kind == "mean":
        inside |= overlaps > 0
    for row, figures in zip((CPU, IO_POWER, TOTAL), (*stats.rails, stats.total), strict=True):
        assert (figures.min_power_w, figures.peak_power_w) == extremes(capture.series[row, inside])
        assert figures.covered_ns == covered[row]
        if covered[row]:
            assert figures.energy_j == close_to(integrals[row])
            assert figures.mean_power_w == close_to(integrals[row] * 1e9 / covered[row])
        else:
            assert (figures.energy_j, figures.mean_power_w) == (None, None)
    charge = close_to(integrals[IO_CURRENT]) if covered[IO_CURRENT] else None
    assert stats.rails[1].charge_c == charge


def check_view(capture, trace, start, end, pixels, rng):
    view = trace.view(start, end, pixels)
    wanted = capture.within(start, end)
    assert view.raw == (wanted.stop - wanted.start <= pixels)
    if not view.times_ns:
        assert wanted.start == wanted.stop
        return
    edges = np.array([*view.times_ns, view.end_ns])
    shown = capture.within(edges[0], edges[-1])
    assert (np.diff(edges) >= 0).all()
    assert wanted.start == wanted.stop or shown.start <= wanted.start < wanted.stop <= shown.stop
    is_gap = np.array([level is None for level in view.digital[0].levels])
    envelopes = [*view.channels, view.total]
    table = np.array([[e.min, e.max, e.mean] for e in envelopes], float)
    assert np.isnan(table[:, :, is_gap]).all()
    assert (~is_gap).sum() <= 2 * pixels + 2

    pixel = (end - start) / pixels
    for gap in trace.info().gaps:
        crossed = edges[0] < gap.start_ns and gap.end_ns <= edges[-2]
        if crossed and gap.end_ns - gap.start_ns > (0 if view.raw else 2 * pixel):
            assert [gap.start_ns, gap.end_ns] in np.c_[edges[:-1], edges[1:]][is_gap].tolist()

    if view.raw:
        first = max(wanted.start - 1, 0)
        first += capture.times[first] != edges[0]
        samples = slice(first, first + (~is_gap).sum())
        assert samples.stop <= wanted.stop + 1
        assert_array_equal(edges[:-1][~is_gap], capture.times[samples])
        for statistic in range(3):
            assert_array_equal(table[:, statistic, ~is_gap], capture.series[:, samples])
        return

    for row, readings in enumerate(capture.series[:, wanted]):
        low, high = extremes(readings)
        assert low is None or np.nanmin(table[row, 0]) <= low <= high <= np.nanmax(table[row, 1])
    for bucket in {0, len(is_gap) - 1, *rng.integers(len(is_gap), size=4)}:
        low, high = edges[bucket : bucket + 2]
        samples = capture.within(low, high)
        if is_gap[bucket]:
            assert samples.start == samples.stop
        elif all((capture.times == edge).sum() <= 1 for edge in (low, high - 1, high)):
            # Samples that share the time of an edge may fall on either side of it.
            assert np.ptp(capture.times[samples]) <= 2 * pixel
            check_bucket(capture, view, bucket, samples, capture.integrate(low, high))


def check_bucket(capture, view, bucket, samples, integration):
    rows = zip([*view.channels, view.total], capture.series, *integration, strict=True)
    for envelope, values, integral, covered in rows:
        assert (envelope.min[bucket], envelope.max[bucket]) == extremes(values[samples])
        assert envelope.mean[bucket] == (close_to(integral * 1e9 / covered) if covered else None)
    for line, highs in zip(view.digital, capture.digital[:, samples], strict=True):
        assert line.levels[bucket] == ("high" if highs.all() else "both" if highs.any() else "low")


@settings(max_examples=20)
@given(rng=generators)
def test_any_window(recorded, rng):
    check_window(*recorded, *recorded[0].range(rng))


@settings(max_examples=25)
@given(rng=generators)
def test_any_view(recorded, rng):
    pixels = int(rng.choice([1, 7, 100, 2000]))
    check_view(*recorded, *recorded[0].range(rng), pixels, rng)


@settings(max_examples=8)
@given(rng=generators)
def test_any_rollup(recorded, rng):
    capture, trace = recorded
    start, end = capture.range(rng)
    step = max((end - start) // int(rng.integers(1, 12)), 1)
    rollup = trace.rollup(start, end, step)
    edges = range(start, min(end, capture.ends[-1]) + 1, step)
    assert rollup.times_ns == list(edges)[:-1]
    for at, limits in enumerate(pairwise(edges)):
        integrals, covered = capture.integrate(*limits)
        assert [rollup.rails["cpu"][at], rollup.rails["io"][at], rollup.total[at]] == [
            close_to(integrals[row] * 1e9 / covered[row]) if covered[row] else None
            for row in (CPU, IO_POWER, TOTAL)
        ]


def test_samples_come_back_as_they_were_written(recorded):
    capture, trace = recorded
    info = trace.info()
    blocks = list(trace.samples(info.start_ns, info.end_ns))
    assert_array_equal(np.hstack([block.times_ns for block in blocks]), capture.times)
    assert_array_equal(np.hstack([block.values for block in blocks]), capture.values)
    assert_array_equal(np.hstack([block.digital for block in blocks]), capture.digital)
    resumed = capture.times[capture.run_firsts[1:]].tolist()
    assert [block.times_ns[0] for block in blocks if block.after_gap] == resumed
    assert [gap.end_ns for gap in info.gaps] == resumed


@settings(max_examples=60)
@given(
    rate_hz=st.sampled_from([1000, 48_000, None]),
    kind=st.sampled_from(["mean", "instant"]),
    samples=st.sampled_from([1, 2, 63, 64, 65, 257, 1025]),
    rng=generators,
)
def test_short_traces(make_capture, new_path, rate_hz, kind, samples, rng):
    capture = make_capture(rate_hz, kind, samples, rng.integers(2**32))
    with TraceWriter(new_path(), capture.header) as writer:
        capture.write(writer, rng.integers(samples, size=10))
    with Trace.open(writer.path) as trace:
        info = trace.info()
        for start, end in [(info.start_ns, info.end_ns), capture.range(rng)]:
            check_window(capture, trace, start, end)
            check_view(capture, trace, start, end, int(rng.choice([1, 4, 2000])), rng)


@settings(max_examples=2)
@given(rng=generators)
def test_any_split_into_appends_gives_the_same_answers(recorded, new_path, rng):
    capture, trace = recorded
    with TraceWriter(new_path(), capture.header) as writer:
        capture.write(writer, [*rng.integers(280_000, size=40), *range(131_070, 131_075)])
    with Trace.open(writer.path) as other:
        assert other.info() == trace.info()
        for start, end in (capture.range(rng) for _ in range(4)):
            assert other.window(start, end) == trace.window(start, end)
            assert other.view(start, end, 50) == trace.view(start, end, 50)


@pytest.mark.parametrize("kind", ["mean", "instant"])
def test_every_zoom_of_a_deep_pyramid(trace_of, kind):
    values = np.random.default_rng(0).random(4_300_000, np.float32)
    trace = trace_of([values], rate_hz=1e6, sample_kind=kind)
    heights = values[:-1].astype(float)
    heights = heights if kind == "mean" else (heights + values[1:]) / 2
    for samples in np.geomspace(101, 4_299_000, 24).astype(int).tolist():
        start, end = 777_000, (777 + samples) * 1000
        view = trace.view_arrays(start, end, 100 if samples < 4_250_000 else 500)
        cuts, stop = view.times_ns // 1000, min(view.end_ns // 1000, len(heights))
        assert len(cuts) >= 100
        assert_array_equal(
            view.max[0], np.maximum.reduceat(values[: -(-view.end_ns // 1000)], cuts)
        )
        means = np.add.reduceat(heights[:stop], cuts) / np.diff(cuts, append=stop)
        assert_allclose(view.mean[0, :-1], means[:-1], rtol=1e-9)
        energy_j = heights[777 : 777 + samples].sum() / 1e6
        assert trace.window(start, end).total.energy_j == close_to(energy_j)
