# SPDX-License-Identifier: Apache-2.0
"""The real sigrok-cli, on its demo device: A0 is a square wave of ±10 V, and A1 a sine."""

import os
import signal
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from boardyard_lab.errors import LabError
from boardyard_lab.meters.settings import parse_meter
from boardyard_lab.meters.sigrok import SigrokMeter
from boardyard_lab.meters.sigrok_output import AnalogOutput

RAILS = {
    "cpu": {
        "current": {"input": "A1", "shunt_ohms": 20, "gain": 1.5, "offset": 1},
        "voltage": {"input": "A0", "gain": 0.01, "offset": 5},
    },
    "io": {"current": {"input": "A0", "shunt_ohms": 100}, "supply_v": 3.3},
}


def demo(**keys):
    usual = {"type": "sigrok", "driver": "demo", "rate_hz": 30_000, "rails": RAILS}
    return SigrokMeter(parse_meter(usual | {"latency_ms": 200} | keys), "modelled")


def sigrok_processes():
    children = Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()
    return [int(pid) for pid in children if "sigrok" in Path(f"/proc/{pid}/comm").read_text()]


def test_every_sample_is_the_patterns_through_shunts_and_calibration():
    meter = demo()
    header = meter.describe().header
    assert [(each.rail, each.quantity) for each in header.channels] == [
        *[("cpu", "current"), ("cpu", "voltage")],
        *[("io", "current"), ("io", "power")],
    ]
    assert header.rate_hz == 30_000
    assert header.source.endswith(
        "driver demo. cpu current from A1, shunt 20 Ω, gain 1.5, offset 1 A; "
        "cpu voltage from A0, gain 0.01, offset 5 V; "
        "io current from A0, shunt 100 Ω, at a stated 3.3 V, not measured."
    )
    before_ns = time.monotonic_ns()
    with closing(meter.blocks()) as stream:
        blocks = list(islice(stream, 5))
        after_ns = time.monotonic_ns()
    assert sigrok_processes() == []

    values = np.hstack([block.values for block in blocks])
    n = np.arange(values.shape[1])
    square, sine = np.where(n % 10 < 5, -10, 10), 10 * np.sin(2 * np.pi * n / 20)
    expected = [sine / 20 * 1.5 + 1, square * 0.01 + 5, square / 100, square / 100 * 3.3]
    np.testing.assert_allclose(values, expected, atol=1e-5)
    assert before_ns < blocks[0].start_ns < after_ns - len(n) / 30_000 * 1e9 + 200e6


def test_an_instrument_with_no_rate_is_stamped_as_its_readings_come():
    meter = demo(rate_hz=None, config={"samplerate": 4})
    assert meter.describe().header.rate_hz is None
    with closing(meter.blocks()) as stream:
        blocks = list(islice(stream, 2))
    assert blocks[0].start_ns < blocks[1].start_ns < time.monotonic_ns()
    assert {block.stamp_error_ns for block in blocks} == {100_000_000}
    assert blocks[0].values[1, 0] == pytest.approx(4.9)


def test_its_death_is_the_labs_fault():
    stream = demo().blocks()
    next(stream)
    [pid] = sigrok_processes()
    os.kill(pid, signal.SIGKILL)
    with pytest.raises(LabError, match="sigrok-cli ended with status -9"):
        list(stream)
    assert sigrok_processes() == []


@pytest.mark.parametrize(
    ("keys", "says"),
    [
        ({"rails": {"a": {"current": "A0"}}}, "rails.a.current: This input reads a voltage"),
        ({"rails": {"a": {"power": "A0"}}}, "reads voltage, not power"),
        ({"rails": {"a": {"power": "A9"}}}, "unknown channel 'A9'"),
        ({"driver": "nonesuch"}, "Driver nonesuch not found"),
        ({"config": {"bogus": 1}}, "Unknown device option 'bogus'"),
    ],
)
def test_wrong_wiring_gives_no_samples(keys, says):
    with pytest.raises(LabError, match=says):
        next(demo(**keys).blocks())
    assert sigrok_processes() == []


def output(*inputs):
    return AnalogOutput(inputs, lambda name, reads: None)


@given(st.integers(0, 130))
def test_prefixes_are_undone_wherever_the_text_is_cut(cut):
    text = "META samplerate: 10\nI: 250.0 µA DC\nI: -1.5 mA DC AUTO\nI: inf A\nI: 2 A\n"
    data = f"{text}P 1: 0.002 kW\nP 1: 3 W\nP 1: 40 nW\n".encode()
    reader = output("P 1", "I")
    found = np.hstack([reader.read(data[:cut]), reader.read(data[cut:])])
    np.testing.assert_allclose(found, [[2, 3, 40e-9], [250e-6, -1.5e-3, np.inf]])


@pytest.mark.parametrize(
    "line", ["I: 1 A AC RMS", "I: 1 A DC HOLD", "I: 1 Ω", "I: 1 V", "FRAME-BEGIN", "META x: 5"]
)
def test_what_is_not_a_steady_stream_of_one_unit_is_refused(line):
    with pytest.raises(LabError):
        output("I").read(f"I: 1 A DC\n{line}\n".encode())


PIECES = [
    b"I: ",
    b"-",
    b"1",
    b".",
    b"inf",
    b" ",
    b"m",
    b"A",
    b"V",
    b" DC",
    b"\n",
    b"\xb5",
    b"META ",
]


@given(st.lists(st.sampled_from(PIECES) | st.binary(max_size=3), max_size=30))
def test_any_bytes_give_samples_or_a_lab_error(pieces):
    data = b"".join(pieces)
    try:
        samples = output("I").read(data)
    except LabError:
        return
    assert samples.shape == (1, sum(line.startswith(b"I: ") for line in data.split(b"\n")[:-1]))
