# SPDX-License-Identifier: Apache-2.0
"""An answer's pivot, for a terminal and for a notebook."""

from collections.abc import Sequence
from html import escape

from boardyard.terminal import aligned, one_line
from boardyard_backend.publishing.captions import origin_key, origin_mark, remarks
from boardyard_schemas.analysis.answers import Answer, Cell

_BEST = "*"

_Grid = list[list[str]]


def as_text(answer: Answer) -> str:
    head, body = _grid(answer)
    table = aligned([*head, *body], left=len(answer.pivot.rows.factors))
    return "\n".join([one_line(_title(answer)), "", table, "", *map(one_line, _remarks(answer))])


def as_html(answer: Answer) -> str:
    head, body = _grid(answer)
    stubs = len(answer.pivot.rows.factors)
    thead = "".join(_html_row(row, len(row)) for row in head)
    tbody = "".join(_html_row(row, stubs) for row in body)
    # The classes keep a notebook from reading what stands between two dollar signs as TeX.
    return (
        f'<div class="tex2jax_ignore mathjax_ignore"><p><b>{escape(_title(answer))}</b></p>'
        f"<table><thead>{thead}</thead><tbody>{tbody}</tbody></table>"
        f"<p><small>{escape(' '.join(_remarks(answer)))}</small></p></div>"
    )


def _title(answer: Answer) -> str:
    return f"{answer.title}: {answer.quantity}"


def _remarks(answer: Answer) -> list[str]:
    key = origin_key(answer)
    if any(cell.best for row in answer.pivot.cells for cell in row):
        key.append(f"{_BEST} best")
    return [*remarks(answer), *([", ".join(key)] if key else [])]


def _grid(answer: Answer) -> tuple[_Grid, _Grid]:
    rows, columns = answer.pivot.rows, answer.pivot.columns
    head = [
        [
            *[""] * len(rows.names),
            *(each[n] if factor == "metric" else f"{name}={each[n]}" for each in columns.labels),
        ]
        for n, (factor, name) in enumerate(zip(columns.factors, columns.names, strict=True))
    ] or [[*rows.names, answer.exhibit.statistic]]
    head[-1][: len(rows.names)] = rows.names
    body = [
        [*labels, *(_cell_text(answer, cell) for cell in cells)]
        for labels, cells in zip(rows.labels, answer.pivot.cells, strict=True)
    ]
    return head, body


def _cell_text(answer: Answer, cell: Cell) -> str:
    shown = cell.shown
    if shown.state == "missing":
        return shown.text
    interval = ""
    if answer.exhibit.intervals and shown.margin_text:
        interval = f"± {shown.margin_text}"
    elif answer.exhibit.intervals and shown.low_text:
        interval = f"[{shown.low_text}, {shown.high_text}]"
    value = _BEST * cell.best + shown.text + origin_mark(answer, cell)
    return " ".join(filter(None, [value, interval, shown.unit, f"(n={len(cell.runs)})"]))


def _html_row(texts: Sequence[str], headings: int) -> str:
    tags = ["th"] * headings + ["td"] * (len(texts) - headings)
    cells = (f"<{tag}>{escape(text)}</{tag}>" for tag, text in zip(tags, texts, strict=True))
    return f"<tr>{''.join(cells)}</tr>"
