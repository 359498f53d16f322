# SPDX-License-Identifier: Apache-2.0
"""labgrid's PyVISA driver, on pyvisa-sim."""

import shutil
import time
from contextlib import closing
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

from boardyard_lab.errors import LabError
from boardyard_lab.meters import scpi
from boardyard_lab.meters.settings import parse_meter


@pytest.fixture
def supply(tmp_path):
    """A fresh one: PyVISA keeps a simulation for each file."""
    backend = f"{shutil.copy(Path(__file__).with_name('supply.yaml'), tmp_path)}@sim"

    def supply(**keys):
        visa = {"type": "TCPIP", "url": "127.0.0.1", "backend": backend}
        usual = {"type": "scpi", "visa": visa, "interval_ms": 20, "gap_ms": 5000}
        return scpi.ScpiMeter(parse_meter(usual | keys), "modelled")

    return supply


def read(meter, count=1):
    with closing(meter.blocks()) as stream:
        return list(islice(stream, count))


def test_the_default_queries_give_current_and_voltage_on_the_hosts_clock(supply):
    meter = supply()
    header = meter.describe().header
    assert header.source == (
        "Simulated,Supply,1,1.0 at TCPIP::127.0.0.1. "
        "board current from MEAS:CURR?; board voltage from MEAS:VOLT?."
    )
    assert (header.rate_hz, header.resolution_ns) == (None, 20_000_000)
    before_ns = time.monotonic_ns()
    blocks = read(meter, 3)
    times_ns = np.hstack([before_ns, *(block.times_ns for block in blocks), time.monotonic_ns()])
    assert np.all(np.diff(times_ns) > 0)
    assert np.all(np.hstack([block.values for block in blocks]).T == [0.25, 5])
    assert all(block.stamp_error_ns > 0 for block in blocks)


def test_set_up_shunts_and_overrange(supply):
    rails = {
        "a": {"current": {"input": "MEAS:CURR? (@2)", "gain": 1e-9}, "voltage": "MEAS:VOLT?"},
        "b": {"current": "MEAS:CURR? (@3)"},
        "c": {"current": {"input": "MEAS:VOLT? (@4)", "shunt_ohms": 0.1}, "supply_v": 2},
    }
    [block] = read(supply(rails=rails, setup=["VOLT 3.5", "*OPC?"]))
    np.testing.assert_allclose(block.values[:, 0], [np.nan, 3.5, np.nan, 0.12, 0.24], rtol=1e-6)


def test_a_long_source_loses_no_calibration(supply):
    rails = {
        f"rail{n}": {"current": {"input": f"CURR{n}?", "gain": 2 + n}, "supply_v": 5}
        for n in range(20)
    }
    [warning] = supply(rails=rails).describe().warnings
    assert warning.endswith("rail19 current from CURR19?, gain 21, at a stated 5 V, not measured.")


@pytest.mark.parametrize(
    ("channel", "says"), [(5, "'250mA', which is not"), (6, "'0,25', which is not"), (7, "Timeout")]
)
def test_no_answer_or_a_doubtful_one_is_the_labs_fault(supply, monkeypatch, channel, says):
    monkeypatch.setattr(scpi, "_ANSWER_MS", 500)
    with pytest.raises(LabError, match=says):
        read(supply(rails={"a": {"current": f"MEAS:CURR? (@{channel})"}}))
