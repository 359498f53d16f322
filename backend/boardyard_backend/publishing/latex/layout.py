# SPDX-License-Identifier: Apache-2.0
"""Chooses how a pivot fits a page: type size, one column or two, and blocks stacked in turn."""

import math
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate, groupby, pairwise, product
from typing import NamedTuple

from boardyard_backend.publishing.latex.entries import Entry, entries
from boardyard_backend.publishing.latex.headings import headed
from boardyard_backend.publishing.latex.text import clipped, width_em
from boardyard_backend.publishing.lettering import wrapped
from boardyard_backend.publishing.templates import Page
from boardyard_schemas.analysis.answers import Answer, Headings, Pivot

SMALL_SCALE = 0.875
_SIZES_PT = (8, 7)
_TIGHTEST_GAP_EM, _GAP_AFTER_INTERVAL_EM, _WIDEST_GAP_EM = 0.55, 0.9, 1.5
_LONGEST_LABEL = 120
_NARROWEST_STUB_EM, _STUB_SHARE = 9, 0.5
_HEADING_EM = 7
_SPACE_LINES = 0.6

Lines = list[str]


class Style(NamedTuple):
    wide: bool
    size_pt: int
    beneath: bool
    """Whether intervals have a line of their own, or stand beside their values."""


class Column(NamedTuple):
    fraction: str
    """The widest of its entries'."""
    tailed: bool
    """Whether it takes a second column in LaTeX, for marks, intervals or room beside its values."""
    values_em: float
    """The width of its values with what follows them."""
    width_em: float


class Layout:
    def __init__(self, pivot: Pivot, grid: list[list[Entry]], page: Page, style: Style) -> None:
        self.rows, self.columns = pivot.rows, pivot.columns
        self.grid, self.style = grid, style
        self._room_em = page.width_pt(wide=style.wide) / style.size_pt
        share_em = _STUB_SHARE * self._room_em / max(1, len(self.rows.factors))
        self._stub_limit_em = max(_NARROWEST_STUB_EM, share_em)
        beside = not style.beneath and any(entry.interval for row in grid for entry in row)
        self._least_gap_em = _GAP_AFTER_INTERVAL_EM if beside else _TIGHTEST_GAP_EM
        self.shapes = [_shape(column, style) for column in zip(*grid, strict=True)]
        self.widths_em = self._widths_under_headings()
        self._edges_em = [0.0, *accumulate(self.widths_em)]

    def stub(self, text: str) -> Lines:
        return _lines(text, self._stub_limit_em)

    def heading(self, level: int, span: range) -> Lines:
        return _lines(self.columns.labels[span[0]][level], self._span_em(span) + 0.01)

    @cached_property
    def blocks(self) -> list[range]:
        return self._blocks(range(len(self.shapes)), 0)

    @cached_property
    def gap_em(self) -> float:
        spare = min(self._spare_em(block) / self._gaps(block) for block in self.blocks)
        return min(_WIDEST_GAP_EM, self._least_gap_em + max(0, 0.8 * spare))

    @cached_property
    def spaced(self) -> set[int]:
        """Rows with space above: the first of each group, or all if labels take several lines."""
        rows = range(len(self.grid))
        if any(len(self.stub(labels[-1])) > 1 for labels in self.rows.labels if labels):
            return set(rows)
        for level in reversed(range(len(self.rows.factors) - 1)):
            if len(groups := spans(self.rows, level, rows)) < len(rows):
                return {group[0] for group in groups}
        return set()

    @cached_property
    def row_lines(self) -> list[float]:
        return [
            max((len(self.stub(label)) for label in labels), default=1)
            + (self.style.beneath and any(entry.interval for entry in self.grid[row]))
            + _SPACE_LINES * (row in self.spaced)
            for row, labels in enumerate(self.rows.labels)
        ]

    def heading_lines(self, block: range) -> float:
        """With the rules between them."""
        return 3 + sum(
            0.5 + max(len(self.heading(level, span)) for span in spans(self.columns, level, block))
            for level in range(len(self.columns.factors))
        )

    @property
    def fits(self) -> bool:
        return all(self._spare_em(block) >= 0 for block in self.blocks)

    @property
    def area(self) -> float:
        """In lines of one column."""
        lines = sum(self.heading_lines(block) + sum(self.row_lines) for block in self.blocks)
        return lines * (2 if self.style.wide else 1)

    @cached_property
    def _stub_em(self) -> float:
        def widest(labels: Sequence[str]) -> float:
            lines = (line for label in set(labels) for line in self.stub(label))
            return max(map(width_em, lines), default=0)

        levels = zip(self.rows.names, *self.rows.labels, strict=True)
        return max(sum(map(widest, levels)), widest(self.columns.names))

    def _widths_under_headings(self) -> list[float]:
        widths = [shape.width_em for shape in self.shapes]
        for level in reversed(range(len(self.columns.factors))):
            for span in spans(self.columns, level, range(len(widths))):
                has = sum(widths[each] for each in span) + self._least_gap_em * (len(span) - 1)
                lines = _lines(self.columns.labels[span[0]][level], max(has, _HEADING_EM))
                for each in span:
                    widths[each] += max(0, max(map(width_em, lines)) - has) / len(span)
        return widths

    def _span_em(self, span: range) -> float:
        gaps_em = self._least_gap_em * (len(span) - 1)
        return self._edges_em[span.stop] - self._edges_em[span.start] + gaps_em

    def _gaps(self, block: range) -> int:
        return len(block) + max(0, len(self.rows.factors) - 1)

    def _spare_em(self, block: range) -> float:
        stub_em = self._stub_em + self._least_gap_em * max(1, len(self.rows.factors))
        return self._room_em - stub_em - self._span_em(block)

    def _blocks(self, columns: range, level: int) -> list[range]:
        """As few as fit and of like size, broken between the highest headings that allow it."""
        if len(columns) == 1 or self._spare_em(columns) >= 0:
            return [columns]
        last = level >= len(self.columns.factors) - 1
        singly = [range(each, each + 1) for each in columns]
        groups = singly if last else spans(self.columns, level, columns)
        if any(self._spare_em(group) < 0 for group in groups):
            return [block for group in groups for block in self._blocks(group, level + 1)]
        count = math.ceil(self._span_em(columns) / self._room_em)
        while any(self._spare_em(block) < 0 for block in _evenly(groups, count)):
            count = min(len(groups), count + 1 + count // 20)
        return list(_evenly(groups, count))


def layout_for(answer: Answer, page: Page) -> Layout:
    """The roomiest style that needs one block, or else the one that takes the least paper."""
    pivot, own_units = headed(answer)
    grid = entries(answer, own_units=own_units)
    has_intervals = any(entry.interval for row in grid for entry in row)
    widths = [True] if answer.exhibit.wide else [False, True]
    places = [False, True] if has_intervals else [False]
    tried = []
    for wide, beneath, size_pt in product(widths, places, _SIZES_PT):
        layout = Layout(pivot, grid, page, Style(wide, size_pt, beneath))
        if layout.fits and len(layout.blocks) == 1:
            return layout
        tried.append(layout)
    return min(tried, key=lambda layout: (not layout.fits, not layout.style.wide, layout.area))


def spans(headings: Headings, level: int, within: range) -> list[range]:
    """The stretches of rows or columns that share a heading at this level, and all above it."""
    groups = groupby(within, lambda each: headings.values[each][: level + 1])
    starts = [next(members) for _, members in groups]
    return [range(*ends) for ends in pairwise([*starts, within.stop])]


def _evenly(groups: list[range], count: int) -> Iterator[range]:
    size = math.ceil(len(groups) / count)
    for first in range(0, len(groups), size):
        yield range(groups[first].start, groups[min(first + size, len(groups)) - 1].stop)


def _lines(text: str, limit_em: float) -> Lines:
    return wrapped(clipped(text, _LONGEST_LABEL), limit_em, width_em)


def _shape(column: Sequence[Entry], style: Style) -> Column:
    fraction = max((entry.fraction for entry in column), key=width_em)
    whole_em = max(width_em(entry.value) - width_em(entry.fraction) for entry in column)
    small = [entry.small_print(with_interval=not style.beneath) for entry in column]
    tail_em = max(
        entry.marks_em + (SMALL_SCALE * width_em(f" {text}") if text else 0)
        for entry, text in zip(column, small, strict=True)
    )
    interval_em = SMALL_SCALE * max(width_em(entry.interval) for entry in column)
    values_em = whole_em + width_em(fraction) + tail_em
    centred = tail_em > 0 or interval_em > 1.5 * values_em
    return Column(fraction, centred, values_em, max(values_em, interval_em))
