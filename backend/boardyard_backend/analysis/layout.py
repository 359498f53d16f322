# SPDX-License-Identifier: Apache-2.0
"""The rows and columns of a pivot."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from boardyard_backend.analysis.factors import UNSET, ranks
from boardyard_backend.analysis.grouping import Groups, Place
from boardyard_backend.analysis.names import label_of, name_of
from boardyard_schemas.analysis.answers import Headings
from boardyard_schemas.analysis.datasets import Dataset
from boardyard_schemas.analysis.exhibits import MAX_CELLS, Exhibit
from boardyard_schemas.problems import BadInputError


@dataclass(frozen=True)
class Layout:
    rows: Headings
    columns: Headings
    added: tuple[str, ...]
    """Factors that were not asked for, but without which a cell would mix origins or units."""
    _only_metric: str

    @classmethod
    def of(cls, exhibit: Exhibit, groups: Groups, data: Dataset) -> Self:
        check_size(len(groups.runs) * len(exhibit.metrics), at_least=True)
        rows, columns = _with_metric(exhibit)
        added = tuple(factor for factor in groups.mixed() if factor not in rows + columns)
        if added and exhibit.kind in ("number", "scatter"):
            _refuse_mixed_number(exhibit, added[0], groups)
        places = list(groups.places())
        if not places:
            message = "The filter leaves out every metric."
            raise BadInputError.at(("where", "metric"), message, "Remove it.")
        down, across = (_headings(f, places, exhibit, data) for f in (rows + added, columns))
        check_size(len(down.values) * len(across.values))
        return cls(down, across, added, places[0]["metric"])

    def places(self) -> list[list[Place]]:
        factors = ("metric", *self.rows.factors, *self.columns.factors)
        return [
            [
                dict(zip(factors, (self._only_metric, *row, *column), strict=True))
                for column in self.columns.values
            ]
            for row in self.rows.values
        ]


def check_size(cells: int, *, at_least: bool = False) -> None:
    if cells > MAX_CELLS:
        count = f"{'at least ' if at_least else ''}{cells:,}"
        message = f"This would have {count} cells, and the limit is {MAX_CELLS:,}."
        raise BadInputError.at(("rows",), message, "Filter the runs, or use fewer factors.")


def _with_metric(exhibit: Exhibit) -> tuple[tuple[str, ...], tuple[str, ...]]:
    rows, columns = exhibit.rows, exhibit.columns
    if exhibit.kind == "scatter":
        if placed := {"metric", "origin", "unit"}.intersection(rows + columns):
            message = f"A scatter's axes are its two metrics, so it cannot place {min(placed)}."
            raise BadInputError.at(("rows",), message, "Remove it, or filter by it.")
        return rows, (*columns, "metric")
    if len(exhibit.metrics) == 1 or "metric" in rows + columns:
        return rows, columns
    return ((*rows, "metric"), columns) if exhibit.kind == "line" else (rows, (*columns, "metric"))


def _refuse_mixed_number(exhibit: Exhibit, factor: str, groups: Groups) -> None:
    found = ", ".join(sorted({place[factor] for place in groups.places()} - {UNSET}))
    noun = "number" if exhibit.kind == "number" else "point"
    message = f"One {noun} cannot mix {factor}s, and these runs have several: {found}."
    fix = "Filter the runs, or tell them apart by a factor such as board_kind."
    raise BadInputError.at(("where",), message, fix)


def _headings(
    factors: tuple[str, ...], places: Sequence[Place], exhibit: Exhibit, data: Dataset
) -> Headings:
    keys = _without_needless_blanks(factors, {tuple(str(p[f]) for f in factors) for p in places})
    orders = [ranks(f, {key[n] for key in keys}, exhibit, data) for n, f in enumerate(factors)]
    values = sorted(keys, key=lambda key: [o[text] for o, text in zip(orders, key, strict=True)])
    return Headings(
        factors=factors,
        names=tuple(name_of(exhibit, factor) for factor in factors),
        values=tuple(values),
        labels=tuple(
            tuple(label_of(exhibit, *pair) for pair in zip(factors, key, strict=True))
            for key in values
        ),
    )


def _without_needless_blanks(
    factors: tuple[str, ...], keys: set[tuple[str, ...]]
) -> set[tuple[str, ...]]:
    """Runs with no value have no origin or unit, and need no heading of their own for that."""
    of_values = [n for n, factor in enumerate(factors) if factor in ("origin", "unit")]

    def blanked(key: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(UNSET if n in of_values else text for n, text in enumerate(key))

    return keys - {blanked(key) for key in keys if blanked(key) != key} if of_values else keys
