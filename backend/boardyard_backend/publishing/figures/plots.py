# SPDX-License-Identifier: Apache-2.0
"""What every kind of figure has: its size, axes, legend and footnotes."""

import math
from collections.abc import Iterator

from matplotlib.artist import Artist
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text
from matplotlib.transforms import offset_copy

from boardyard_backend.publishing.captions import cells_of
from boardyard_backend.publishing.figures import labels, references
from boardyard_backend.publishing.figures.categories import name_places
from boardyard_backend.publishing.figures.margins import Margins
from boardyard_backend.publishing.figures.scales import (
    number_ticks,
    require_drawable,
    widened,
)
from boardyard_backend.publishing.figures.style import FAINT_INK, SMALL_PT, TEXT_PT, PaperFigure
from boardyard_backend.publishing.figures.text import fitted, width_pt
from boardyard_backend.publishing.templates import POINTS_PER_INCH
from boardyard_schemas.analysis.answers import Answer, Chart

_AXES_HEIGHT_PT = 112
_BESIDE_AXES_PT = 42
_HANDLE_PT, _BETWEEN_KEYS_PT = 3.1 * SMALL_PT, 1.2 * SMALL_PT


class Plot:
    def __init__(self, answer: Answer, chart: Chart, width_pt: float) -> None:
        require_drawable(_numbers(answer, chart))
        self.answer, self.chart, self.width_pt = answer, chart, width_pt
        self.room_pt = width_pt - _BESIDE_AXES_PT
        self.height_pt: float = _AXES_HEIGHT_PT
        self.figure = PaperFigure(figsize=(width_pt / POINTS_PER_INCH, 2), dpi=300)
        self._canvas = FigureCanvasAgg(self.figure)
        self.axes = self.figure.add_subplot()
        self.keys: list[tuple[Artist, str]] = []
        self.footnotes: list[str] = []
        self.labels: list[labels.Label] = []

    def frame(self) -> None:
        """Once the data is drawn: the axes' scales, ticks and labels, and reference lines."""
        axes, x, y = self.axes, self.chart.x, self.chart.y
        is_empty = not math.isfinite(axes.dataLim.y1)
        if x.log and not x.categories and 0 < axes.dataLim.x1 < math.inf:
            axes.set_xscale("log")
        if y.log and 0 < axes.dataLim.y1 < math.inf:
            axes.set_yscale("log")
        self._draw_references()
        axes.autoscale_view()
        axes.set(xlim=widened(*axes.get_xlim()), ylim=widened(*axes.get_ylim()))
        axes.grid(axis="y" if x.categories else "both")
        if x.categories:
            axes.set_xlim(-0.5, len(x.categories) - 0.5)
            self.name_columns()
        else:
            number_ticks(axes.xaxis, self.room_pt)
        number_ticks(axes.yaxis, self.height_pt)
        if is_empty:
            axes.set_yticks([])
        axes.set_xlabel(fitted(x.label, self.room_pt, TEXT_PT, 3))
        axes.set_ylabel(self.upright(y.label))

    def name_columns(self) -> None:
        names, columns = self.chart.x.categories or (), self.answer.pivot.columns
        if not any(names):
            self.axes.set_xticks([])
            return
        nested = len(columns.factors) > 1 and len(columns.labels) == len(names)
        parts = columns.labels if nested else [(name,) for name in names]
        name_places(self.figure, self.axes, parts, self.room_pt)

    def upright(self, label: str) -> str:
        return fitted(label, self.height_pt, TEXT_PT, 3)

    def finish(self) -> None:
        """Adds the legend and footnotes, and makes the figure as tall as it all needs."""
        legend, footnotes = self._legend(), self._footnotes()
        for text in self.figure.findobj(Text):
            if "\n" in text.get_text():
                text.set_linespacing(1.1)
        self.figure.margins = Margins(self.axes, self.height_pt, legend, footnotes)
        self.figure.margins.fit(self.figure)
        if wanted := [label for label in self.labels if label.text]:
            labels.place(self._canvas, self.axes, wanted)

    def _draw_references(self) -> None:
        exhibit = self.answer.exhibit
        if exhibit.baseline:
            references.draw_baseline(self.axes, exhibit.baseline)
        for reference in exhibit.references:
            if references.has_a_place(self.chart, reference):
                self.labels.append(references.draw_reference(self.axes, reference))
            else:
                self.footnotes.append(f"The axis has no place for the line at {reference.value:g}.")

    def _legend(self) -> Artist | None:
        keys = [(handle, name) for handle, name in self.keys if name]
        if not keys:
            return None
        room_pt = self.width_pt / (2 if len(keys) > 8 else 1) - _HANDLE_PT - _BETWEEN_KEYS_PT
        names = [fitted(name, room_pt, SMALL_PT, 2) for _, name in keys]
        columns = _legend_columns(names, self.width_pt)
        return self.figure.legend(
            [key for key, _ in keys], names, loc="upper center", ncols=columns
        )

    def _footnotes(self) -> Artist | None:
        said = " ".join(a.get_xlabel() + a.get_ylabel() for a in (self.axes, *self.axes.child_axes))
        notes = self.footnotes
        if any(origin not in said for origin in self.answer.origins):
            notes = [f"Origin: {', '.join(self.answer.origins)}.", *notes]
        if not notes:
            return None
        text = fitted(" ".join(notes), self.width_pt - 6, SMALL_PT, 5)
        corner = offset_copy(self.figure.dpi_scale_trans, self.figure, 1, 1, units="points")
        return self.figure.text(
            0, 0, text, transform=corner, va="bottom", fontsize=SMALL_PT, color=FAINT_INK
        )


def _legend_columns(names: list[str], room_pt: float) -> int:
    widths = [width_pt(name, SMALL_PT) + _HANDLE_PT + _BETWEEN_KEYS_PT for name in names]
    room_pt += _BETWEEN_KEYS_PT - 3  # there is no gap after the last
    for rows in range(1, len(names)):
        count = math.ceil(len(names) / rows)
        # As Matplotlib deals them out: the first columns take what is left over.
        size, longer = divmod(len(names), count)
        starts = [each * size + min(each, longer) for each in range(count + 1)]
        if sum(max(widths[starts[each] : starts[each + 1]]) for each in range(count)) < room_pt:
            return count
    return 1


def _numbers(answer: Answer, chart: Chart) -> Iterator[float | None]:
    yield from (reference.value for reference in answer.exhibit.references)
    yield from (cell.shown.value for cell in cells_of(answer))
    for series in chart.series:
        for point in series.points:
            yield from (point.x, point.low, point.high, point.x_low, point.x_high)
    for curve in chart.curves:
        yield from (*curve.x, *curve.y, *curve.low, *curve.high)
