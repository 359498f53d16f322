# SPDX-License-Identifier: Apache-2.0
"""The words around a table or figure: what it holds, and how that was found."""

from collections.abc import Iterable, Sequence

from boardyard_backend.analysis.names import listed, name_of, relation_text, statistic_name
from boardyard_backend.analysis.printing import percent_text
from boardyard_schemas.analysis.answers import Cell
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.base import Origin

_MOST_NAMED = 3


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
        seen = exhibit.observed and name_of(exhibit, exhibit.observed)
        whose = f"The series '{seen}', as software observed it. " if seen else ""
        return (
            f"{whose}One run for each curve: its mean, and its lowest and highest sample. {kinds}"
        )
    filled = [cell for cell in cells if cell.runs]
    count = f"n = {_span(len(cell.runs) for cell in filled)} runs".replace("= 1 runs", "= 1 run")
    if any(cell.boots < len(cell.runs) for cell in filled):
        boots = _span(cell.boots for cell in filled)
        count += " of one boot" if boots == "1" else f" in {boots} boots, each boot counting once"
    if exhibit.kind == "cdf":
        return f"Each curve is of {count}. {kinds}"
    how = f"{statistic_name(exhibit).capitalize()} of {count}"
    shown = {cell.runs for cell in filled}
    if hidden := [
        c.baseline_runs for c in filled if c.baseline_runs and c.baseline_runs not in shown
    ]:
        how += f", against {_span(map(len, hidden))} of the baseline"
    states = {cell.shown.state for cell in cells}
    if states & {"ok", "weak"} and exhibit.intervals and exhibit.kind != "heatmap":
        sure = f"{percent_text(exhibit.confidence)} confidence" if "ok" in states else "weak"
        how += f", with {sure} intervals ({_interval_method(exhibit)})"
    return f"{how}. {kinds}" if filled else kinds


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
