# SPDX-License-Identifier: Apache-2.0
"""The `gpurip-record`, `gpurip-replay` and `gpurip` experiments."""

from collections.abc import Mapping
from typing import ClassVar, TypeVar

from boardyard_workers.experiments import (
    BoardNeeds,
    BootedBoard,
    CampaignResults,
    Experiment,
    MetricInfo,
    Preparing,
    RunContext,
    Summary,
)
from boardyard_workers.experiments.event_links import show_events
from boardyard_workers.experiments.governor import hold_the_clock
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.params import RecordParams, ReplayParams, StudyParams
from boardyard_workers.experiments.gpurip.places import Options, place_named
from boardyard_workers.experiments.gpurip.preparing import prepare_network
from boardyard_workers.experiments.gpurip.race import Race
from boardyard_workers.experiments.gpurip.summary import summarize
from boardyard_workers.experiments.gpurip.target import Target
from boardyard_workers.experiments.gpurip.views import require_success, show_findings

_Params = TypeVar("_Params", bound=RecordParams)
_WITH_THE_STACK = BoardNeeds(kinds=("virt",), image="gpu")
_WITHOUT = BoardNeeds(kinds=("virt",), image="lab-gpurip")


def _at_full_speed(context: RunContext, role: str) -> BootedBoard:
    board = context.boards[role]
    hold_the_clock(board, boost=True)
    return board


class _Recording(Experiment[_Params]):
    metrics: ClassVar[Mapping[str, MetricInfo]] = {
        "max_abs_error": MetricInfo(
            unit="abs", better="lower", description="Of any replayed output, from ncnn's on a CPU"
        ),
        "startup_reduction_pct": MetricInfo(
            unit="%", better="higher", description="Until the first job, against the full stack"
        ),
        "inference_time_ratio": MetricInfo(
            unit="ratio", better="lower", description="The replayer's over the full stack's"
        ),
    }

    def prepare(self, context: Preparing, params: _Params) -> None:
        self._network = prepare_network(context, params)

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)

    def _judge(self, context: RunContext, board: BootedBoard, params: _Params) -> Judge:
        return Judge(context, self._network, board.origin, params.tolerance, params.seed)


class GpuripRecord(_Recording[RecordParams]):
    """Records a network from ncnn, Mesa and Linux's v3d driver, signs the recording, and replays
    it beside them."""

    params = RecordParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"main": _WITH_THE_STACK}

    def run(self, context: RunContext, params: RecordParams) -> None:
        board = _at_full_speed(context, "main")
        with self._judge(context, board, params) as judge:
            Race(context, board, judge, params).run()


class GpuripStudy(_Recording[StudyParams]):
    """GPURip: with no GPU stack, is a recorded network right on new inputs, quick, and safe under
    faults?"""

    params = StudyParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"recorder": _WITH_THE_STACK, "target": _WITHOUT}

    def run(self, context: RunContext, params: StudyParams) -> None:
        recorder, target = _at_full_speed(context, "recorder"), _at_full_speed(context, "target")
        with self._judge(context, target, params) as judge:
            chain = Race(context, recorder, judge, params).run()
            Target(context, target, chain, judge, params).run()


class GpuripReplay(Experiment[ReplayParams]):
    """Replays a signed GPU recording on your inputs, with no GPU stack, and keeps the outputs."""

    params = ReplayParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"main": _WITHOUT}

    def run(self, context: RunContext, params: ReplayParams) -> None:
        board = _at_full_speed(context, "main")
        recording = context.keep_recording(context.fetch(params.recording))
        inputs = context.fetch(params.inputs).read_bytes()
        with context.step(f"Replay in {params.place}"):
            place = place_named(context, board, params.place)
            report = place.run(recording, inputs, Options.of(params))
            require_success(context, report, params.place)
        show_findings(context, [report])
        show_events(context, "alarms", "Divergences", report.divergences("Retried"))
        (outputs := context.scratch / "outputs.bin").write_bytes(report.outputs)
        context.keep(outputs)
        context.metric("startup_ms", report.number("startup", "us") / 1e3, "ms", board.origin)
        each_ms = (each / 1e3 for each in report.numbers("inference", "us"))
        context.samples("inference_ms", each_ms, "ms", board.origin)
