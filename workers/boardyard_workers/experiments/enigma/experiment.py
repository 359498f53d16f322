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
from boardyard_workers.experiments.enigma import costs, faults
from boardyard_workers.experiments.enigma.bench import Bench
from boardyard_workers.experiments.enigma.metrics import METRICS
from boardyard_workers.experiments.enigma.observer import observe
from boardyard_workers.experiments.enigma.params import EnigmaParams
from boardyard_workers.experiments.enigma.shadow import UnplayableError
from boardyard_workers.experiments.enigma.summary import summarize
from boardyard_workers.experiments.enigma.trace_files import read_trace
from boardyard_workers.experiments.enigma.workloads import trace_of

_STUDIES = {
    "cost": costs.enigma_cost,
    "baseline": costs.defence_cost,
    "observer": observe,
    "faults": faults.try_faults,
}


class Enigma(Experiment[EnigmaParams]):
    """Enigma: can a trustlet hide its file activity among sybil file systems, and at what cost?"""

    params = EnigmaParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {
        "main": BoardNeeds(kinds=("rpi3",), image="lab-enigma")
    }
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS

    def prepare(self, context: Preparing, params: EnigmaParams) -> None:
        with context.step("Read the trace" if params.trace else "Trace the workload") as show:
            try:
                if params.trace:
                    self._trace = read_trace(context.fetch(params.trace))
                else:
                    self._trace = trace_of(params.workload, show)
            except BadInputError as error:
                raise CheckFailedError(str(error)) from error

    def run(self, context: RunContext, params: EnigmaParams) -> None:
        bench = Bench(context, params, self._trace)
        try:
            _STUDIES[params.study](bench)
        except UnplayableError as error:
            raise CheckFailedError(f"The trace cannot be played so: {error}.") from error
        bench.conclude()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
