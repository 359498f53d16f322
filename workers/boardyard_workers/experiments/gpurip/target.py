# SPDX-License-Identifier: Apache-2.0
"""Replay on a board that has no GPU stack."""

import random
from collections.abc import Sequence
from itertools import cycle, islice
from statistics import median

from boardyard_workers.experiments import BootedBoard, CheckFailedError, Origin, RunContext
from boardyard_workers.experiments.event_links import show_events
from boardyard_workers.experiments.gpurip.chain import Chain
from boardyard_workers.experiments.gpurip.faults import Injector
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.params import StudyParams
from boardyard_workers.experiments.gpurip.places import (
    BARE_METAL_PROGRAM,
    Options,
    Place,
    place_named,
)

FIND_A_STACK = "find / -xdev -iname '*vulkan*' -o -iname '*ncnn*' -o -name 'v3d*.ko'"


class Target:
    def __init__(
        self,
        context: RunContext,
        board: BootedBoard,
        chain: Chain,
        judge: Judge,
        params: StudyParams,
    ) -> None:
        self._context, self._board, self._chain = context, board, chain
        self._judge, self._params = judge, params

    def run(self) -> None:
        context, board, params = self._context, self._board, self._params
        if found := board.execute(FIND_A_STACK).stdout.split():
            raise CheckFailedError(f"The target has {found[0]}. Give it the image lab-gpurip.")
        size = int(board.execute(f"stat -c %s {BARE_METAL_PROGRAM}").stdout)
        context.metric("baremetal_replayer_bytes", size, "B", Origin.MEASURED)
        # Bare metal comes last, as it restarts the board.
        names = sorted(set(params.places), key=("linux", "secure", "baremetal").index)
        places = [place_named(context, board, name) for name in names]
        under_linux = [place for place in places if place.name != "baremetal"]
        if params.faults:
            self._inject(under_linux)
        alarms = sum(map(self._replay, places))
        context.metric("replayed_inputs", params.inputs, "count", board.origin)
        context.metric("false_alarms", alarms, "count", board.origin)

    def _replay(self, place: Place) -> int:
        """This is also the clean control for the faults. Returns how often it diverged."""
        context, origin = self._context, self._board.origin
        inputs = self._judge.fresh_inputs(self._params.inputs)
        with context.step(f"Replay in {place.name}"), self._board.phase(place.name):
            made = self._chain.replay(place, inputs, Options.of(self._params))
        self._judge.check(place.name, inputs, made.outputs)
        inference_ms = median(made.inference_us.tolist()) / 1e3
        context.metric(f"{place.name}_startup_ms", made.startup_us / 1e3, "ms", origin)
        context.metric(f"{place.name}_inference_ms", inference_ms, "ms", origin)
        context.metric(f"{place.name}_memory_mib", made.peak_bytes / 2**20, "MiB", origin)
        links = [link for each in made.reports for link in each.divergences("With no fault")]
        show_events(context, f"{place.name}-alarms", f"Divergences in {place.name}", links)
        return len(links)

    def _inject(self, places: Sequence[Place]) -> None:
        context, params, (recording,) = self._context, self._params, self._chain.recordings
        rng = random.Random(f"faults {params.seed}")
        injector = Injector(self._board.gpu(), self._judge, recording, Options.of(params), rng)
        with context.step("Offer bad recordings"):
            for place in places:
                injector.check_refusals(place, context.scratch)
        try:
            with context.step("Inject faults") as show:
                injector.count_jobs(places[0])
                for number, place in enumerate(islice(cycle(places), params.faults), 1):
                    show(f"{number} of {params.faults} of each kind")
                    injector.inject_each_kind(place)
        finally:
            show_events(context, "faults", "Where each injected fault was found", injector.links)
            for name, count in injector.counts.items():
                context.metric(name, count, "count", self._board.origin)
