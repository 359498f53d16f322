# SPDX-License-Identifier: Apache-2.0
"""Tables and figures as floats, each with its caption and label."""

import math
from collections.abc import Iterator

from boardyard_backend.analysis.names import listed
from boardyard_backend.publishing.captions import LONGEST_NOTE, remarks, title_of
from boardyard_backend.publishing.latex.entries import key
from boardyard_backend.publishing.latex.layout import SMALL_SCALE, Layout, layout_for
from boardyard_backend.publishing.latex.tabular import Tabular
from boardyard_backend.publishing.latex.text import clipped, paragraph, width_em
from boardyard_backend.publishing.lettering import sentence
from boardyard_backend.publishing.templates import PAGES, Page
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.reports import Template

_LEADING = 1.2
_NOTES_PT = 7
_CAPTION_PT = 10
# LaTeX holds back only so many floats.
_FLOATS_BEFORE_A_FLUSH = 16
# For a paper whose font is wider, or whose column is narrower, than was reckoned with.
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
            rf"\smallskip\centering\fontsize{{{size_pt}}}{{{size_pt * _LEADING:.1f}}}\selectfont",
            rf"\def\bysmall{{\fontsize{{{size_pt * SMALL_SCALE:.0f}}}{{0}}\selectfont}}",
            rf"\setlength{{\tabcolsep}}{{{layout.gap_em / 2:.2f}em}}"
            r"\setlength{\cmidrulekern}{\tabcolsep}",
        ]
        for rows, columns in blocks:
            lines += [_SHRINK_TO_FIT, *Tabular(layout, rows, columns).lines()]
            lines[-1] += r"}\par\smallskip"
        lines += [
            rf"\fontsize{{{_NOTES_PT}}}{{{_NOTES_PT * _LEADING:.1f}}}\selectfont\raggedright",
            *_notes(answer),
            rf"\par\end{{{environment}}}",
        ]
    return "\n".join(lines) + "\n"


def figure(name: str, answer: Answer) -> str:
    environment = "figure*" if answer.exhibit.wide else "figure"
    title = paragraph(sentence(clipped(title_of(answer), LONGEST_NOTE)))
    notes = "\n".join(map(paragraph, remarks(answer, clipped)))
    caption = f"{title}\n\\textnormal{{{notes}}}"
    lines = [
        _header(answer, "graphicx"),
        rf"\begin{{{environment}}}[tp]",
        r"\centering",
        _OWN_FOLDER,
        _SHRINK_TO_FIT,
        rf"\includegraphics{{\byfolder {name}.pdf}}}}",
        rf"\ifdefined\Description\Description{{{title}}}\fi % acmart asks for one",
        rf"\caption[{{{title}}}]{{{caption}}}",
        rf"\label{{fig:{name}}}",
        rf"\end{{{environment}}}",
    ]
    return "\n".join(lines) + "\n"


def _header(answer: Answer, packages: str) -> str:
    origins = ", ".join(answer.origins) or "none"
    return f"% Made by Boardyard. Origin: {origins}. Needs \\usepackage{{{packages}}}."


def _title(answer: Answer) -> str:
    title = clipped(title_of(answer), LONGEST_NOTE)
    if all(origin in title for origin in answer.origins):
        return sentence(title)
    return f"{title.removesuffix('.')}; {listed(answer.origins)}."


def _notes(answer: Answer) -> list[str]:
    method, *others = map(paragraph, remarks(answer, clipped))
    quantity = paragraph(sentence(f"Cells: {clipped(answer.quantity, LONGEST_NOTE)}"))
    return list(filter(None, [quantity, method, key(answer), *others]))


def _lines_on_a_page(answer: Answer, layout: Layout, page: Page) -> float:
    def height_pt(text: str, size_pt: float) -> float:
        width_pt = 1.3 * width_em(text) * size_pt
        return size_pt * _LEADING * math.ceil(width_pt / page.width_pt(wide=layout.style.wide) + 2)

    notes = " ".join([answer.quantity[:LONGEST_NOTE], key(answer), *remarks(answer, clipped)])
    around_pt = height_pt(_title(answer), _CAPTION_PT) + height_pt(notes, _NOTES_PT)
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
    """Breaks between groups of rows where that leaves at least half a page."""
    lines, first = layout.row_lines, 0
    for row in range(len(lines)):
        if row > first and sum(lines[first : row + 1]) > most_lines:
            later_half = range(row, (first + row) // 2, -1)
            end = next((each for each in later_half if each in layout.spaced), row)
            yield range(first, end), sum(lines[first:end])
            first = end
    yield range(first, len(lines)), sum(lines[first:])
