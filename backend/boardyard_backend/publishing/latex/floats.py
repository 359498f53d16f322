# SPDX-License-Identifier: Apache-2.0
"""Tables and figures as floats, each with its caption and label."""

import math
from collections.abc import Iterator

from boardyard_backend.publishing.captions import remarks
from boardyard_backend.publishing.latex.entries import key
from boardyard_backend.publishing.latex.layout import Layout, layout_for
from boardyard_backend.publishing.latex.tabular import Tabular
from boardyard_backend.publishing.latex.text import paragraph, width_em
from boardyard_backend.publishing.lettering import one_line, sentence, shortened
from boardyard_backend.publishing.templates import PAGES, Page
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.reports import Template

_LEADING = 1.2
_NOTES_PT = 7
_CAPTION_PT = 10
# LaTeX holds back only so many floats.
_FLOATS_BEFORE_A_FLUSH = 16
# The layout only guesses at the paper's font. Where that is wider, this takes up the rest.
_SHRINK_TO_FIT = r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"
_OWN_FOLDER = (
    r"\edef\byfolder{\ifdefined\CurrentFilePath"
    r"\ifx\CurrentFilePath\empty\else\CurrentFilePath/\fi\fi}%"
)

Block = tuple[range, range]


def table(name: str, answer: Answer, template: Template) -> str:
    page = PAGES[template]
    layout = layout_for(answer, page)
    environment = "table*" if layout.style.wide else "table"
    size_pt = layout.style.size_pt
    parts = list(_parts(layout, _lines_on_a_page(answer, layout, page)))
    lines = [_header(answer, "booktabs,graphicx")]
    for number, blocks in enumerate(parts, start=1):
        if number % _FLOATS_BEFORE_A_FLUSH == 0:
            lines.append(r"\clearpage")
        part = f" Part {number} of {len(parts)}." if len(parts) > 1 else ""
        lines += [
            rf"\begin{{{environment}}}[tp]",
            rf"\caption{{{paragraph(_title(answer))}{part}}}",
            rf"\label{{tab:{name}{f':{number}' if number > 1 else ''}}}",
            rf"\centering\fontsize{{{size_pt}}}{{{size_pt * _LEADING:.1f}}}\selectfont",
            rf"\setlength{{\tabcolsep}}{{{layout.gap_em / 2:.2f}em}}"
            r"\setlength{\cmidrulekern}{\tabcolsep}",
        ]
        for rows, columns in blocks:
            lines += [_SHRINK_TO_FIT, *Tabular(layout, rows, columns).lines()]
            lines[-1] += r"}\par\smallskip"
        lines += [
            rf"\fontsize{{{_NOTES_PT}}}{{{_NOTES_PT * _LEADING:.1f}}}\selectfont\raggedright",
            *filter(None, [*map(paragraph, _notes(answer)), key(answer)]),
            rf"\par\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def figure(name: str, answer: Answer) -> str:
    environment = "figure*" if answer.exhibit.wide else "figure"
    title = paragraph(sentence(one_line(answer.title)))
    caption = "\n".join([title, *map(paragraph, remarks(answer))])
    lines = [
        _header(answer, "graphicx"),
        rf"\begin{{{environment}}}[tp]",
        r"\centering",
        _OWN_FOLDER,
        rf"\includegraphics[width=\linewidth]{{\byfolder {name}.pdf}}",
        rf"\caption[{{{title}}}]{{{caption}}}",
        rf"\label{{fig:{name}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _header(answer: Answer, packages: str) -> str:
    origins = ", ".join(answer.origins) or "none"
    return f"% Made by Boardyard. Origin: {origins}. Needs \\usepackage{{{packages}}}."


def _title(answer: Answer) -> str:
    title = shortened(one_line(answer.title), 500)
    if all(origin in title for origin in answer.origins):
        return sentence(title)
    return f"{title.removesuffix('.')} ({', '.join(answer.origins)})."


def _notes(answer: Answer) -> list[str]:
    return [sentence(f"Cells: {shortened(answer.quantity, 600)}"), *remarks(answer)]


def _lines_on_a_page(answer: Answer, layout: Layout, page: Page) -> float:
    def height_pt(text: str, size_pt: float) -> float:
        width_pt = 1.3 * width_em(text) * size_pt
        return size_pt * _LEADING * math.ceil(width_pt / page.width_pt(wide=layout.style.wide) + 2)

    around_pt = height_pt(_title(answer), _CAPTION_PT)
    around_pt += height_pt(" ".join([*_notes(answer), key(answer)]), _NOTES_PT)
    return max(20, 0.95 * (page.height_pt - around_pt) / (layout.style.size_pt * _LEADING))


def _parts(layout: Layout, most_lines: float) -> Iterator[list[Block]]:
    """The blocks of each float, so that none is taller than a page."""
    part: list[Block] = []
    used = 0.0
    for columns in layout.blocks:
        heading = layout.heading_lines(columns)
        for rows, lines in _stretches(layout, most_lines - heading):
            if part and used + heading + lines > most_lines:
                yield part
                part, used = [], 0
            part.append((rows, columns))
            used += heading + lines
    yield part


def _stretches(layout: Layout, most_lines: float) -> Iterator[tuple[range, float]]:
    first, used = 0, 0.0
    values = layout.rows.values
    for row, lines in enumerate(layout.row_lines):
        space = 0.6 if row and len(values[row]) > 1 and values[row][0] != values[row - 1][0] else 0
        if used and used + lines + space > most_lines:
            yield range(first, row), used
            first, used = row, 0
        used += lines + space
    yield range(first, len(values)), used
