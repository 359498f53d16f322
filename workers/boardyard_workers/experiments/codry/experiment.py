# SPDX-License-Identifier: Apache-2.0
from collections.abc import Mapping
from functools import partial
from typing import ClassVar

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
from boardyard_workers.experiments.codry import placeholders
from boardyard_workers.experiments.codry.metrics import METRICS
from boardyard_workers.experiments.codry.pair import Pair
from boardyard_workers.experiments.codry.params import CodryParams
from boardyard_workers.experiments.codry.studies import Study
from boardyard_workers.experiments.codry.summary import summarize
from boardyard_workers.experiments.governor import hold_the_clock
from boardyard_workers.experiments.gpurip.judge import Judge
from boardyard_workers.experiments.gpurip.preparing import prepare_network
from boardyard_workers.experiments.gpurip.target import FIND_A_STACK

_FIND_A_GPU = "find /sys/firmware/devicetree -name 'gpu@*'"


class Codry(Experiment[CodryParams]):
    """CoDry: how quickly can a driver in the cloud record a GPU in a client's secure world?"""

    params = CodryParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {
        "cloud": BoardNeeds(kinds=("virt",), image="codry-cloud"),
        "client": BoardNeeds(kinds=("virt",), image="codry-client"),
    }
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS

    def prepare(self, context: Preparing, params: CodryParams) -> None:
        self._network = prepare_network(context, params, placeholders.for_weights)

    def run(self, context: RunContext, params: CodryParams) -> None:
        cloud, client = context.boards["cloud"], context.boards["client"]
        for role, search in (("cloud", _FIND_A_GPU), ("client", FIND_A_STACK)):
            if found := context.boards[role].execute(search).stdout.split():
                raise CheckFailedError(
                    f"The {role} has {found[0]}. Give it the image codry-{role}."
                )
        hold_the_clock(client, boost=True)
        sign = partial(context.keep_recording, sign=True)
        pair = Pair(cloud, client, self._network, context.scratch, client.origin, sign)
        with context.step("Compile the shaders"):
            pair.warm_up()
        with Judge(context, self._network, client.origin, params.tolerance, params.seed) as judge:
            study = Study(context, params, pair, judge)
            (study.record if params.study == "record" else study.try_faults)()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
