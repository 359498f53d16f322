# SPDX-License-Identifier: Apache-2.0
"""One item as one file, and a report's items as the files that a paper reads."""

from collections.abc import Iterator, Mapping

from boardyard_backend.analysis import answer
from boardyard_backend.publishing import records
from boardyard_backend.publishing.latex import floats, macros
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.exhibits import Kind
from boardyard_schemas.analysis.reports import Format, FrozenItem, Template
from boardyard_schemas.problems import BadInputError

MEDIA_TYPES: dict[Format, str] = {
    "tex": "application/x-tex",
    "pdf": "application/pdf",
    "svg": "image/svg+xml",
    "png": "image/png",
    "csv": "text/csv; charset=utf-8",
    "parquet": "application/vnd.apache.parquet",
    "json": "application/json",
}
_PICTURES: tuple[Format, ...] = ("pdf", "svg", "png")

File = tuple[str, bytes]
"""A path and its content."""


def formats_of(kind: Kind) -> tuple[Format, ...]:
    pictured = kind not in ("table", "number")
    return tuple(each for each in MEDIA_TYPES if pictured or each not in _PICTURES)


def render(item: FrozenItem, file_format: Format, template: Template) -> bytes:
    kind = item.exhibit.kind
    if file_format not in formats_of(kind):
        fix = f"Use one of: {', '.join(formats_of(kind))}."
        raise BadInputError.at(("format",), f"A {kind} has no {file_format} file.", fix)
    found = answer(item.exhibit, item.data)
    if file_format == "tex":
        return _latex(item.name, found, template).encode()
    if file_format in _PICTURES:
        return _pictures(found, template, (file_format,))[file_format]
    cells, about = records.cells(found, item.data), records.about(item.name, found)
    if file_format == "csv":
        return cells.csv()
    return cells.parquet(about) if file_format == "parquet" else cells.json(about, "cells")


def paper_files(answers: Mapping[str, Answer], template: Template) -> Iterator[File]:
    yield "numbers.tex", macros.numbers(answers).encode()
    for name, found in answers.items():
        if found.exhibit.kind == "table":
            yield f"tables/{name}.tex", _latex(name, found, template).encode()
        elif found.chart:
            yield f"figures/{name}.tex", _latex(name, found, template).encode()
            try:
                pictures = _pictures(found, template, _PICTURES)
            except BadInputError as error:
                raise BadInputError(error.problems, f"Item '{name}'") from error
            yield from ((f"figures/{name}.{each}", content) for each, content in pictures.items())


def _latex(name: str, found: Answer, template: Template) -> str:
    if found.exhibit.kind == "number":
        return macros.numbers({name: found})
    return floats.figure(name, found) if found.chart else floats.table(name, found, template)


def _pictures(
    found: Answer, template: Template, formats: tuple[Format, ...]
) -> dict[Format, bytes]:
    from boardyard_backend.publishing import figures

    figure = figures.draw(found, template)
    return {each: figure.to_bytes(each) for each in formats}
