# SPDX-License-Identifier: Apache-2.0
"""An experiment whose numbers follow a formula, so that a test knows every statistic of them."""

from collections.abc import Mapping
from typing import ClassVar

from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    CheckFailedError,
    Experiment,
    Model,
    Origin,
    PlotPoint,
    PlotSeries,
    PlotView,
    RunContext,
    Summary,
    TableView,
)


class YardstickParams(Model):
    method: str = ""
    """Its length is what counts."""
    platform: str = ""
    task: str = ""
    deadline_ms: int = 100
    origin: Origin = Origin.MODELLED
    passes: int = 100
    """Later repeats than this fail."""


class Yardstick(Experiment[YardstickParams]):
    """Reports what a formula gives, with no board."""

    params = YardstickParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {}

    def run(self, context: RunContext, params: YardstickParams) -> None:
        if context.repeat > params.passes:
            raise CheckFailedError("This repeat was to fail.")
        size = len(params.method) + len(params.platform) + len(params.task)
        accuracy = 40 + size + params.deadline_ms / 50 + context.repeat
        context.metric("accuracy", accuracy, "%", params.origin)
        memory = 100 * (1 + size % 3) + params.deadline_ms + 2 * context.repeat
        context.metric("memory", memory, "MB", params.origin)
        latencies = (size + step**2 / params.deadline_ms for step in range(50))
        context.samples("latency", latencies, "ms", params.origin)

    def summarize(self, results: CampaignResults) -> Summary:
        count = len(results.runs)
        table = TableView(title="Its own table", columns=("Runs",), rows=((count,),))
        plot = PlotView(
            title="Its own plot",
            x_label="campaign",
            y_label="runs",
            unit="runs",
            origin=Origin.MEASURED,
            series=(PlotSeries(name="runs", points=(PlotPoint(x="all", y=count),)),),
        )
        return super().summarize(results).model_copy(update={"views": (table, plot)})
