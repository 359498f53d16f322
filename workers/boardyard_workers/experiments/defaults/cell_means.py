# SPDX-License-Identifier: Apache-2.0
"""Each metric's mean in each cell. A boot counts once, however many runs shared it."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass

from boardyard_schemas.base import Origin
from boardyard_schemas.campaigns.matrix import cell_label, cells, figure_name
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.results import Quantity
from boardyard_schemas.runs import Run, RunState


@dataclass(frozen=True)
class _Group:
    """Values that may be averaged: one metric of one cell, in one unit, of one origin."""

    cell: str
    metric: str
    unit: str
    origin: Origin


_ByBoot = dict[tuple[str, int], list[float]]


def counted_runs(results: CampaignResults) -> list[Run]:
    return [run for run in results.runs if run.state is RunState.PASSED]


def cell_means(results: CampaignResults) -> dict[str, Quantity]:
    groups = _grouped(results)
    kinds = Counter((group.cell, group.metric) for group in groups)
    figures = {}
    for group, boots in groups.items():
        mixed = kinds[group.cell, group.metric] > 1
        label = ",".join(filter(None, [group.cell, *([group.origin, group.unit] if mixed else [])]))
        mean = statistics.mean(map(statistics.mean, boots.values()))
        figure = Quantity(value=mean, unit=group.unit, origin=group.origin)
        figures[figure_name(group.metric, label)] = figure
    return figures


def _grouped(results: CampaignResults) -> dict[_Group, _ByBoot]:
    """In the matrix's order, however the runs were shuffled."""
    groups: dict[_Group, _ByBoot] = defaultdict(lambda: defaultdict(list))
    for run in counted_runs(results):
        boot = ("boot", run.boot.id) if run.boot else ("alone", run.id)
        for name, metric in run.metrics.items():
            group = _Group(cell_label(run.cell), name, metric.unit, metric.origin)
            groups[group][boot].append(metric.value)
    order = {cell_label(cell): position for position, cell in enumerate(cells(results.spec))}
    return dict(sorted(groups.items(), key=lambda item: order[item[0].cell]))
