# SPDX-License-Identifier: Apache-2.0
"""Copies of one program share the CPU. One enters a box: who loses throughput?"""

import statistics

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments import BootedBoard, Interval, RunContext
from boardyard_workers.experiments.psbox import kernel_trace, programs
from boardyard_workers.experiments.psbox.params import PsboxParams
from boardyard_workers.experiments.psbox.programs import CPU

_PAIRS = 3
_WINDOW_S = 2
_SETTLE_S = 0.7

# Only the shell's own commands, so that taking readings takes next to no time.
_MEASURE = """
readings() {{
    read -r now _ < /proc/uptime; echo -n $now
    for pid in $pids; do read -r _ offset < /proc/$pid/fdinfo/0; echo -n " $offset"; done; echo
}}
sleep {settle_s}; pids=$(cat pid.*)
boardyard begin {phase}; readings; sleep {window_s}; readings; boardyard end {phase}
"""


def run(context: RunContext, params: PsboxParams) -> None:
    board = context.boards["main"]
    board.execute("truncate -s 64G zeros")
    rivals = [_hasher(number) for number in range(1, params.instances)]
    pairs = []
    with programs.in_background(board, rivals), kernel_trace.tracing(board):
        for pair in range(1, _PAIRS + 1):
            with context.step(f"Outside the box, then inside ({pair} of {_PAIRS})"):
                outside = _rates(board, "outside", _hasher(0))
                inside = _rates(board, "inside", f"exec psbox run -- sh -c '{_hasher(0)}'")
            pairs.append((outside, inside))
            context.log(f"Bytes a second, outside: {outside.round()}, inside: {inside.round()}")

    for name, part in [("boxed", slice(0, 1)), ("rival", slice(1, None)), ("total", slice(None))]:
        before, after = ([pair[side][part].sum() for pair in pairs] for side in (0, 1))
        loss = statistics.median(1 - np.divide(after, before))
        context.metric(f"{name}_loss_pct", 100 * loss, "%", board.origin)
        for phase, rates in (("outside", before), ("inside", after)):
            context.metric(f"{name}_{phase}", statistics.median(rates) / 1e6, "MB/s", board.origin)

    trace = kernel_trace.collect(board)
    board.lane("cpu balloons", [Interval(*span, "box") for span in trace.balloons[CPU.bit]])
    kernel_trace.show_schedule(board, trace)


def _hasher(number: int) -> str:
    """Every byte costs it the same, and its place in the file shows how far it has got."""
    return f"echo $$ > pid.{number}; exec sha256sum < zeros"


def _rates(board: BootedBoard, phase: str, first: str) -> NDArray[np.float64]:
    """Each copy's bytes a second, while `first` runs as the first of them."""
    with programs.in_background(board, [first]):
        script = _MEASURE.format(phase=phase, settle_s=_SETTLE_S, window_s=_WINDOW_S)
        start, end = np.loadtxt(board.execute(script).stdout.splitlines())
    passed: NDArray[np.float64] = end - start
    return passed[1:] / float(passed[0])
