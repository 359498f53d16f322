# SPDX-License-Identifier: Apache-2.0
"""Holds a summary's watched figures against their own history."""

import math
import statistics
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal

from boardyard_schemas.results import Quantity
from boardyard_schemas.schedules import FigureCheck, ScheduleRules, Watch

History = Sequence[Mapping[str, FigureCheck]]
"""The checks of passed and accepted firings, newest first. A flagged one starts a new level."""


def compare(
    rules: ScheduleRules, figures: Mapping[str, Quantity], history: History
) -> tuple[FigureCheck, ...]:
    # A cell that the last good firing had is expected again.
    expected = [name for last in history[:1] for name, check in last.items() if check.actual]
    known = dict.fromkeys([*figures, *expected])
    watches: dict[str, Watch] = {}
    for watch in rules.watch:
        cells = [name for name in known if name.startswith(f"{watch.figure}[")]
        for name in cells:
            watches.setdefault(name, watch)
        if watch.figure in known or not cells:
            watches[watch.figure] = watch  # one cell's own watch outranks its metric's
    checks = []
    for name, watch in watches.items():
        if actual := figures.get(name):
            earlier = list(_earlier_values(name, actual, history))[: rules.history]
            checks.append(_check(name, watch, actual, earlier))
        else:
            checks.append(FigureCheck(figure=name, actual=None, flagged=True))
    return tuple(checks)


def describe(check: FigureCheck) -> str:
    """Why it was flagged."""
    if check.actual is None:
        return f"{check.figure} is missing."
    unit = f" {check.actual.unit}".rstrip()
    change = "" if check.change_pct is None else f" ({check.change_pct:+.1f}%)"
    return (
        f"{check.figure} is {check.actual.value:.6g}{unit}, {check.actual.origin}, "
        f"against a median of {check.median:.6g}{unit}{change}."
    )


def _earlier_values(name: str, like: Quantity, history: History) -> Iterator[float]:
    for check in (checks[name] for checks in history if name in checks):
        if check.actual and (check.actual.unit, check.actual.origin) == (like.unit, like.origin):
            yield check.actual.value
            if check.flagged:
                return


def _check(name: str, watch: Watch, actual: Quantity, earlier: list[float]) -> FigureCheck:
    if not earlier:
        return FigureCheck(figure=name, actual=actual, flagged=False)
    # In decimal, so that 1.05 is within 5% of 1.
    median = statistics.median(Decimal(repr(value)) for value in earlier)
    rise = Decimal(repr(actual.value)) - median
    worsening = {"higher": rise, "lower": -rise, "either": abs(rise)}[watch.worse or "either"]
    change_pct = float(100 * rise / abs(median)) if median else math.inf
    return FigureCheck(
        figure=name,
        actual=actual,
        median=float(median),
        change_pct=change_pct if math.isfinite(change_pct) else None,
        flagged=100 * worsening > Decimal(repr(watch.tolerance_pct)) * abs(median),
    )
