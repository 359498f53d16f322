# SPDX-License-Identifier: Apache-2.0
"""The words around a table or figure: what it holds, how that was found, and what to beware of."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from boardyard_backend.analysis.factors import text_of
from boardyard_backend.analysis.grouping import EXCLUDED, NO_VALUE, Groups
from boardyard_backend.analysis.names import (
    listed,
    name_of,
    relation_text,
    setting_text,
    statistic_name,
)
from boardyard_backend.analysis.printing import percent_text
from boardyard_schemas.analysis.answers import Cell
from boardyard_schemas.analysis.datasets import VALUE_FACTS
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Origin

_DIFFER_AS_A_RULE = {"run", "repeat", "board", "host"}
_MOST_NAMED = 3
_LEFT_OUT = {NO_VALUE: "with no value", "error": "ended in error"}
_ODD_STATES = {
    "missing": "missing",
    "single": "from one run or one boot, with no interval",
    "unbounded": "without a bounded interval",
    "nan": "undefined (NaN)",
    "inf": "infinite",
    "-inf": "infinite",
}


def origins_of(cells: Iterable[Cell]) -> tuple[Origin, ...]:
    found = {cell.origin for cell in cells}
    return tuple(origin for origin in Origin if origin in found)


def _subject_of(exhibit: Exhibit, metrics: Sequence[str]) -> str:
    if len(metrics) > _MOST_NAMED:
        return name_of(exhibit, "value")
    return listed(name_of(exhibit, metric) for metric in metrics)


def title_of(exhibit: Exhibit) -> str:
    names = [name_of(exhibit, metric) for metric in exhibit.metrics]
    subject = listed(names) if len(names) <= _MOST_NAMED else f"{len(names)} metrics"
    subject = {
        "scatter": " against ".join(reversed(names)),
        "cdf": f"Distribution of {subject}",
        "trace": f"{subject.capitalize()} over time",
    }.get(exhibit.kind, subject)
    factors = [name_of(exhibit, f) for f in exhibit.rows + exhibit.columns if f != "metric"]
    return exhibit.title or (f"{subject} by {listed(factors)}" if factors else subject)


def quantity_of(exhibit: Exhibit, cells: Sequence[Cell]) -> str:
    units: dict[str, set[str]] = {metric: set() for metric in exhibit.metrics}
    for cell in cells:
        if cell.shown.state != "missing":
            units[cell.metric].add(cell.shown.unit)
    every = sorted(set().union(*units.values()))
    subject, relation = _subject_of(exhibit, exhibit.metrics), relation_text(exhibit)
    if len(every) > 1 and len(units) <= _MOST_NAMED and not relation:
        each = (_in_units(name_of(exhibit, metric), sorted(u)) for metric, u in units.items())
        return f"{statistic_name(exhibit)} {listed(each)}"
    whole = ", ".join(filter(None, [f"{statistic_name(exhibit)} {subject}", relation]))
    return _in_units(whole, every)


def method_of(exhibit: Exhibit, cells: Sequence[Cell]) -> str:
    origins = origins_of(cells)
    kinds = f"Values are {listed(origins)}." if origins else "There are no values."
    if exhibit.kind == "trace":
        return f"One run for each curve: its mean, and its lowest and highest sample. {kinds}"
    filled = [cell for cell in cells if cell.runs]
    count = f"n = {_span(len(cell.runs) for cell in filled)} runs".replace("= 1 runs", "= 1 run")
    if any(cell.boots < len(cell.runs) for cell in filled):
        boots = _span(cell.boots for cell in filled)
        count += " of one boot" if boots == "1" else f" in {boots} boots, each boot counting once"
    if exhibit.kind == "cdf":
        return f"Each curve is of {count}. {kinds}"
    how = f"{statistic_name(exhibit).capitalize()} of {count}"
    if any(cell.shown.low is not None for cell in cells) and exhibit.intervals:
        how += f", with {percent_text(exhibit.confidence)} confidence intervals"
        how += f" ({_interval_method(exhibit)})"
    return f"{how}. {kinds}" if filled else kinds


def notes_on(
    exhibit: Exhibit, cells: Sequence[Cell], groups: Groups, added: Sequence[str]
) -> Iterator[str]:
    yield from _filter_notes(exhibit, groups)
    for factor in added:
        yield f"The runs differ in {factor}, so each {factor} has rows of its own."
    if pooled := _pooled(groups):
        yield f"Cells pool runs that differ in {listed(name_of(exhibit, f) for f in pooled)}."
    yield from _state_notes(exhibit, cells)
    left_out = defaultdict[str, set[int]](set)
    for cell in cells:
        for why, runs in cell.left_out.items():
            left_out[why].update(runs)
    order = sorted(left_out, key=lambda why: (why != EXCLUDED, why))
    if counts := listed(f"{len(left_out[why]):,} {_LEFT_OUT.get(why, why)}" for why in order):
        yield f"Runs left out: {counts}."


def _filter_notes(exhibit: Exhibit, groups: Groups) -> Iterator[str]:
    hidden = []
    for factor, values in exhibit.where.items():
        texts = list(dict.fromkeys(map(text_of, values)))
        if factor not in exhibit.rows + exhibit.columns and factor != "metric":
            some = f"{len(texts):,} values of {name_of(exhibit, factor)}"
            hidden.append(setting_text(exhibit, factor, texts) if len(texts) <= 6 else some)
        if factor not in VALUE_FACTS and len(texts) > 1:
            found = {text_of(r.factors.get(factor)) for runs in groups.runs.values() for r in runs}
            if absent := [text for text in texts if text not in found]:
                yield f"No run here has {setting_text(exhibit, factor, absent[:6])}."
    if hidden:
        yield f"Only runs with {listed(hidden)}."


def _state_notes(exhibit: Exhibit, cells: Sequence[Cell]) -> Iterator[str]:
    drawn_whole = exhibit.kind in ("cdf", "trace")
    states = (c.shown.state for c in cells if not drawn_whole or c.shown.state == "missing")
    for what, count in Counter(_ODD_STATES[s] for s in states if s in _ODD_STATES).items():
        if count == len(cells):
            yield f"{'It' if count == 1 else 'Every cell'} is {what}."
        else:
            yield f"{count:,} of {len(cells):,} cells {'is' if count == 1 else 'are'} {what}."
    weak = [cell.shown.confidence or 0 for cell in cells if cell.shown.state == "weak"]
    if weak and not drawn_whole:
        least, most = percent_text(min(weak)), percent_text(max(weak))
        share = least if least == most else f"{least} to {most}"
        whose = "1 interval" if len(weak) == 1 else f"{len(weak):,} intervals"
        yield f"Too few boots leave {whose} with a confidence of only {share}."


def _pooled(groups: Groups) -> list[str]:
    differing: set[str] = set()
    masked = dict.fromkeys([*_DIFFER_AS_A_RULE, *groups.factors])
    for runs in groups.runs.values():
        first, *others = [run.factors | masked for run in groups.counted(runs)] or [{}]
        for other in others:
            if other != first:  # which is quick, and seldom so
                unlike = [f for f in other | first if other.get(f) != first.get(f)]
                differing.update(
                    f for f in unlike if text_of(other.get(f)) != text_of(first.get(f))
                )
        masked |= dict.fromkeys(differing)
    doubled = {f"{fact}_id" for fact in ("campaign", "image") if fact in differing}
    return sorted(differing - doubled)


def _interval_method(exhibit: Exhibit) -> str:
    as_ratio = exhibit.baseline and exhibit.baseline.relation in ("ratio", "percent")
    if exhibit.statistic == "mean":
        return "Fieller" if as_ratio else "t"
    own = "t on logarithms" if exhibit.statistic == "geomean" else "order statistics"
    exact = not exhibit.baseline or (as_ratio and exhibit.statistic == "geomean")
    return own if exact else f"{own}, combined by MOVER"


def _span(counts: Iterable[int]) -> str:
    found = sorted(counts) or [0]
    return f"{found[0]:,}" if found[0] == found[-1] else f"{found[0]:,} to {found[-1]:,}"


def _in_units(subject: str, units: Sequence[str]) -> str:
    named = ", ".join(filter(None, units))
    return f"{subject} ({named})" if named else subject
