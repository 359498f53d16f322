# SPDX-License-Identifier: Apache-2.0
"""The full stack and the replayer in turn, on the board that has both."""

from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from boardyard_workers.experiments import BootedBoard, Origin, RunContext
from boardyard_workers.experiments.gpurip.chain import Chain
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.networks import Network
from boardyard_workers.experiments.gpurip.params import RecordParams
from boardyard_workers.experiments.gpurip.places import Options, UnderLinux
from boardyard_workers.experiments.gpurip.recording import FullStack
from boardyard_workers.experiments.gpurip.views import require_success, show_findings

_MIB = 1 << 20
_REPLAYERS_FILES = "/usr/bin/gpurip $(find /usr/lib/modules -name gpurip.ko)"


class Lap(NamedTuple):
    startup_ms: float
    inference_ms: float
    memory_mib: float


_UNITS = {"startup_ms": "ms", "inference_ms": "ms", "memory_mib": "MiB"}


class Race:
    """The first lap of the full stack also records it."""

    def __init__(
        self, context: RunContext, board: BootedBoard, judge: Judge, params: RecordParams
    ) -> None:
        self._context, self._board, self._judge, self._params = context, board, judge, params
        self._network: Network = judge.network
        self._place = UnderLinux(context, board, "linux")
        self._options = Options.of(params)
        self._recordings: list[Path] = []
        self._stack_bytes = 0

    def run(self) -> Chain:
        stack, replayer = [], []
        for number in range(self._params.rounds):
            if number % 2:
                replayer.append(self._replayer_lap(number))
            stack.append(self._stack_lap(number))
            if not number % 2:
                replayer.append(self._replayer_lap(number))
        self._report(stack, replayer)
        return self._chain

    @property
    def _chain(self) -> Chain:
        return Chain(self._context, self._network, self._recordings)

    def _stack_lap(self, number: int) -> Lap:
        context, inputs = self._context, self._judge.fresh_inputs(1 + self._params.timed)
        with context.step(f"Run the full stack, round {number + 1}") as show:
            show("Starting ncnn and Mesa")
            with FullStack(self._board, self._network, context.scratch) as stack:
                show("Inferring")
                made = stack.run(inputs)
                self._judge.check("stack", inputs, made.outputs)
                if not self._recordings:
                    show("Recording")
                    self._record(stack)
            show("")
        inference_ms = median(made.inference_ns[1:]) / 1e6
        return Lap(made.startup_ns / 1e6, inference_ms, made.peak_bytes / _MIB)

    def _record(self, stack: FullStack) -> None:
        context, per_layer = self._context, self._params.granularity == "layer"
        self._stack_bytes = sum(stack.size_bytes().values())
        unsigned = stack.record(per_layer, context.scratch / "unsigned")
        self._recordings = [context.keep_recording(path, sign=True) for path in unsigned]
        checks = [self._place.check(each, self._options) for each in self._recordings]
        for check in checks:
            require_success(context, check, "linux")
        show_findings(context, checks)
        jobs = sum(check.number("findings", "jobs") for check in checks)
        context.metric("jobs", jobs, "count", self._board.origin)

    def _replayer_lap(self, number: int) -> Lap:
        inputs = self._judge.fresh_inputs(1 + self._params.timed)
        with self._context.step(f"Run the replayer, round {number + 1}"):
            made = self._chain.replay(self._place, inputs, self._options)
            self._judge.check("replayer", inputs, made.outputs)
        inference_ms = median(made.inference_us[1:].tolist()) / 1e3
        return Lap(made.startup_us / 1e3, inference_ms, made.peak_bytes / _MIB)

    def _report(self, stack: Sequence[Lap], replayer: Sequence[Lap]) -> None:
        context, origin = self._context, self._board.origin
        for who, laps in (("stack", stack), ("replayer", replayer)):
            for name, unit in _UNITS.items():
                value = median(getattr(lap, name) for lap in laps)
                context.metric(f"{who}_{name}", value, unit, origin)
        pairs = list(zip(replayer, stack, strict=True))
        reductions = [100 * (1 - ours.startup_ms / theirs.startup_ms) for ours, theirs in pairs]
        ratios = [ours.inference_ms / theirs.inference_ms for ours, theirs in pairs]
        context.log(f"inference_time_ratio by round: {', '.join(f'{r:.2f}' for r in ratios)}")
        context.metric("startup_reduction_pct", median(reductions), "%", origin)
        context.metric("inference_time_ratio", median(ratios), "ratio", origin)
        sizes = {
            "stack": self._stack_bytes,
            "replayer": int(self._board.execute(f"cat {_REPLAYERS_FILES} | wc -c").stdout),
            "recording": sum(each.stat().st_size for each in self._recordings),
        }
        for what, size in sizes.items():
            context.metric(f"{what}_bytes", size, "B", Origin.MEASURED)
