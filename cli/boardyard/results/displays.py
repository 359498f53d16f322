# SPDX-License-Identifier: Apache-2.0
"""A table, a figure or a number, with its own copy of the runs behind it."""

import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import JsonValue

from boardyard.results import grids
from boardyard.results.exports import (
    FORMATS,
    Export,
    Exportable,
    Place,
    bundle_of,
    checked_template,
    format_of,
    report_of,
    unpacked,
)
from boardyard.results.folders import write_all
from boardyard.results.options import checked
from boardyard.results.sources import LabRuns, Runs
from boardyard_backend.analysis import answer
from boardyard_backend.analysis.factors import text_of
from boardyard_schemas.analysis.answers import Answer, Cell
from boardyard_schemas.analysis.reports import Format, FrozenItem, Template
from boardyard_schemas.analysis.requests import NewItem
from boardyard_schemas.problems import BadInputError

if TYPE_CHECKING:
    import pyarrow as pa
    from matplotlib.figure import Figure


class Display(Exportable):
    """What it shows and what it saves always agree, whatever has happened in the lab since."""

    def __init__(self, item: FrozenItem, runs: Runs, *, named: bool = True) -> None:
        self._item = item
        self._runs = runs
        self._named = named
        self.answer: Answer = answer(item.exhibit, item.data)
        """All that it holds: the pivot, the chart, the method and the notes."""

    @property
    def name(self) -> str:
        """It names its files, its LaTeX label and its macros."""
        return self._item.name

    def cell(self, where: Mapping[str, JsonValue] | None = None, /, **more: JsonValue) -> Cell:
        """The one with these values of the rows' and columns' factors."""
        wanted = {factor: text_of(value) for factor, value in {**(where or {}), **more}.items()}
        found = [cell for place, cell in self._placed() if wanted.items() <= place.items()]
        if len(found) == 1:
            return found[0]
        example, _ = next(self._placed())
        message = f"{len(found) or 'No'} cells have these values."
        raise BadInputError.at((), message, f"Name one, such as {example}.")

    def cells(self) -> "pa.Table":
        """A row for each cell, at full precision."""
        from boardyard.results.frames import read_parquet

        return read_parquet(self._render("parquet", "acm", self.name))

    def matplotlib(self, template: Template = "acm") -> "Figure":
        """A new figure, as wide as the template's column."""
        from boardyard_backend.publishing.figures import draw

        if self.answer.chart is None:
            message = f"A {self.answer.exhibit.kind} is no figure."
            raise BadInputError.at(("kind",), message, "Make it with figure().")
        return draw(self.answer, checked_template(template))

    def latex(self, template: Template = "acm") -> str:
        """A table, a number's macros, or a float that includes the figure's NAME.pdf."""
        return self._render("tex", template, self.name).decode()

    def save(self, path: Place, template: Template = "acm") -> list[Path]:
        """In the format that the path ends in. Returns the path, unless it held the same already.

        One that was given no name takes the file's.
        """
        path = Path(path).expanduser()
        if (ending := format_of(path)) is None:
            fix = f"End its name in one of: {', '.join(f'.{each}' for each in FORMATS)}."
            raise BadInputError.at((), "This is no known format.", fix, str(path))
        name = self.name if self._named else usable_name(path.stem) or self.name
        return write_all({path: self._render(ending, template, name)})

    def __repr__(self) -> str:
        return grids.as_text(self.answer)

    def _repr_html_(self) -> str | None:
        return None if self.answer.chart else grids.as_html(self.answer)

    def _repr_svg_(self) -> str | None:
        return self._render("svg", "acm", self.name).decode() if self.answer.chart else None

    def _repr_png_(self) -> bytes | None:
        return self._render("png", "acm", self.name) if self.answer.chart else None

    def _as_new_item(self, name: str) -> NewItem:
        if not isinstance(self._runs, LabRuns):
            message = "This comes from a bundle, whose runs the lab does not have."
            raise BadInputError.at((), message, "Import the bundle first.")
        return checked(NewItem, name=name, source=self._runs.source, exhibit=self._item.exhibit)

    def _export(self, template: Template, *, anonymous: bool) -> Export:
        """Only files that bear its name, so that any number can share a folder."""
        name = self.name
        bundle = bundle_of(report_of(name, [self._item]), template, anonymous=anonymous)
        every = unpacked(bundle)
        files = {p: every[p] for p in every if p.startswith(("tables/", "figures/", "data/"))}
        files |= {f"data/{name}/{p}": every[p] for p in ("provenance.json", "exclusions.csv")}
        if self.answer.exhibit.kind == "number":
            files[f"numbers/{name}.tex"] = every["numbers.tex"]
        return Export(f"exhibit {name}", bundle, files)

    def _render(self, ending: Format, template: Template, name: str) -> bytes:
        from boardyard_backend.publishing.files import render

        item = self._item.model_copy(update={"name": name})
        return render(item, ending, checked_template(template))

    def _placed(self) -> Iterator[tuple[dict[str, str], Cell]]:
        pivot = self.answer.pivot
        factors = pivot.rows.factors + pivot.columns.factors
        for row, cells in zip(pivot.rows.values, pivot.cells, strict=True):
            for column, cell in zip(pivot.columns.values, cells, strict=True):
                yield dict(zip(factors, row + column, strict=True)) | {"metric": cell.metric}, cell


def usable_name(text: str) -> str:
    """Empty if nothing of it can be used."""
    return re.sub("[^A-Za-z0-9_.-]+", "-", text).strip("-_.")[:64]
