# SPDX-License-Identifier: Apache-2.0
"""An outside experiment that divides the meter's power among tasks, and shows their turns."""

from typing import ClassVar

import numpy as np

from boardyard_workers.experiments import (
    BoardNeeds,
    CheckFailedError,
    Exhibit,
    Experiment,
    Interval,
    Model,
    Summary,
)

# The kernel prints CLOCK_MONOTONIC, which is the raw clock while nothing steers it.
_SCRIPT = """
now() {{ sed -n '/^now at/ {{s/[^0-9]//g; p; q}}' /proc/timer_list; }}
spin() {{ i=0; while [ $i -lt 3000 ]; do i=$((i + 1)); done; }}
turn() {{ start=$(now); $2; echo "$1 $start $(now)"; }}
for round in 1 2 3; do turn app spin; turn {rival} "{command}"; done
"""
_RIVALS = {"none": "true", "sleeper": "sleep 0.1", "spinner": "spin"}


class TurnsParams(Model):
    rival: str = "sleeper"
    slices: int = 0
    """Adds lanes that cut the run into this many intervals, as a busy scheduler would."""
    fail: bool = False


class Turns(Experiment[TurnsParams]):
    """An app and its rival take turns. The app is shown the CPU's power during its own."""

    params = TurnsParams
    roles: ClassVar = {"main": BoardNeeds(meter=True)}

    def run(self, context, params):
        board = context.boards["main"]
        script = _SCRIPT.format(rival=params.rival, command=_RIVALS[params.rival])
        lines = map(str.split, board.execute(script).stdout.splitlines())
        turns = [Interval(int(start), int(end), task) for task, start, end in lines]
        start_ns, end_ns = turns[0].start_ns, turns[-1].end_ns
        marks = f"@{start_ns} begin work\\n@{end_ns} end work\\n"
        board.execute(f"printf '{marks}' > $BOARDYARD_REPORT")

        power = board.power("cpu", start_ns, end_ns)
        own = [turn for turn in turns if turn.label == "app"]
        own_j = power.energy_j([turn.start_ns for turn in own], [turn.end_ns for turn in own])
        context.metric("app_j", own_j.sum(), "J", power.origin)
        context.metric("all_j", power.energy_j(start_ns, end_ns), "J", power.origin)
        context.metric("alignment_s", power.uncertainty_ns / 1e9, "s", "measured")

        board.lane("shell", turns)
        board.lane("app's turns", own)
        if params.slices:
            edges = np.linspace(start_ns, end_ns, params.slices // 2 + 1, dtype=np.int64)
            for core in range(2):
                tasks = np.random.default_rng(core).zipf(1.5, len(edges) - 1) % 40
                labels = (f"task {task}" for task in tasks)
                board.lane(f"core {core}", map(Interval, edges, edges[1:], labels))
        inside = np.searchsorted([at for turn in own for at in turn[:2]], power.edges_ns[1:]) % 2
        board.observed("app", power.edges_ns, power.watts * inside, power.origin, rail="cpu")
        if params.fail:
            raise CheckFailedError("It was asked to fail.")

    def summarize(self, results):
        seen = Exhibit(kind="trace", observed="app", marker="work", rows=("rival",))
        return Summary(figures=super().summarize(results).figures, exhibits={"seen": seen})
