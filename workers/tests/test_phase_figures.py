# SPDX-License-Identifier: Apache-2.0
import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Marker, TraceHeader, TraceWriter
from boardyard_workers.attempts.phase_figures import phase_figures
from boardyard_workers.experiments import InvalidMeasurementError

SECOND = 10**9


def figures(tmp_path, *marks):
    """Of a trace at 1 W until second 4, 3 W until second 6, and 3 W again after a gap."""
    channels = [Channel(rail="cpu")]
    header = TraceHeader(
        origin="modelled", source="", channels=channels, rate_hz=100, sample_kind="mean"
    )
    with TraceWriter(tmp_path / "t", header) as writer:
        writer.append(0, [np.repeat([1, 3], [400, 200])])
        writer.append(7 * SECOND, [np.full(100, 3)])
        for kind, name, second in marks:
            writer.mark(Marker(kind=kind, name=name, time_ns=int(second * SECOND)))
    return phase_figures(tmp_path / "t", SECOND, "emulated")


def test_phases_of_one_name_are_added_and_the_labs_own_are_left_out(tmp_path):
    boot = [("begin", "boot", 0), ("end", "boot", 0.5)]
    work = [("begin", "w", 1), ("end", "w", 4), ("begin", "w", 5), ("end", "w", 6)]
    found = figures(tmp_path, *boot, *work)
    assert {name: (q.value, q.unit, q.origin) for name, q in found.items()} == {
        "w_power_w": (pytest.approx(1.5), "W", "modelled"),
        "w_energy_j": (pytest.approx(6), "J", "modelled"),
        "w_duration_s": (4, "s", "emulated"),
    }


def test_a_phase_with_a_gap_has_no_energy(tmp_path):
    with pytest.raises(InvalidMeasurementError, match="no power samples for 1000 of its 2500 ms"):
        figures(tmp_path, ("begin", "w", 5), ("end", "w", 7.5))


def test_nor_has_one_that_never_ended(tmp_path):
    with pytest.raises(InvalidMeasurementError, match="'w' began but never ended"):
        figures(tmp_path, ("begin", "w", 2))
