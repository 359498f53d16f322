# SPDX-License-Identifier: Apache-2.0
"""The axes of figures, and the names of what is drawn along them."""

from collections.abc import Sequence

from boardyard_backend.analysis.captions import origins_of
from boardyard_backend.analysis.factors import number_in
from boardyard_backend.analysis.names import listed, name_of, relation_text
from boardyard_schemas.analysis.answers import Axis, Cell, Headings
from boardyard_schemas.analysis.exhibits import Exhibit
from boardyard_schemas.problems import BadInputError

_SPEAK_FOR_THEMSELVES = ("metric", "origin", "unit")


def value_axis(exhibit: Exhibit, cells: Sequence[Cell], *, log: bool) -> Axis:
    units = sorted({cell.shown.unit for cell in cells if cell.shown.state != "missing"})
    if len(units) > 1:
        message = f"One axis cannot show {listed(units)}."
        raise BadInputError.at(("metrics",), message, "Choose one unit, or make it a table.")
    metrics = list(dict.fromkeys(cell.metric for cell in cells))
    subject = name_of(exhibit, metrics[0] if len(metrics) == 1 else "value")
    label = ", ".join(filter(None, [subject, relation_text(exhibit)]))
    brackets = ", ".join(filter(None, [*units, *origins_of(cells)]))
    return Axis(label=f"{label} ({brackets})" if brackets else label, log=log)


def category_axis(headings: Headings) -> Axis:
    categories = tuple(", ".join(labels) for labels in headings.labels)
    return Axis(label=", ".join(headings.names), categories=categories)


def numbers_along(headings: Headings) -> list[float] | None:
    if len(headings.factors) != 1:
        return None
    numbers = [found for [text] in headings.values if (found := number_in(text)) is not None]
    return numbers if len(numbers) == len(headings.values) else None


def names_along(headings: Headings, position: int) -> list[str]:
    """In a legend, a bare number or flag would not say what it is of."""
    parts = zip(headings.factors, headings.names, headings.labels[position], strict=True)
    return [
        f"{name} = {label}" if factor not in _SPEAK_FOR_THEMSELVES and _is_bare(label) else label
        for factor, name, label in parts
        if label or factor == "metric"  # an empty label says that the factor does not apply
    ]


def _is_bare(label: str) -> bool:
    return label in ("true", "false", "(unset)") or number_in(label) is not None
