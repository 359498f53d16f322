# SPDX-License-Identifier: Apache-2.0
from collections.abc import Mapping
from typing import ClassVar

from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    Experiment,
    MetricInfo,
    RunContext,
    Summary,
)
from boardyard_workers.experiments.governor import hold_the_clock
from boardyard_workers.experiments.trustshadow.metrics import METRICS
from boardyard_workers.experiments.trustshadow.params import TrustShadowParams
from boardyard_workers.experiments.trustshadow.shield import ROLES
from boardyard_workers.experiments.trustshadow.studies import Study
from boardyard_workers.experiments.trustshadow.summary import summarize


class TrustShadow(Experiment[TrustShadowParams]):
    """TrustShadow: do unmodified programs run safely in the secure world, and at what cost?"""

    params = TrustShadowParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = ROLES
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS

    def run(self, context: RunContext, params: TrustShadowParams) -> None:
        board = context.boards["main"]
        hold_the_clock(board, boost=True)
        study = Study(context, params)
        lines = board.execute("cat /usr/share/trustshadow/runtime-lines").stdout
        study.report("runtime_lines", int(lines))
        getattr(study, params.study)()

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
