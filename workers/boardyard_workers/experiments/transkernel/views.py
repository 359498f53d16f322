# SPDX-License-Identifier: Apache-2.0
"""Our own of the paper's Figures 3.5 to 3.7."""

from collections.abc import Callable, Mapping, Sequence
from statistics import median

from boardyard_schemas.results import GridCell, GridView
from boardyard_workers.experiments import (
    Origin,
    PlotPoint,
    PlotSeries,
    PlotView,
    Quantity,
    TableView,
)
from boardyard_workers.experiments.transkernel import energy
from boardyard_workers.experiments.transkernel.costs import Pairs
from boardyard_workers.experiments.transkernel.readings import DEVICES, PHASES, Cycle, Work
from boardyard_workers.experiments.transkernel.trials import Trial

MODE_NAMES = {"native": "Native", "ark": "ARK", "baseline": "Baseline"}
_OVERHEADS = (1, 1.25, 1.5, 2, 2.7, 3.5, 4.5, 5.2, 7, 10, 14)
_USAGES_PCT = (100, 80, 60, 40, 20, 10, 5, 1)


def typical(cycles: Sequence[Cycle], key: tuple[str, str], of: Callable[[Work], float]) -> float:
    return median(of(cycle.work.get(key, Work())) for cycle in cycles)


def device_table(cycles: Mapping[str, Sequence[Cycle]], kernel: str, origin: Origin) -> TableView:
    columns: dict[str, tuple[Callable[[Work], float], str, Origin]] = {
        "Instructions": (lambda work: work.instructions, "count", origin),
        "Busy": (lambda work: 1e3 * energy.busy_s(work), "ms", Origin.MODELLED),
        "Idle": (lambda work: work.idle_ns / 1e6, "ms", origin),
    }

    def row(phase: str, device: str, mode: str) -> tuple[str | Quantity, ...]:
        figures = (
            Quantity(value=typical(cycles[mode], (phase, device), of), unit=unit, origin=source)
            for of, unit, source in columns.values()
        )
        return (phase, device, MODE_NAMES[mode], *figures)

    return TableView(
        title=f"Work by phase and device, on {kernel}",
        note="Medians. Busy time is at the OMAP4460's clocks, and one cycle an instruction. "
        "The virtio devices are the lab's own, and enter no total.",
        columns=("Phase", "Device", "Mode", *columns),
        rows=tuple(row(p, d, mode) for p in PHASES for d in DEVICES for mode in cycles),
    )


def overhead_plot(pairs: Mapping[str, Pairs], phase: str, kernel: str, origin: Origin) -> PlotView:
    def point(each: Pairs, device: str) -> PlotPoint:
        ours, theirs = (
            typical(cycles, (phase, device), lambda work: work.instructions)
            for cycles in (each.offloaded, each.native)
        )
        return PlotPoint(x=device, y=ours / theirs)

    present = [name for name in DEVICES if (phase, name) in pairs["ark"].native[0].work]
    return PlotView(
        title=f"Overhead in {phase}, on {kernel}, as in the paper's Figure 3.6",
        x_label="Device",
        y_label="Instructions against native",
        unit="x",
        origin=origin,
        series=tuple(
            PlotSeries(name=MODE_NAMES[mode], points=tuple(point(each, name) for name in present))
            for mode, each in pairs.items()
        ),
    )


def fault_table(trials: Sequence[Trial], kernel: str) -> TableView:
    def row(trial: Trial) -> tuple[str, ...]:
        said = "; ".join(
            f"{each.outcome} at {each.where}, in context {each.context} of {each.contexts}"
            for each in trial.fallbacks
        )
        ending = "recovered" if trial.is_recovered else "; ".join(trial.complaints) or "unnoticed"
        return (trial.kind, trial.fault, said, ending)

    return TableView(
        title=f"Faults on {kernel}",
        columns=("Kind", "Injected", "ARK fell back for", "Then"),
        rows=tuple(map(row, trials)),
    )


def what_if(overhead: float, usage_pct: float) -> GridView:
    """The cell nearest to what was found is marked."""
    ours = (
        min(_USAGES_PCT, key=lambda each: abs(each - usage_pct)),
        min(_OVERHEADS, key=lambda each: abs(each - overhead)),
    )

    def cell(usage: int, times: float) -> GridCell:
        share = energy.relative_energy(times, usage / 100)
        return GridCell(value=round(100 * share), marked=(usage, times) == ours)

    return GridView(
        title="What if: ARK's energy against the CPU's, as in the paper's Figure 3.7",
        note="Below 100, offloading saves energy.",
        quantity="Energy (% of native)",
        origin=Origin.MODELLED,
        row_label="Share of native time that is busy",
        column_label="Overhead of translation",
        rows=tuple(f"{usage}%" for usage in _USAGES_PCT),
        columns=tuple(f"{times:g}" for times in _OVERHEADS),
        cells=tuple(tuple(cell(usage, times) for times in _OVERHEADS) for usage in _USAGES_PCT),
        log=True,
        mark_label="nearest to this campaign",
    )
