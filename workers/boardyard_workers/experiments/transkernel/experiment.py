# SPDX-License-Identifier: Apache-2.0
from collections.abc import Mapping
from typing import ClassVar

from boardyard_schemas.experiments import HETERO_KIND
from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    CheckFailedError,
    Experiment,
    MetricInfo,
    RunContext,
    Summary,
)
from boardyard_workers.experiments.transkernel.metrics import METRICS, OTHER
from boardyard_workers.experiments.transkernel.params import TranskernelParams
from boardyard_workers.experiments.transkernel.study import Study
from boardyard_workers.experiments.transkernel.summary import summarize


class Transkernel(Experiment[TranskernelParams]):
    """Transkernel: what does it cost and save to suspend and resume devices on a Cortex-M3?"""

    params = TranskernelParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {
        "main": BoardNeeds(kinds=(HETERO_KIND,), image="lab-hetero")
    }
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS

    def run(self, context: RunContext, params: TranskernelParams) -> None:
        studies = {role: Study(context, role, params) for role in self.roles}
        if len({study.ark_sha256 for study in studies.values()}) > 1:
            raise CheckFailedError("The images have different ARK binaries. Build both again.")
        each, origin = list(studies.values()), context.boards["main"].origin
        try:
            for role, study in studies.items():
                study.carry_out()
                prefix = "" if role == "main" else f"{role}_"
                for name, value, source in study.costs():
                    context.metric(prefix + name, value, METRICS[name].unit, source)
        finally:
            for name in each[0].counts():
                context.metric(name, sum(study.counts()[name] for study in each), "count", origin)
        context.metric("kernels", len({study.build for study in each}), "count", origin)
        most = max(study.instructions_while_stopped for study in each)
        context.metric("cpu_instructions_while_stopped", most, "count", origin)
        if complaints := [complaint for study in each for complaint in study.complaints()]:
            raise CheckFailedError("\n".join(complaints[:10]))

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)


class TwoKernels(Transkernel):
    """Transkernel with one ARK binary under two differently configured kernels, on a board each."""

    roles: ClassVar[Mapping[str, BoardNeeds]] = {
        **Transkernel.roles,
        OTHER: BoardNeeds(kinds=(HETERO_KIND,), image="lab-hetero-small"),
    }
