# SPDX-License-Identifier: Apache-2.0
"""Exact figures for a range of time: the pyramid for its middle, raw samples for its edges."""

from collections.abc import Iterator
from math import isfinite

import numpy as np

from boardyard_schemas.traces import integration
from boardyard_schemas.traces.entries import Entries, join, merge, summarize
from boardyard_schemas.traces.index import LEVELS
from boardyard_schemas.traces.layout import entry_samples
from boardyard_schemas.traces.models import Measurand, PowerStats, RailStats, WindowStats
from boardyard_schemas.traces.pyramid import Pyramid
from boardyard_schemas.traces.timeline import Timeline

_ONE_GROUP = np.zeros(1, np.intp)
_FEW = 256  # entries or samples that are quicker to read than to look up a level higher


def window_stats(pyramid: Pyramid, start_ns: int, end_ns: int) -> WindowStats:
    timeline = pyramid.timeline
    layout, series = timeline.layout, timeline.layout.series
    first, stop = timeline.locate(start_ns), timeline.locate(end_ns)

    parts = [_nothing(timeline)]
    if first:
        parts.append(_cut_sample(timeline, first - 1, start_ns, end_ns))
    if first < stop:
        parts += _whole_samples(pyramid, 0, first, stop - 1)
        parts.append(_cut_sample(timeline, stop - 1, start_ns, end_ns))
    merged = merge(layout, join(layout, parts), _ONE_GROUP)[0]
    entry = {name: merged[name].tolist() for name in ("min", "max", "integral", "covered_ns")}

    rails = {
        rail: _figures(entry, *(series.row(rail, quantity) for quantity in Measurand))
        for rail in layout.header.rails
    }
    # Currents at different voltages do not add up to anything, so a sum has only power.
    total = rails[series.board_rail] if series.board_rail else _figures(entry, series.total_row)
    return WindowStats(
        origin=layout.header.origin,
        start_ns=start_ns,
        end_ns=end_ns,
        covered_ns=_covered_ns(timeline, first, stop, start_ns, end_ns),
        samples=stop - first,
        rails=[RailStats(rail=rail, **vars(figures)) for rail, figures in rails.items()],
        total=total,
    )


def _whole_samples(pyramid: Pyramid, level: int, first: int, stop: int) -> Iterator[Entries]:
    """Entries over exactly these samples, whose ends are aligned to this level."""
    size, above = entry_samples(level), entry_samples(level + 1)
    ranges = [(first, stop)]
    if stop - first > _FEW * size and level < LEVELS:
        inner_first, inner_stop = first + -first % above, stop - stop % above
        yield from _whole_samples(pyramid, level + 1, inner_first, inner_stop)
        ranges = [(first, inner_first), (inner_stop, stop)]
    for low, high in ranges:
        if low < high and level:
            yield pyramid.entries(level, low // size, high // size)
        elif low < high:
            timeline = pyramid.timeline
            yield summarize(timeline.layout, timeline.stretch(low, high), _ONE_GROUP)


def _cut_sample(timeline: Timeline, sample: int, start_ns: int, end_ns: int) -> Entries:
    """An entry for the part of one sample's interval that is in the window."""
    stretch, entry = timeline.stretch(sample, sample + 1), _nothing(timeline)
    integral, covered = integration.over_parts(stretch, _ONE_GROUP, start_ns, end_ns)
    entry["integral"], entry["covered_ns"] = integral.T, covered.T
    if stretch.times_ns[0] >= start_ns or (timeline.layout.holds and covered.any()):
        entry["min"] = entry["max"] = stretch.values.T
    return entry


def _nothing(timeline: Timeline) -> Entries:
    entry = np.zeros(1, timeline.layout.entry)
    entry["min"] = entry["max"] = np.nan
    return entry


def _covered_ns(timeline: Timeline, first: int, stop: int, start_ns: int, end_ns: int) -> int:
    starts_ns = timeline.index.run_start_ns
    return sum(
        max(min(timeline.covered_until_ns(run), end_ns) - max(starts_ns[run], start_ns), 0)
        for run in range(timeline.run_of(max(first - 1, 0)), timeline.run_of(stop - 1) + 1)
        if stop
    )


def _figures(
    entry: dict[str, list[float]],
    power: int | None,
    current: int | None = None,
    voltage: int | None = None,
) -> PowerStats:
    """A rail's figures, given the row of each quantity that it has."""

    def field(name: str, row: int | None) -> float | None:
        return None if row is None or not isfinite(entry[name][row]) else entry[name][row]

    def integral_and_mean(row: int | None) -> tuple[float | None, float | None]:
        integral, covered_ns = field("integral", row), field("covered_ns", row)
        if integral is None or not covered_ns:
            return None, None
        return integral / 1e9, integral / covered_ns

    energy_j, mean_power_w = integral_and_mean(power)
    charge_c, mean_current_a = integral_and_mean(current)
    rows = [row for row in (power, current, voltage) if row is not None]
    return PowerStats(
        covered_ns=int(entry["covered_ns"][rows[0]]) if rows else 0,
        energy_j=energy_j,
        mean_power_w=mean_power_w,
        min_power_w=field("min", power),
        peak_power_w=field("max", power),
        charge_c=charge_c,
        mean_current_a=mean_current_a,
        peak_current_a=field("max", current),
        mean_voltage_v=integral_and_mean(voltage)[1],
    )
