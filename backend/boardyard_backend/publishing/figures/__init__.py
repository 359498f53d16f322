# SPDX-License-Identifier: Apache-2.0
"""Answers drawn at a paper's true size. Importing this imports Matplotlib, which is slow."""

from collections.abc import Callable

from boardyard_backend.publishing.figures import bars, curves, heatmaps, points
from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.style import PaperFigure, paper_style
from boardyard_backend.publishing.templates import PAGES
from boardyard_schemas.analysis.answers import Answer
from boardyard_schemas.analysis.exhibits import Kind
from boardyard_schemas.analysis.reports import Template
from boardyard_schemas.problems import BadInputError

_PAINTERS: dict[Kind, Callable[[Plot], None]] = {
    "bar": bars.draw,
    "line": points.draw_lines,
    "scatter": points.draw_scatter,
    "cdf": curves.draw_distributions,
    "trace": curves.draw_traces,
    "heatmap": heatmaps.draw,
}


def draw(answer: Answer, template: Template) -> PaperFigure:
    if answer.chart is None:
        fix = f"Use one of: {', '.join(_PAINTERS)}."
        raise BadInputError.at(("kind",), f"A {answer.exhibit.kind} is not a figure.", fix)
    with paper_style():
        plot = Plot(answer, answer.chart, PAGES[template].width_pt(wide=answer.exhibit.wide))
        _PAINTERS[answer.exhibit.kind](plot)
        return plot.figure
