# SPDX-License-Identifier: Apache-2.0
"""The figures of a psbox campaign."""

import statistics
from collections import defaultdict
from collections.abc import Sequence

from boardyard_schemas.runs import RunState
from boardyard_workers.experiments import CampaignResults, Origin, Quantity, Summary
from boardyard_workers.experiments.figures import origin_of
from boardyard_workers.experiments.psbox.exhibits import Exhibits
from boardyard_workers.experiments.psbox.params import App, PsboxParams, Runs, having
from boardyard_workers.experiments.psbox.programs import APPS, CPU


def summarize(results: CampaignResults) -> Summary:
    passed = (run for run in results.runs if run.state is RunState.PASSED)
    runs = [(PsboxParams.model_validate(run.params), run) for run in passed]
    figures = (
        _spreads(having(runs, study="insulation"))
        | _losses(having(runs, study="confinement"))
        | _budgets(having(runs, study="adaptation"))
    )
    return Summary(figures=figures, exhibits=dict(Exhibits(runs)))


def spread_pct(medians: Sequence[float]) -> float:
    return 100 * (max(medians) - min(medians)) / statistics.mean(medians)


def _origin(runs: Runs, metric: str) -> Origin:
    return origin_of((run for _, run in runs), metric)


def _spreads(runs: Runs) -> dict[str, Quantity]:
    """For each app that ran alone and beside a rival; and for each method, its largest."""
    energies: dict[tuple[str, App, bool], dict[str, list[float]]] = {}
    for params, run in runs:
        by_rival = energies.setdefault((params.accounting, params.app, params.balloons), {})
        by_rival.setdefault(params.rival, []).append(run.metrics["app_energy_j"].value)

    spreads: dict[str, float] = {}
    for (accounting, app, balloons), by_rival in sorted(energies.items()):
        if "none" not in by_rival or len(by_rival) < 2:
            continue
        spread = spread_pct([statistics.median(values) for values in by_rival.values()])
        method = "psbox" if accounting == "psbox" else "baseline"
        hardware = APPS[app].hardware
        name = f"{method}{'' if hardware is CPU else f'_{hardware.name}'}_energy_spread_pct"
        spreads[name] = max(spread, spreads.get(name, 0))
        labels = f"app={app},accounting={accounting}{'' if balloons else ',balloons=false'}"
        spreads[f"app_energy_spread_pct[{labels}]"] = spread
    return {
        name: Quantity(value=value, unit="%", origin=_origin(runs, "app_energy_j"))
        for name, value in spreads.items()
    }


def _losses(runs: Runs) -> dict[str, Quantity]:
    """The median for each number of instances, and the largest of those."""
    figures = {}
    for whose in ("rival", "boxed", "total") if runs else ():
        metric, name = f"{whose}_loss_pct", f"{whose}_throughput_loss_pct"
        by_count = defaultdict(list)
        for params, run in runs:
            by_count[f"{name}[instances={params.instances}]"].append(run.metrics[metric].value)
        medians = {label: statistics.median(by_count[label]) for label in sorted(by_count)}
        for label, value in {name: max(medians.values()), **medians}.items():
            figures[label] = Quantity(value=value, unit="%", origin=_origin(runs, metric))
    return figures


def _budgets(runs: Runs) -> dict[str, Quantity]:
    if not runs:
        return {}
    by_budget = defaultdict(list)
    for params, run in runs:
        by_budget[params.budget_mw].append(run.metrics["true_mw"].value)
    true_mw = {budget: statistics.median(values) for budget, values in by_budget.items()}
    origin = _origin(runs, "true_mw")
    most_used = max(100 * power / budget for budget, power in true_mw.items())
    power_range = max(true_mw.values()) / min(true_mw.values())
    return {
        "budget_used_pct": Quantity(value=most_used, unit="%", origin=origin),
        "adapted_power_range": Quantity(value=power_range, unit="ratio", origin=origin),
    }
