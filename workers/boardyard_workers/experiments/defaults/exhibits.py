# SPDX-License-Identifier: Apache-2.0
"""The handful of figures, and the table, that a finished campaign opens on."""

import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from pydantic import JsonValue

from boardyard_schemas.analysis.exhibits import MAX_CELLS, Exhibit
from boardyard_schemas.analysis.requests import MAX_SAMPLES_DRAWN
from boardyard_schemas.campaigns.status import CampaignResults
from boardyard_schemas.runs import Run
from boardyard_workers.experiments import metric_names
from boardyard_workers.experiments.defaults.cell_means import counted_runs
from boardyard_workers.experiments.defaults.figures import (
    MAX_FACTORS,
    MAX_SERIES,
    figure_layout,
    spans_decades,
)
from boardyard_workers.experiments.defaults.grid import METRIC, Factors, Grid
from boardyard_workers.experiments.defaults.metrics import Aspect, Metrics

_OWN_FIGURES, _DISTRIBUTIONS, _PHASE_FIGURES = 3, 2, 2
_MAX_TRACES = 4
_LEAD_IN = 0.05
_QUICK_SAMPLES = 1_000_000
_MAX_BARS_OF_A_UNIT = 12
_TABLE_ROWS, _TABLE_COLUMNS, _NARROW_COLUMNS = 30, 4, 2
_NAME_LENGTH = 48

_Named = Iterator[tuple[str, Exhibit]]


def default_exhibits(results: CampaignResults, declared: Collection[str]) -> dict[str, Exhibit]:
    """The first is the campaign's answer. `declared` are the experiment's own metrics."""
    runs = counted_runs(results)
    metrics = Metrics(runs, results.spec, declared)
    if not metrics.values:
        return {}
    whole = Grid.of(results.runs)
    grid = whole.without_twins()
    found = [
        *itertools.islice(_own_figures(grid, metrics), _OWN_FIGURES),
        *itertools.islice(_distributions(grid, metrics, runs), _DISTRIBUTIONS),
        *itertools.islice(_phase_figures(grid, metrics, results.spec.idle_phase), _PHASE_FIGURES),
        *_trace_overlay(grid, metrics, runs, results.spec.timeout_s),
        ("metrics", _table(whole, metrics)),
    ]
    exhibits: dict[str, Exhibit] = {}
    for wish, exhibit in found:
        exhibits[_free_name(wish, exhibits)] = exhibit
    return exhibits


def _own_figures(grid: Grid, metrics: Metrics) -> _Named:
    """With one cell, there are only the metrics of one unit to compare."""
    groups: dict[str | None, list[str]] = {}
    for name in metrics.own:
        groups.setdefault(name if grid.factors else metrics.unit(name), []).append(name)
    for group in groups.values():
        if figure := _figure(grid, metrics, group[:_MAX_BARS_OF_A_UNIT]):
            yield group[0], figure


def _phase_figures(grid: Grid, metrics: Metrics, idle_phase: str | None) -> _Named:
    for aspect in metrics.aspects:
        busy = [name for name, phase in aspect.phases.items() if phase != idle_phase]
        every = list(aspect.phases)[:_MAX_BARS_OF_A_UNIT]
        largest = [max(busy or every, key=lambda name: max(metrics.values[name]))]
        for shown in (every, largest):
            if figure := _figure(grid, metrics, shown):
                yield aspect.name, _by_phase(figure, aspect)
                break


def _by_phase(figure: Exhibit, aspect: Aspect) -> Exhibit:
    if len(figure.metrics) == 1:
        title = f"{aspect.title} of the phase {aspect.phases[figure.metrics[0]]}"
        return figure.model_copy(update={"title": title})
    labels = {METRIC: "phase", "value": aspect.title.lower()}
    labels |= {name: aspect.phases[name] for name in figure.metrics}
    return figure.model_copy(update={"title": f"{aspect.title} of each phase", "labels": labels})


def _figure(grid: Grid, metrics: Metrics, shown: Sequence[str]) -> Exhibit | None:
    units = {metrics.unit(name) for name in shown}
    if None in units or len(units) > 1:
        return None
    if (layout := figure_layout(grid.crossed_with(shown), metrics.kinds(shown))) is None:
        return None
    values = [value for name in shown for value in metrics.values[name]]
    return Exhibit(metrics=tuple(shown), log_y=spans_decades(values), **layout)


def _distributions(grid: Grid, metrics: Metrics, runs: Sequence[Run]) -> _Named:
    for name in metrics.own:
        if name not in metrics.sampled or metrics.unit(name) is None:
            continue
        where = _repeats_to_draw(name + metric_names.SAMPLE_COUNT, runs)
        if where is not None and _has_few_curves(grid, metrics.kinds([name]), MAX_SERIES):
            ranks = (metrics.values[name + ending] for ending in metric_names.PERCENTILE_ENDINGS)
            log_x = spans_decades([*itertools.chain(*ranks)])
            cdf = Exhibit(kind="cdf", metrics=(name,), where=where, rows=grid.factors, log_x=log_x)
            yield f"{name[: _NAME_LENGTH - 4]}-cdf", cdf


def _repeats_to_draw(count: str, runs: Sequence[Run]) -> dict[str, tuple[JsonValue, ...]] | None:
    """A filter that keeps the figure quick to open and to export; None if none can."""
    sizes = Counter[int]()
    for run in runs:
        if count in run.metrics:
            sizes[run.repeat] += int(run.metrics[count].value)
    repeats = sorted(sizes)
    if sizes[repeats[0]] > MAX_SAMPLES_DRAWN:
        return None
    totals = itertools.accumulate(sizes[repeat] for repeat in repeats)
    kept = max(1, sum(total <= _QUICK_SAMPLES for total in totals))
    return {"repeat": tuple(repeats[: min(kept, MAX_CELLS)])} if kept < len(repeats) else {}


def _trace_overlay(grid: Grid, metrics: Metrics, runs: Sequence[Run], timeout_s: float) -> _Named:
    """From just before the first phase, so without the boot. Only a meter gives a phase a power."""
    power = next((aspect for aspect in metrics.aspects if aspect.name == "power"), None)
    if power is None or any(len(run.placements) != 1 for run in runs):
        return
    metric, first = next(iter(power.phases.items()))
    if _has_few_curves(grid, metrics.kinds([metric]), _MAX_TRACES):
        took_s = sum(max(metrics.values[p + metric_names.DURATION]) for p in power.phases.values())
        # Only of one phase that is not repeated is it known where the last one ends.
        once = len(metrics.phases) == 1 and first + metric_names.ENERGY_EACH not in metrics.values
        end_s = took_s * (1 + 2 * _LEAD_IN) if once and took_s > 0 else timeout_s
        span_s = -abs(float(f"{took_s * _LEAD_IN:.1g}")), float(f"{end_s:.2g}")
        yield "trace", Exhibit(kind="trace", rows=grid.factors, marker=first, span_s=span_s)


def _has_few_curves(grid: Grid, kinds: int, most: int) -> bool:
    return len(grid.factors) <= MAX_FACTORS and grid.count(grid.factors) * kinds <= most


def _table(grid: Grid, metrics: Metrics) -> Exhibit:
    """Few cells stand side by side over many metrics, and many under a few."""
    cells, ranked = grid.count(grid.factors), metrics.ranked
    if cells <= _TABLE_COLUMNS and len(ranked) > cells and len(grid.factors) <= MAX_FACTORS:
        listed, wide = tuple(ranked[:_TABLE_ROWS]), cells > _NARROW_COLUMNS
        return Exhibit(metrics=listed, rows=(METRIC,), columns=grid.factors, wide=wide)
    shown = ranked[:_TABLE_COLUMNS]
    across = _table_columns(grid) if len(shown) == 1 else ()
    down = grid.others(*across)
    rows, columns = down[:MAX_FACTORS], (*across, *down[MAX_FACTORS:])[:MAX_FACTORS]
    while grid.count(rows) * grid.count(columns) * len(shown) * metrics.kinds(shown) > MAX_CELLS:
        if len(shown) > 1:
            shown = shown[:-1]
        elif columns:  # from here on, the table says what it pools
            columns = columns[:-1]
        elif rows:
            rows = rows[:-1]
        else:
            break
    wide = grid.count(columns) * len(shown) > _NARROW_COLUMNS
    return Exhibit(metrics=tuple(shown), rows=rows, columns=columns, wide=wide)


def _table_columns(grid: Grid) -> Factors:
    narrow = [name for name in grid.crossing() if grid.count([name]) <= MAX_SERIES]
    return tuple(narrow[-1:]) if len(grid.factors) > 1 else ()


def _free_name(wish: str, taken: Collection[str]) -> str:
    stem = re.sub("[^A-Za-z0-9_]+", "-", wish)[:_NAME_LENGTH].strip("-_") or "metric"
    folded = {name.casefold() for name in taken}
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if name.casefold() not in folded)
