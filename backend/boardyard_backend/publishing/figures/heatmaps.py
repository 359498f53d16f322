# SPDX-License-Identifier: Apache-2.0
"""The pivot's cells, shaded on a scale whose lightness only rises."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LogNorm, Normalize

from boardyard_backend.publishing.captions import cells_of, origin_key, origin_mark
from boardyard_backend.publishing.figures.categories import stride
from boardyard_backend.publishing.figures.plots import Plot
from boardyard_backend.publishing.figures.scales import number_ticks, plotted, widened
from boardyard_backend.publishing.figures.style import INK, SMALL_PT, TEXT_PT
from boardyard_backend.publishing.figures.text import drawable, fitted, width_pt
from boardyard_schemas.analysis.answers import Cell

_ROW_PT, _LOWEST_PT, _TALLEST_PT = 14, 70, 300
_SCALE_PT = 62
_CELL_PT = 6
_SINGLE = "*"


def draw(plot: Plot) -> None:
    axes, pivot = plot.axes, plot.answer.pivot
    plot.height_pt = min(_TALLEST_PT, max(_LOWEST_PT, _ROW_PT * len(pivot.cells)))
    _name_rows(plot)
    shades = np.array([plotted(_shade(plot, cell) for cell in row) for row in pivot.cells])
    norm = _norm(shades[np.isfinite(shades)], log=plot.chart.y.log)
    edges = [np.arange(count + 1) - 0.5 for count in reversed(shades.shape)]
    # Edges in each cell's own colour keep PDF viewers from showing seams.
    mesh = axes.pcolormesh(*edges, shades, cmap="viridis", norm=norm, edgecolors="face", lw=0.1)
    if np.isfinite(shades).any():
        beside = axes.inset_axes((1 + 5 / plot.room_pt, 0, 7 / plot.room_pt, 1))
        bar = plot.figure.colorbar(mesh, cax=beside)
        bar.set_label(plot.upright(plot.chart.y.label))
        number_ticks(bar.ax.yaxis, plot.height_pt)
        if bar.solids:
            bar.solids.set(rasterized=False, edgecolor="face", linewidth=0.1)
    axes.set(xlim=edges[0][[0, -1]], ylim=edges[1][[-1, 0]])
    axes.spines[:].set_visible(True)
    plot.name_columns()
    axes.set_xlabel(fitted(plot.chart.x.label, plot.room_pt, TEXT_PT, 3))
    _hatch_gaps(plot, np.argwhere(np.isnan(shades)).tolist())
    _write_cells(plot, norm)
    plot.finish()


def _shade(plot: Plot, cell: Cell) -> float | None:
    value = cell.shown.value
    return None if value is None or (plot.chart.y.log and value <= 0) else value


def _norm(shades: np.ndarray, *, log: bool) -> Normalize:
    low, high = widened(shades.min(), shades.max()) if shades.size else (1, 2)
    return LogNorm(low, high) if log else Normalize(low, high)


def _name_rows(plot: Plot) -> None:
    rows = plot.answer.pivot.rows
    row_pt = plot.height_pt / len(rows.labels)
    places = range(0, len(rows.labels), stride(row_pt))
    most_lines = 2 if row_pt >= _ROW_PT else 1
    room_pt = min(110, 0.3 * plot.width_pt)
    names = [fitted(", ".join(rows.labels[row]), room_pt, SMALL_PT, most_lines) for row in places]
    plot.axes.set_yticks(places, names, linespacing=0.95)
    plot.axes.set_ylabel(plot.upright(", ".join(rows.names)))
    plot.room_pt = plot.width_pt - _SCALE_PT - max(width_pt(name, SMALL_PT) for name in names) - 16


def _hatch_gaps(plot: Plot, gaps: list[list[int]]) -> None:
    corners = ((-0.5, -0.5), (-0.5, 0.5), (0.5, 0.5), (0.5, -0.5))
    if outlines := [[(column + x, row + y) for x, y in corners] for row, column in gaps]:
        plot.axes.add_collection(
            PolyCollection(outlines, facecolor="white", edgecolor="#bbbbbb", hatch="/////", lw=0)
        )
        plot.footnotes.append(f"Hatched: no value{' above zero' * plot.chart.y.log}.")


def _write_cells(plot: Plot, norm: Normalize) -> None:
    answer, cells = plot.answer, plot.answer.pivot.cells
    room_pt = plot.room_pt / len(cells[0])
    size_pt = max(2, min(_CELL_PT, room_pt, plot.height_pt / len(cells)))
    states = {cell.shown.state for cell in cells_of(answer)} - {"missing"}
    # If every cell is a single run's, the key says so once.
    single = _SINGLE if len(states) > 1 else ""

    def marks(cell: Cell) -> str:
        return origin_mark(answer, cell) + single * (cell.shown.state == "single")

    values = [_value(cell) + marks(cell) for cell in cells_of(answer)]
    with_values = size_pt == _CELL_PT and all(width_pt(text, size_pt) < room_pt for text in values)
    for row, its_cells in enumerate(cells):
        for column, cell in enumerate(its_cells):
            shade = _shade(plot, cell)
            if text := _value(cell) * with_values + marks(cell):
                plot.axes.text(
                    column,
                    row,
                    text,
                    color="white" if shade is not None and norm(shade) < 0.55 else INK,
                    fontsize=size_pt,
                    fontweight="bold" if cell.best else "normal",
                    horizontalalignment="center",
                    verticalalignment="center_baseline",
                    in_layout=False,
                )
    key = origin_key(answer)
    if "single" in states:
        key.append(f"{single or 'each cell is'} a single run or boot")
    if key:
        plot.footnotes.append(f"Key: {'; '.join(key)}.")


def _value(cell: Cell) -> str:
    text = "" if cell.shown.state == "missing" else drawable(cell.shown.text)
    return text.replace("-", "\N{MINUS SIGN}")
