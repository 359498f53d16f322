# SPDX-License-Identifier: Apache-2.0
"""Pairs markers into phases, with the same result in whatever order they arrived."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import groupby
from math import inf

from boardyard_schemas.traces.models import Marker, MarkerKind, Phase


def in_order(markers: Iterable[Marker]) -> list[Marker]:
    return sorted(
        markers,
        key=lambda m: (m.time_ns, m.name, m.kind, _or_inf(m.uncertainty_ns), m.operations or 0),
    )


def pair(markers: Iterable[Marker]) -> list[Phase]:
    """Each end closes the latest open begin of its name; one that finds none is passed over."""
    phases = []
    opened: defaultdict[str, list[Marker]] = defaultdict(list)
    for (_, name), group in groupby(in_order(markers), lambda m: (m.time_ns, m.name)):
        together = list(group)
        ends = [marker for marker in together if marker.kind is MarkerKind.END]
        begins = [marker for marker in together if marker.kind is MarkerKind.BEGIN]
        # Earlier phases close first, so that repeats may touch. Other ends make empty phases.
        phases += _close(opened[name], ends)
        opened[name] += begins
        phases += _close(opened[name], ends)
    phases += [_phase(begin, None) for begins in opened.values() for begin in begins]
    return sorted(phases, key=lambda p: (p.start_ns, -_or_inf(p.end_ns), p.name))


def _close(begins: list[Marker], ends: list[Marker]) -> list[Phase]:
    return [_phase(begins.pop(), ends.pop()) for _ in range(min(len(begins), len(ends)))]


def _phase(begin: Marker, end: Marker | None) -> Phase:
    uncertainty_ns = None
    if end is not None and begin.uncertainty_ns is not None and end.uncertainty_ns is not None:
        uncertainty_ns = max(begin.uncertainty_ns, end.uncertainty_ns)
    return Phase(
        name=begin.name,
        start_ns=begin.time_ns,
        end_ns=None if end is None else end.time_ns,
        uncertainty_ns=uncertainty_ns,
        operations=(end.operations if end else None) or begin.operations or 1,
    )


def _or_inf(value: int | None) -> float:
    return inf if value is None else value
