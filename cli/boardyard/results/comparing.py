# SPDX-License-Identifier: Apache-2.0
"""Two runs side by side."""

from collections.abc import Mapping
from typing import TypeVar

from pydantic import JsonValue

from boardyard.terminal import aligned
from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.datasets import Dataset, RunRecord
from boardyard_schemas.base import Model
from boardyard_schemas.results import Quantity

_T = TypeVar("_T")
_LONGEST_TEXT = 48
_LEAD_IN = 12


class Comparison(Model):
    runs: tuple[int, int]
    differences: dict[str, tuple[JsonValue, JsonValue]]
    """Parameters, and facts such as the board, the image, its sources and the commit."""
    same: dict[str, JsonValue]
    metrics: dict[str, tuple[Quantity | None, Quantity | None]]

    def __repr__(self) -> str:
        heads = [f"run {run}" for run in self.runs]
        facts = [[name, *_excerpts(*pair)] for name, pair in self.differences.items()]
        numbers = [[name, *map(_text, pair), _change(*pair)] for name, pair in self.metrics.items()]
        tables = [
            aligned([["Differs", *heads], *facts], left=3) if facts else "Nothing differs.",
            aligned([["Metric", *heads, "change"], *numbers], left=1) if numbers else "",
            "A change between two single runs has no interval." if numbers else "",
        ]
        return "\n\n".join(filter(None, tables))

    __str__ = __repr__


def compare(data: Dataset, first: int, second: int) -> Comparison:
    by_id = {run.id: run for run in data.runs}
    runs = by_id[first], by_id[second]
    facts = _paired(*(_facts(run, data) for run in runs))
    same = {name: a for name, (a, b) in facts.items() if text_of(a) == text_of(b)}
    return Comparison(
        runs=(first, second),
        differences={name: pair for name, pair in facts.items() if name not in same},
        same=same,
        metrics=_paired(*map(_metrics, runs)),
    )


def _facts(run: RunRecord, data: Dataset) -> dict[str, JsonValue]:
    image_ids = text_of(run.factors.get("image_id")).split(",")
    images = [image for image in data.images if image.id in image_ids]
    sources = {
        f"{image.name if len(images) > 1 else 'image'} source {name}": source
        for image in images
        for name, source in image.sources.items()
    }
    return {
        **{name: value for name, value in run.factors.items() if name != "run"},
        "run state": run.state,
        "run excluded for": next((e.reason for e in data.exclusions if e.run == run.id), None),
        **sources,
        **{f"version of {name}": version for name, version in run.software.items()},
    }


def _metrics(run: RunRecord) -> dict[str, Quantity]:
    return {name: Quantity(**reading._asdict()) for name, reading in run.metrics.items()}


def _paired(a: Mapping[str, _T], b: Mapping[str, _T]) -> dict[str, tuple[_T | None, _T | None]]:
    return {name: (a.get(name), b.get(name)) for name in {**a, **b}}


def _excerpts(*values: JsonValue) -> list[str]:
    """Of long texts, the part where they first differ."""
    a, b = texts = list(map(text_of, values))
    if max(map(len, texts)) <= _LONGEST_TEXT:
        return texts
    alike = next((n for n, pair in enumerate(zip(a, b, strict=False)) if len({*pair}) > 1), None)
    start = max(0, (min(len(a), len(b)) if alike is None else alike) - _LEAD_IN)
    end = start + _LONGEST_TEXT
    return ["…" * (start > 0) + text[start:end] + "…" * (len(text) > end) for text in texts]


def _text(quantity: Quantity | None) -> str:
    if quantity is None:
        return "missing"
    digits = 15 if quantity.value.is_integer() else 6
    return " ".join(
        filter(None, [f"{quantity.value:.{digits}g}", quantity.unit, f"({quantity.origin})"])
    )


def _change(a: Quantity | None, b: Quantity | None) -> str:
    if a is None or b is None or (a.unit, a.origin) != (b.unit, b.origin) or a.value == 0:
        return ""
    return f"{(b.value - a.value) / abs(a.value):+.1%}"
