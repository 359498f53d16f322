# SPDX-License-Identifier: Apache-2.0
"""Seeded captures, and a plain reference that answers questions from their raw samples alone."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import count, pairwise
from math import floor

import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Trace, TraceHeader, TraceWriter


@dataclass
class Capture:
    """Rail `cpu` has power, and rail `io` has current and voltage. There are nine digital lines."""

    header: TraceHeader
    times: np.ndarray
    ends: np.ndarray
    """Where each sample's interval ends."""
    run_firsts: list[int]
    values: np.ndarray
    digital: np.ndarray

    @cached_property
    def series(self):
        """The channels, io's power and the board's power."""
        io_power = self.values[1] * self.values[2]
        total = (self.values[0].astype(float) + io_power).astype(np.float32)
        return np.vstack([self.values, io_power, total]).astype(float)

    def write(self, writer, cuts=(), first=0, stop=None):
        stop = len(self.times) if stop is None else stop
        inner = {cut for cut in (*cuts, *self.run_firsts) if first < cut < stop}
        for low, high in pairwise(sorted({first, stop} | inner)):
            columns = self.values[:, low:high], self.digital[:, low:high]
            if self.header.rate_hz:
                writer.append(int(self.times[low]), *columns)
                continue
            if low in self.run_firsts:
                writer.gap()
            writer.append_stamped(self.times[low:high], *columns)

    def within(self, start, end):
        return slice(*np.searchsorted(self.times, [start, end]))

    def integrate(self, start, end):
        """Each series' integral in unit-seconds, and the nanoseconds that it covers."""
        near = np.flatnonzero(np.minimum(self.ends, end) > np.maximum(self.times, start))
        times, ends = self.times[near], self.ends[near]
        left, right = np.maximum(times, start), np.minimum(ends, end)
        heights = self.series[:, near]
        if self.header.sample_kind == "instant":
            slopes = (self.series[:, near + 1] - heights) / (ends - times)
            heights = (heights + slopes * (left - times) + heights + slopes * (right - times)) / 2
        widths = right - left
        return np.nansum(heights * widths, axis=1) / 1e9, (~np.isnan(heights) * widths).sum(axis=1)

    def moment(self, rng):
        """A time on, beside or far from a sample; often one where a run or an entry ends."""
        sample = rng.choice([rng.integers(len(self.times)), rng.choice(self.run_firsts), 0, 65_536])
        sample = (sample + rng.integers(-1, 2)) % len(self.times)
        reach = int(10 ** rng.uniform(0, 9)) if rng.random() < 0.5 else 1
        return int(self.times[sample] + rng.integers(-reach, reach + 1))

    def range(self, rng):
        start = self.moment(rng)
        near = start + int(10 ** rng.uniform(0, 10))
        return sorted((start, near if rng.random() < 0.4 else self.moment(rng)))


def build_capture(rate_hz, sample_kind, samples, seed=0):
    rng = np.random.default_rng(seed)
    gaps_at = rng.integers(1, samples, 3).tolist() if samples > 1 else []
    awkward = [at for at in (gaps_at[0] + 1, 65_536) if at < samples] if gaps_at else []
    run_firsts = sorted({0, *gaps_at, *awkward})
    times, ends, start = [], [], -123_456_789
    for first, stop in pairwise([*run_firsts, samples]):
        if rate_hz:
            period = Fraction(10**9, rate_hz)
            ticks = np.arange(stop - first + 1) * period.numerator
            edges = start + (2 * ticks + period.denominator) // (2 * period.denominator)
        else:
            steps = rng.choice([0, 7, 9_000, 50_000_000], stop - first, p=[0.1, 0.3, 0.5999, 1e-4])
            edges = start + np.cumsum([0, *steps])
        last_end = edges[-1] if rate_hz and sample_kind == "mean" else edges[-2]
        times.append(edges[:-1])
        ends.append(np.append(edges[1:-1], last_end))
        start = int(edges[-1]) + floor(10 ** rng.uniform(1, 10))

    values = rng.uniform(-0.2, 3, (3, samples)).astype(np.float32)
    values[0, rng.integers(samples, size=5)] = rng.uniform(50, 5000, 5)
    for row, length in ((0, 1), (1, samples // 50)):
        values[row, rng.integers(samples) :][:length] = np.nan
    flips = rng.random((9, samples)) < np.logspace(-5, -0.3, 9)[:, None]
    header = TraceHeader(
        origin="measured",
        source="test",
        channels=[
            Channel(rail="cpu"),
            Channel(rail="io", quantity="current"),
            Channel(rail="io", quantity="voltage"),
        ],
        digital=[f"D{line}" for line in range(9)],
        rate_hz=rate_hz,
        sample_kind=sample_kind,
    )
    digital = np.logical_xor.accumulate(flips, axis=1)
    return Capture(header, np.concatenate(times), np.concatenate(ends), run_firsts, values, digital)


@pytest.fixture(scope="session")
def make_capture():
    return build_capture


@pytest.fixture(scope="session")
def new_path(tmp_path_factory):
    folder, numbers = tmp_path_factory.mktemp("traces"), count()
    return lambda: folder / f"{next(numbers)}.trace"


@pytest.fixture(
    scope="session",
    params=[(rate, kind) for rate in (100_000, 48_000, None) for kind in ("mean", "instant")],
    ids=lambda param: f"{param[0] or 'uneven'}-{param[1]}",
)
def recorded(request, new_path):
    """A capture long enough for stored pages on two levels, and its trace."""
    capture, path = build_capture(*request.param, 280_000, request.param_index), new_path()
    with TraceWriter(path, capture.header) as writer:
        capture.write(writer, range(0, 280_000, 50_000))
    with Trace.open(path) as trace:
        yield capture, trace


@pytest.fixture(scope="session")
def make_header():
    """One rail of power, as means at 1 Hz, unless told otherwise."""
    plain = {"origin": "modelled", "source": "test", "rate_hz": 1, "sample_kind": "mean"}
    return lambda **fields: TraceHeader(**plain | {"channels": [Channel(rail="cpu")]} | fields)


@pytest.fixture
def trace_of(new_path, make_header):
    """The trace of one append from time zero."""

    def write(values, times_ns=None, **fields):
        with TraceWriter(new_path(), make_header(**fields)) as writer:
            if times_ns is None:
                writer.append(0, values)
            else:
                writer.append_stamped(times_ns, values)
        opened.append(Trace.open(writer.path))
        return opened[-1]

    opened = []
    yield write
    for trace in opened:
        trace.close()
