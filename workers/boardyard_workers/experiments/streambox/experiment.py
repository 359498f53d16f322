# SPDX-License-Identifier: Apache-2.0
from collections.abc import Mapping
from typing import ClassVar

from boardyard_schemas.problems import BadInputError
from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    CheckFailedError,
    Experiment,
    MetricInfo,
    Preparing,
    RunContext,
    Summary,
)
from boardyard_workers.experiments.streambox.inputs import events_of, workload_of
from boardyard_workers.experiments.streambox.judge import expected_of
from boardyard_workers.experiments.streambox.metrics import METRICS
from boardyard_workers.experiments.streambox.params import StreamBoxParams
from boardyard_workers.experiments.streambox.study import Study
from boardyard_workers.experiments.streambox.summary import summarize


class StreamBox(Experiment[StreamBoxParams]):
    """StreamBox-TZ: with its data plane in TrustZone, is a stream's analysis right, quick, and
    proof against its own control plane?"""

    params = StreamBoxParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {
        "main": BoardNeeds(kinds=("virt",), host=True, image="lab-secure")
    }
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS

    def prepare(self, context: Preparing, params: StreamBoxParams) -> None:
        try:
            with context.step("Read the events" if params.csv else "Make the events"):
                self._tables = events_of(context, params)
            with context.step("Ask DuckDB for the results"):
                self._expected = expected_of(workload_of(params, self._tables.streams))
        except BadInputError as error:
            raise CheckFailedError(str(error)) from error

    def run(self, context: RunContext, params: StreamBoxParams) -> None:
        Study(context, params, self._tables, self._expected).run()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
