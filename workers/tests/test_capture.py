# SPDX-License-Identifier: Apache-2.0
"""Three clocks that all differ, and a load whose true times are known."""

import threading
from types import SimpleNamespace

import numpy as np
import pytest

from boardyard_lab.clocks import ClockReading
from boardyard_lab.errors import LabError
from boardyard_lab.meters.protocol import MeterInfo, SampleBlock
from boardyard_schemas.traces import Channel, Gauge, Trace, TraceHeader
from boardyard_workers.attempts.alignment import best_reading
from boardyard_workers.attempts.capture import Capture, Stamp
from boardyard_workers.attempts.journal import Journal
from boardyard_workers.attempts.meter_reading import read_power
from boardyard_workers.experiments import CheckFailedError, InvalidMeasurementError
from boardyard_workers.leases.lease import Reason, Stopped

SECOND, MS = 10**9, 10**6


class Bench:
    """1 W, but 3 W from second 500 to 500.2 by the host's clock. It runs far ahead of real time."""

    def __init__(self, tmp_path, clock, meter_drift=-300e-6):
        self.journal = Journal(tmp_path / "log")
        self.path = tmp_path / "trace"
        self.clock, self.meter_drift = clock, meter_drift
        self.streamed, self.failed = threading.Event(), threading.Event()
        self.fault = None

    def host(self, second):
        return self.journal.zero_ns + np.int64(second * SECOND)

    def board(self, second):
        return 12 * SECOND + np.int64(second * (1 + 200e-6) * SECOND)

    def board_reading(self, second):
        return ClockReading(int(self.board(second)), int(self.host(second)) + 150_000, 200_000)

    def describe(self):
        rate_hz = 1000 if self.clock == "own" else None
        channels = [Channel(rail="board")]
        header = TraceHeader(
            origin="modelled", source="", channels=channels, rate_hz=rate_hz, sample_kind="instant"
        )
        return MeterInfo(header, self.clock)

    def blocks(self):
        for ticks in np.arange(600_000).reshape(-1, 5000):
            seconds = ticks / 1000 / (1 + self.meter_drift)
            values = np.float32([np.where((seconds >= 500) & (seconds < 500.2), 3, 1)])
            if self.clock == "own":
                start_ns = int(self.host(0) + 3 * MS + ticks[0] * MS)
                reading = ClockReading(start_ns, int(self.host(seconds[0])) - MS, 2 * MS)
                yield SampleBlock(start_ns, values, clock_readings=(reading,))
            else:
                times_ns = getattr(self, self.clock)(seconds) + 3 * MS
                yield SampleBlock(
                    int(times_ns[0]), values, times_ns=times_ns, stamp_error_ns=4 * MS
                )
        self.streamed.set()
        if self.fault:
            raise self.fault

    def capture(self):
        return Capture(self, self.path, self.journal, self.failed.set, self.board_reading(0))

    def work(self, capture):
        self.streamed.wait()
        capture.mark(Stamp("begin", "work", "board", int(self.board(500))))
        capture.mark(Stamp("end", "work", "board", int(self.board(500.2)), 4))
        capture.mark(Stamp("instant", "seen", "host", int(self.host(500))))
        capture.aligner.board_readings += map(self.board_reading, range(10, 600, 10))


@pytest.mark.parametrize(
    ("clock", "method", "drift_ppm"),
    [
        ("own", "message exchange", 500),
        ("host", "message exchange", 200),
        ("board", "shared clock", None),
    ],
)
def test_markers_are_corrected_onto_the_load(tmp_path, clock, method, drift_ppm):
    bench = Bench(tmp_path, clock)
    with bench.capture() as capture:
        bench.work(capture)
        with Trace.open(bench.path) as trace:
            [live] = trace.info().phases
    with Trace.open(bench.path) as trace:
        info, work = trace.info(), Gauge(trace).named("work")
        rise_ns = next(
            block.times_ns[np.argmax(block.values[0] > 2)]
            for block in trace.samples(499 * SECOND, 501 * SECOND)
            if block.values.max() > 2
        )
    assert len(info.markers) == 3
    for marker in [marker for marker in info.markers if marker.kind != "end"]:
        # The first high sample comes up to a period after the true rise.
        assert -marker.uncertainty_ns <= rise_ns - marker.time_ns <= marker.uncertainty_ns + MS
        assert marker.uncertainty_ns < 5 * MS
    assert work.total.operation_energy_j == pytest.approx(0.6 / 4, rel=0.02)
    alignment = info.notes.alignment
    assert (alignment.method, alignment.drift_ppm) == (method, pytest.approx(drift_ppm, abs=1))
    assert alignment.uncertainty_ns == work.uncertainty_ns
    if drift_ppm:  # before the correction, the marker was far away, and said so
        assert 50 * MS < abs(live.start_ns - rise_ns) < live.uncertainty_ns


@pytest.mark.parametrize("clock", ["own", "host", "board"])
def test_power_is_read_on_the_boards_clock_as_the_trace_would_give_it(tmp_path, clock):
    bench = Bench(tmp_path, clock)
    start_ns, end_ns = int(bench.board(499)), int(bench.board(501))
    with bench.capture() as capture:
        bench.work(capture)
        power = read_power(capture, "board", start_ns, end_ns)
    assert power.edges_ns[0] <= start_ns < power.edges_ns[2]
    assert power.edges_ns[-3] < end_ns <= power.edges_ns[-1]
    assert power.energy_j(start_ns, end_ns) == pytest.approx(2.4, rel=0.002)
    rise_ns = power.edges_ns[np.argmax(power.watts > 2.5)]
    assert abs(rise_ns - bench.board(500)) < power.uncertainty_ns + MS < 6 * MS

    around_rise = rise_ns + np.random.default_rng(1).integers(-2 * MS, MS, (50, 2))
    starts, ends = np.sort(around_rise).T
    with Trace.open(bench.path) as trace:
        for start, end, joules in zip(starts, ends, power.energy_j(starts, ends), strict=True):
            window = (capture.final_fit.place("board", int(at)).time_ns for at in (start, end))
            assert joules == pytest.approx(trace.window(*window).total.energy_j, 0.001, 1e-8)
    with pytest.raises(ValueError, match="leaves the samples"):
        power.energy_j([start_ns], [end_ns + SECOND])


class Faulty(Bench):
    """A steady 2 W in means, a second to a block, but for second 2 and one reading of second 4."""

    def describe(self):
        rails = [Channel(rail="cpu"), Channel(rail="usb", quantity="current")]
        facts = {"origin": "measured", "source": "", "rate_hz": 1000, "sample_kind": "mean"}
        return MeterInfo(TraceHeader(channels=rails, **facts), "host")

    def blocks(self):
        for second in (0, 1, 3, 4, 5):
            values = np.full((2, 1000), 2, np.float32)
            values[0, 500] = np.nan if second == 4 else 2
            yield SampleBlock(int(self.host(second)), values)
            self.streamed.wait()


def test_reading_power_waits_for_the_meter_and_refuses_what_it_lacks(tmp_path):
    bench = Faulty(tmp_path, "host")

    def read(start, end, rail="cpu"):
        return read_power(capture, rail, int(bench.board(start)), int(bench.board(end)))

    with bench.capture() as capture:
        threading.Timer(0.1, bench.streamed.set).start()
        ends_ns = bench.board(0.50025), bench.board(1.5)
        assert read(0.5, 1.5).energy_j(*ends_ns) == pytest.approx(2 * np.diff(ends_ns) / SECOND)
        for start, end, lack in [(1.5, 3.5, "1 s"), (4, 5, "1 ms"), (-2, -1, "1 s")]:
            with pytest.raises(InvalidMeasurementError, match=f"no readings for {lack} of"):
                read(start, end)
        for rail, refusal in [("gpu", "Its rails are: cpu, usb"), ("usb", "supply_v")]:
            with pytest.raises(CheckFailedError, match=refusal):
                read(0.5, 1.5, rail)


def test_a_poor_reading_is_tried_again_but_not_for_ever():
    def runner(*errors_us):
        readings = (ClockReading(0, 0, 1000 * error) for error in errors_us)
        return SimpleNamespace(read_clock=readings.__next__)

    found = best_reading(runner(4000, 900, 2000, 200, 100), at_least=2, patience_s=60)
    assert found.uncertainty_ns == 200_000
    assert best_reading(runner(900, 4000, 100), at_least=2, patience_s=0).uncertainty_ns == 900_000


def test_a_meter_whose_rate_is_wrong_gives_no_figures(tmp_path):
    bench = Bench(tmp_path, "own", meter_drift=0.03)
    with pytest.raises(LabError, match=r"gains \+3.00%"), bench.capture() as capture:
        bench.work(capture)


def test_a_meter_that_dies_stops_the_attempt_and_takes_the_blame(tmp_path):
    bench = Bench(tmp_path, "host")
    bench.fault = LabError("It was unplugged.")

    def attempt():
        with bench.capture():
            assert bench.failed.wait(30)
            raise Stopped(Reason.METER_FAILED)

    with pytest.raises(LabError, match=r"The meter failed\. It was unplugged"):
        attempt()
    with Trace.open(bench.path) as trace:
        assert (trace.info().finished, trace.info().samples) == (True, 600_000)
