# SPDX-License-Identifier: Apache-2.0
"""Holds a campaign's `expect` bounds against its summary."""

import operator
from collections.abc import Iterator, Mapping

from boardyard_schemas.campaigns.spec import Bound
from boardyard_schemas.campaigns.status import Verdict
from boardyard_schemas.results import Quantity


def judge(expect: Mapping[str, Bound], figures: Mapping[str, Quantity]) -> tuple[Verdict, ...]:
    """A bound on `power_w` also applies to each cell's `power_w[...]`. A missing figure fails."""
    verdicts: list[Verdict] = []
    for name, bound in expect.items():
        found = [figure for figure in figures if figure == name or figure.startswith(f"{name}[")]
        for figure in found or [name]:
            verdicts += _verdicts(figure, figure.removeprefix(name), bound, figures)
    return tuple(verdicts)


def _verdicts(
    figure: str, cell: str, bound: Bound, figures: Mapping[str, Quantity]
) -> Iterator[Verdict]:
    actual = figures.get(figure)
    for words, limit, test in (
        ("at least", bound.min, operator.ge),
        ("at most", bound.max, operator.le),
    ):
        if limit is not None:
            holds = actual is not None and test(actual.value, limit)
            requirement = f"{words} {limit:.15g}"
            yield Verdict(figure=figure, requirement=requirement, actual=actual, holds=holds)
    for words, name, test in (
        ("above", bound.above, operator.gt),
        ("below", bound.below, operator.lt),
    ):
        if name is not None:
            other = figures.get(name + cell) or figures.get(name)
            if other is None:
                holds, note = False, "which is missing"
            else:
                comparable = actual is not None and actual.unit == other.unit
                holds = comparable and actual is not None and test(actual.value, other.value)
                note = f"{other.value:.4g} {other.unit}".strip()
            requirement = f"{words} {name} ({note})"
            yield Verdict(figure=figure, requirement=requirement, actual=actual, holds=holds)
