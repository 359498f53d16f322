# SPDX-License-Identifier: Apache-2.0
"""The `sti` and `sti-prepare` experiments."""

import platform
import subprocess
from collections.abc import Mapping
from typing import ClassVar

from boardyard_schemas.campaigns.matrix import cell_label
from boardyard_schemas.results import RunChoice, RunsView
from boardyard_workers.experiments import (
    BoardNeeds,
    CampaignResults,
    CheckFailedError,
    Experiment,
    MetricInfo,
    Origin,
    Preparing,
    RunContext,
    Summary,
    keep_view,
)
from boardyard_workers.experiments.defaults.cell_means import cell_means, counted_runs
from boardyard_workers.experiments.sti import views
from boardyard_workers.experiments.sti.inputs import Inputs, prepare_inputs
from boardyard_workers.experiments.sti.metrics import METRICS, MIB
from boardyard_workers.experiments.sti.params import PrepareParams, StiParams
from boardyard_workers.experiments.sti.program import build_program
from boardyard_workers.experiments.sti.reports import Info
from boardyard_workers.experiments.sti.summary import summarize
from boardyard_workers.experiments.sti.trial import run_trial


class Sti(Experiment[StiParams]):
    """Speedy Transformer Inference: how accurate can a model be, by a deadline, from flash?"""

    params = StiParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {"main": BoardNeeds(host=True)}
    metrics: ClassVar[Mapping[str, MetricInfo]] = METRICS
    _inputs: Inputs

    def prepare(self, context: Preparing, params: StiParams) -> None:
        if params.method != "sti" and params.settled().bits not in params.recipe.fidelities:
            raise CheckFailedError(
                f"The recipe makes no shards of {params.bits} bits. "
                f"Add that to recipe.bits, or use one of {params.recipe.fidelities}."
            )
        self._inputs = prepare_inputs(context, params)

    def run(self, context: RunContext, params: StiParams) -> None:
        run_trial(context, params.settled(), self._inputs)

    def summarize(self, results: CampaignResults) -> Summary:
        return summarize(results)


class StiPrepare(Experiment[PrepareParams]):
    """Cuts a BERT or DistilBERT classifier into STI's shards, and caches them on the lab host."""

    params = PrepareParams
    roles: ClassVar[Mapping[str, BoardNeeds]] = {}
    metrics: ClassVar[Mapping[str, MetricInfo]] = {
        "file_mib": MetricInfo(unit="MiB", better="lower", description="Of the shard file"),
    }
    _inputs: Inputs

    def prepare(self, context: Preparing, params: PrepareParams) -> None:
        self._inputs = prepare_inputs(context, params)

    def run(self, context: RunContext, params: PrepareParams) -> None:
        shard_file = self._inputs.shard_file
        with context.step("Read it back") as show:
            command = (build_program(platform.machine(), show), "info", shard_file)
            printed = subprocess.run(command, capture_output=True, text=True, check=False)
            if printed.returncode:
                raise CheckFailedError(printed.stderr.strip())
            info = Info.model_validate_json(printed.stdout)
        context.log(f"The shard file is {shard_file}")
        context.metric("file_mib", shard_file.stat().st_size / MIB, "MiB", Origin.MEASURED)
        keep_view(context, "importance", views.importance(info))
        keep_view(context, "submodels", views.submodels(info))

    def summarize(self, results: CampaignResults) -> Summary:
        runs = counted_runs(results)
        swept = any(run.cell for run in runs)
        chooser = RunsView(
            title="Prepared models",
            factors=("Cell",) * swept,
            choices=tuple(
                RunChoice(run_id=r.id, values=(cell_label(r.cell),) * swept) for r in runs
            ),
        )
        return Summary(figures=cell_means(results), exhibits={}, views=(chooser,))
