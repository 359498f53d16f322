# SPDX-License-Identifier: Apache-2.0
from itertools import permutations

import numpy as np
import pytest

from boardyard_schemas.traces import Channel, Marker, TraceHeader, TraceWriter
from boardyard_workers.attempts.phase_figures import phase_figures
from boardyard_workers.experiments import InvalidMeasurementError
from boardyard_workers.experiments.metric_names import PHASE_ENDINGS

SECOND = 10**9


class Run:
    """Its nth channel is n until second 4, 3n until second 6, and 3n again after a gap."""

    def __init__(self, path):
        self.path, self.log = path, []

    def __call__(self, *phases, channels=("cpu power",), total_rail=None, idle=None, blank=None):
        header = TraceHeader(
            origin="modelled",
            source="",
            channels=[Channel(rail=c.split()[0], quantity=c.split()[1]) for c in channels],
            total_rail=total_rail,
            rate_hz=100,
            sample_kind="mean",
        )
        values = np.outer(range(1, len(channels) + 1), np.repeat([1.0, 3.0], [400, 200]))
        if blank:
            values[blank] = np.nan
        with TraceWriter(self.path, header) as writer:
            writer.append(0, values)
            writer.append(7 * SECOND, values[:, -100:])
            for name, start_s, end_s, *keys in [("boot", 0, 0.5), *phases]:
                for kind, second in (("begin", start_s), ("end", end_s)):
                    if second is not None:
                        extra = {"uncertainty_ns": 0} | (keys[0] if keys else {})
                        writer.mark(
                            Marker(kind=kind, name=name, time_ns=round(second * SECOND), **extra)
                        )
        self.found = phase_figures(
            self.path, after_ns=0, clock_origin="emulated", idle_phase=idle, log=self.log.append
        )
        return pytest.approx({name: figure.value for name, figure in self.found.items()})


@pytest.fixture
def run(tmp_path):
    return Run(tmp_path / "trace")


def test_phases_of_one_name_are_added_and_the_labs_own_are_left_out(run):
    run(("boot", 1, 3), ("boot", 3, 4), ("boot", 5, 6))
    assert {name: (q.value, q.unit, q.origin) for name, q in run.found.items()} == {
        "boot_duration_s": (4, "s", "emulated"),
        "boot_power_w": (pytest.approx(1.5), "W", "modelled"),
        "boot_power_peak_w": (3, "W", "modelled"),
        "boot_energy_j": (pytest.approx(6), "J", "modelled"),
        "boot_energy_per_op_j": (pytest.approx(2), "J", "modelled"),
    }
    assert run.log == []


def test_idle_subtraction_adds_figures_and_says_what_it_took(run):
    assert run(("rest", 1, 2), ("w", 3, 5, {"operations": 8}), idle="rest") == {
        "rest_duration_s": 1,
        "rest_power_w": 1,
        "rest_power_peak_w": 1,
        "rest_energy_j": 1,
        "w_duration_s": 2,
        "w_power_w": 2,
        "w_power_peak_w": 3,
        "w_energy_j": 4,
        "w_energy_per_op_j": 0.5,
        "w_energy_per_op_net_j": 0.25,
        "w_power_net_w": 1,
        "w_energy_net_j": 2,
    }
    assert run.log == ["Net metrics leave out 1 W, the mean power of the phase 'rest'."]


def test_with_no_such_idle_phase_the_log_says_so(run):
    run(("rest", 1, 2), idle="rset")
    assert not any("net" in name for name in run.found)
    assert "Did you mean 'rest'?" in run.log[0]


def test_a_count_of_one_is_still_a_count(run):
    run(("w", 1, 3, {"operations": 1}))
    assert run.found["w_energy_per_op_j"].value == pytest.approx(2)


@pytest.mark.parametrize(("total_rail", "whole_w"), [(None, 3), ("b", 2)])
def test_rails_are_added_unless_one_is_their_total(run, total_rail, whole_w):
    watts = {"": whole_w, "@a": 1} | ({} if total_rail else {"@b": 2})
    assert run(("w", 1, 3), channels=("a power", "b power"), total_rail=total_rail) == {
        "w_duration_s": 2,
        **{f"w_power_w{rail}": power for rail, power in watts.items()},
        **{f"w_power_peak_w{rail}": power for rail, power in watts.items()},
        **{f"w_energy_j{rail}": 2 * power for rail, power in watts.items()},
    }


def test_current_alone_gives_charge_and_no_energy(run):
    assert run(("w", 3, 5), channels=("a current",)) == {
        "w_duration_s": 2,
        "w_current_a": 2,
        "w_charge_c": 4,
    }
    assert "Give it 'supply_v'" in run.log[0]


@pytest.mark.parametrize(
    ("phase", "says"),
    [
        (("w", 2, 2.005), "holds 1 sample"),
        (("w", 2, 2), "holds 0 samples"),
        (("w", 2, 2.5, {"uncertainty_ns": SECOND // 10}), "aligned only to ±100 ms"),
    ],
)
def test_a_short_phase_has_only_a_duration_and_the_log_says_why(run, phase, says):
    assert run(phase) == {"w_duration_s": phase[2] - phase[1]}
    assert run.log[0].startswith("The phase 'w' gets no energy.")
    assert says in run.log[0]


@pytest.mark.parametrize(
    ("phase", "blank", "says"),
    [
        (("w", 5, 7.5), None, "no readings for 1 s of its 2.5 s"),
        (("w", 7.5, 9), None, "no readings for 1 s of its 1.5 s"),
        (("w", 1, 3), (0, 150), "no readings for 10 ms of its 2 s"),
        (("w", 2, None), None, "'w' began but never ended"),
    ],
)
def test_a_phase_that_is_not_whole_makes_the_run_invalid(run, phase, blank, says):
    with pytest.raises(InvalidMeasurementError, match=says):
        run(phase, blank=blank)


def test_no_two_phases_can_make_the_same_name():
    assert not any(one.endswith(other) for one, other in permutations(PHASE_ENDINGS, 2))
