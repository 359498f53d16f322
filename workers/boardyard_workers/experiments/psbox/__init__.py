# SPDX-License-Identifier: Apache-2.0
"""The `psbox` experiment. docs/systems/psbox.md describes its three studies."""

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
from boardyard_workers.experiments.psbox import adaptation, confinement, insulation
from boardyard_workers.experiments.psbox.params import PsboxParams
from boardyard_workers.experiments.psbox.summary import summarize

_STUDIES = {
    "insulation": insulation.run,
    "confinement": confinement.run,
    "adaptation": adaptation.run,
}


class Psbox(Experiment[PsboxParams]):
    """Power Sandbox: does an app see its own power, whatever else runs, and who pays for that?"""

    params = PsboxParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"main": BoardNeeds(meter=True, image="lab")}
    metrics: ClassVar[Mapping[str, MetricInfo]] = {
        name: MetricInfo(unit=unit, description=description)
        for name, unit, description in [
            ("app_energy_j", "J", "What the app is told that its fixed work took"),
            ("meter_error_pct", "%", "How far that is from the lab's meter over its balloons"),
            ("intrusion_pct", "%", "Others' use of the hardware in those balloons"),
            ("rival_jobs", "count", "Others' GPU jobs between the app's first and its last"),
            ("rival_loss_pct", "%", "Throughput that the others lose when one enters its box"),
            ("boxed_loss_pct", "%", "Throughput that the one in the box loses"),
            ("total_loss_pct", "%", "Throughput that all lose together"),
            ("fidelity", "level", "What the app chose for its budget, from 0"),
            ("seen_mw", "mW", "Power above idle that it saw there, beside its rival"),
            ("true_mw", "mW", "The same by the lab's meter, alone and outside its box"),
        ]
    }

    def run(self, context: RunContext, params: PsboxParams) -> None:
        switch = "/sys/module/psbox/parameters/balloons"
        context.boards["main"].execute(f"echo {params.balloons:d} > {switch}")
        _STUDIES[params.study](context, params)

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)
