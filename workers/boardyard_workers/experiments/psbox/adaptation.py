# SPDX-License-Identifier: Apache-2.0
"""A renderer fits its fidelity to a power budget beside a rival. The lab's meter judges it."""

import json

import numpy as np

from boardyard_workers.experiments import BootedBoard, Interval, Model, RunContext
from boardyard_workers.experiments.psbox import kernel_trace, programs
from boardyard_workers.experiments.psbox.insulation import SEEN
from boardyard_workers.experiments.psbox.params import PsboxParams
from boardyard_workers.experiments.psbox.programs import CPU

_CHECK_S = 2
_IDLE_NS = 400_000_000


class _Stretch(Model):
    """A line that psbox-waves prints."""

    level: int
    side: int
    frames_per_s: int
    start_ns: int
    end_ns: int
    power_mw: float | None = None
    """Above idle. It is known only inside the box."""

    @property
    def interval(self) -> Interval:
        return Interval(self.start_ns, self.end_ns, f"{self.side}² at {self.frames_per_s}/s")


def run(context: RunContext, params: PsboxParams) -> None:
    board = context.boards["main"]
    with (
        context.step(f"Adapt to {params.budget_mw:g} mW beside {params.rival}"),
        programs.beside(context, "waves", params.rival),
        kernel_trace.tracing(board),
    ):
        stretches = _waves(board, "adapt", f"adapt {params.budget_mw}")
    level = stretches[-1].level

    with context.step("Meter its choice, alone and outside the box"):
        board.execute("sleep 0.1")
        (check,) = _waves(board, "check", f"render {level} {_CHECK_S}", then="sleep 0.6")
        idle_from_ns = check.end_ns + _IDLE_NS // 4
        power = board.power(CPU.rail, check.start_ns, idle_from_ns + _IDLE_NS)
        busy_j, idle_j = power.energy_j(
            [check.start_ns, idle_from_ns], [check.end_ns, idle_from_ns + _IDLE_NS]
        )
        true_mw = 1e12 * (busy_j / (check.end_ns - check.start_ns) - idle_j / _IDLE_NS)

    probes = [each for each in stretches if each.power_mw is not None]
    context.metric("fidelity", level, "level", board.origin)
    context.metric("true_mw", true_mw, "mW", power.origin)
    for probe in probes:
        if probe.level == level and probe.power_mw is not None:
            context.metric("seen_mw", probe.power_mw, "mW", power.origin)

    trace = kernel_trace.collect(board)
    board.lane("fidelity", [each.interval for each in (*stretches, check)])
    board.lane("cpu balloons", [Interval(*span, "psbox-waves") for span in trace.balloons[CPU.bit]])
    kernel_trace.show_schedule(board, trace)
    edges_ns = [*(each.start_ns for each in stretches), stretches[-1].end_ns]
    watts = np.array([each.power_mw for each in stretches], np.float64) / 1e3
    board.observed(f"{SEEN}, above idle", edges_ns, watts, power.origin, rail=CPU.rail)


def _waves(board: BootedBoard, phase: str, arguments: str, then: str = "true") -> list[_Stretch]:
    waves = programs.as_app(f"psbox-waves {arguments}")
    lines = board.execute(f"boardyard phase {phase} {waves} && {then}").stdout.splitlines()
    return [_Stretch(**json.loads(line)) for line in lines]
