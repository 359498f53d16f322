# SPDX-License-Identifier: Apache-2.0
"""What a recording costs, and what faults do to it."""

import random
from dataclasses import dataclass
from typing import get_args

import numpy as np

from boardyard_workers.experiments import CheckFailedError, RunContext, TableView, keep_view
from boardyard_workers.experiments.codry.link import Direction, Fault
from boardyard_workers.experiments.codry.metrics import METRICS
from boardyard_workers.experiments.codry.pair import Pair, Recorded
from boardyard_workers.experiments.codry.params import CodryParams
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.networks.cpu import Floats
from boardyard_workers.experiments.gpurip.places import Options, UnderLinux
from boardyard_workers.experiments.gpurip.views import require_success, show_findings

_INJECTIONS_A_RECORDING = 5
_CAP_BYTES, _MOST_BYTES_AT_ONCE = 96 << 20, 32 << 20


@dataclass
class Study:
    context: RunContext
    params: CodryParams
    pair: Pair
    judge: Judge

    def __post_init__(self) -> None:
        self._client = self.context.boards["client"]
        self._random = random.Random(self.params.seed)

    def record(self) -> None:
        params, gpu = self.params, self._client.gpu()
        if params.variant == "speculation":
            self._make_history()
        gpu.forget_writes()
        with self.context.step(f"Record: {params.variant}, {params.link}"):
            made = self.pair.record(params.variant, params.link)
        self._report(
            recording_s=made.report.elapsed_us / 1e6,
            round_trips=made.report.round_trips,
            commits=made.report.commits,
            speculated_commits=made.report.speculated,
            register_accesses=made.report.accesses,
            jobs=made.report.jobs,
            sync_mb=made.report.sync_bytes / 1e6,
            link_mb=(made.traffic.down + made.traffic.up) / 1e6,
            false_alarms=made.report.mispredictions,
            gpu_writes_digest=gpu.counts().writes_digest % 2**32,
        )
        np.save(layout := self.context.scratch / "packed-layout.npy", made.assembled.order)
        self.context.keep(layout)
        inputs = self.judge.fresh_inputs(params.inputs)
        self.judge.check("secure", inputs, self._replay(made, self.judge.network.name, inputs))

    def try_faults(self) -> None:
        self._make_history()
        with self.context.step("Record with no fault"):
            clean = self.pair.record("speculation", self.params.link)
        self._report(false_alarms=clean.report.mispredictions)
        self._break_links(clean)
        self._mispredict(clean)

    def _make_history(self) -> None:
        self.pair.forget_history()
        with self.context.step("Record, for the history"):
            for number in range(self.params.earlier_recordings):
                made = self.pair.record("speculation", "direct" if number else self.params.link)
                if not number:
                    elapsed_s = made.report.elapsed_us / 1e6
                    self._report(cold_round_trips=made.report.round_trips, cold_s=elapsed_s)

    def _replay(self, made: Recorded, name: str, inputs: Floats) -> Floats:
        """Only now do real weights and inputs reach a board, and only the client."""
        context, network = self.context, self.judge.network
        unsigned = made.assembled.builder.save(context.scratch / f"{name}.rec")
        weights = made.assembled.packed(network.weights).tobytes()
        outputs = b""
        with context.step("Replay in the client's secure world"):
            signed = context.keep_recording(unsigned, sign=True)
            place = UnderLinux(context, self._client, "secure")
            # The replayer takes the weights anew with each input.
            at_once = max(1, _MOST_BYTES_AT_ONCE // len(weights))
            for some in np.array_split(inputs, range(at_once, len(inputs), at_once)):
                given = b"".join(each.astype("<f4").tobytes() + weights for each in some)
                report = place.run(signed, given, Options(_CAP_BYTES))
                require_success(context, report, place.name)
                outputs += report.outputs
        if self.params.study == "record":
            show_findings(context, [place.check(signed, Options(_CAP_BYTES))])
        return np.frombuffer(outputs, "<f4").reshape(len(inputs), *network.output_shape)

    def _mispredict(self, clean: Recorded) -> None:
        """Recovered means that each was found, and that the recording is right all the same."""
        injected, recovered, extra_us = 0, 0, 0
        try:
            while wanted := min(_INJECTIONS_A_RECORDING, self.params.mispredictions - injected):
                commits = sorted(self._random.sample(range(clean.report.speculated), wanted))
                injected += wanted
                with self.context.step(f"Mispredict the commits {commits}"):
                    made = self.pair.record("speculation", self.params.link, commits)
                # One that is due near the end may wait for a commit that never comes.
                injected -= wanted - made.report.injected
                if not 0 < made.report.injected == made.report.mispredictions:
                    raise CheckFailedError(
                        f"{made.report.mispredictions} mispredictions were found, "
                        f"of {made.report.injected} that were injected."
                    )
                inputs = self.judge.fresh_inputs(self.params.inputs)
                outputs = self._replay(made, f"rolled-back-{injected}", inputs)
                self.judge.check("secure", inputs, outputs)
                recovered += made.report.injected
                extra_us += made.report.elapsed_us - clean.report.elapsed_us
        finally:
            self._report(mispredictions_injected=injected, mispredictions_recovered=recovered)
        if recovered:
            self._report(rollback_s=extra_us / recovered / 1e6)

    def _break_links(self, clean: Recorded) -> None:
        rows: list[tuple[str, str, int, str, str, str]] = []
        with self.context.step("Cut the link, and alter messages") as show:
            for number in range(2 * self.params.link_faults):
                direction: Direction = get_args(Direction)[number // 2 % 2]
                at_byte = self._random.randrange(getattr(clean.traffic, direction))
                fault = Fault("alter" if number % 2 else "cut", direction, at_byte)
                show(f"{number + 1} of {2 * self.params.link_faults}")
                rows.append((*fault, *self._break_link(fault)))
        unclean = sum(row[-1] != "yes" for row in rows)
        self._report(link_faults=len(rows), link_faults_ended_cleanly=len(rows) - unclean)
        columns = ("Fault", "Way", "At byte", "The cloud", "The client", "Ended cleanly")
        table = TableView(title="Faults of the link", columns=columns, rows=tuple(rows))
        keep_view(self.context, "link-faults", table)
        if unclean:
            raise CheckFailedError(f"{unclean} faults of the link did not end a recording cleanly.")

    def _break_link(self, fault: Fault) -> tuple[str, str, str]:
        """The GPU's model counts the resets: one as it is taken, and one as it is given up."""
        gpu = self._client.gpu()
        before = gpu.counts()
        attempt = self.pair.try_to_record("speculation", self.params.link, fault=fault)
        after = gpu.counts()
        was_used = after.register_accesses > before.register_accesses
        is_back = not after.is_claimed and after.resets - before.resets == 2 * was_used
        is_clean = is_back and attempt.has_ended_cleanly
        return attempt.cloud.said, attempt.client.said, "yes" if is_clean else "no"

    def _report(self, **values: float) -> None:
        for name, value in values.items():
            self.context.metric(name, value, METRICS[name].unit, self._client.origin)
