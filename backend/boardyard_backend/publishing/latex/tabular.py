# SPDX-License-Identifier: Apache-2.0
"""One block of a table, as a booktabs tabular."""

from collections.abc import Iterator

from boardyard_backend.publishing.latex.layout import Layout, Lines, spans
from boardyard_backend.publishing.latex.text import escaped, width_em


class Tabular:
    def __init__(self, layout: Layout, rows: range, columns: range) -> None:
        self._layout, self._rows, self._columns = layout, rows, columns
        # Several factors across are named in the stub, so they need one even with no rows.
        self._stubs = len(layout.rows.factors) or int(len(layout.columns.factors) > 1)

    def lines(self) -> Iterator[str]:
        shapes = (self._layout.shapes[column] for column in self._columns)
        alignments = "".join("r@{}l" if shape.tailed else "r" for shape in shapes)
        yield rf"\begin{{tabular}}{{@{{}}{'l' * self._stubs}{alignments}@{{}}}}"
        yield r"\toprule"
        yield from self._headings()
        yield r"\midrule"
        yield from self._body()
        yield r"\bottomrule"
        yield r"\end{tabular}"

    def _headings(self) -> Iterator[str]:
        layout, factors = self._layout, self._layout.columns.factors
        row_names = [_stacked(layout.stub(name), "b", "l") for name in layout.rows.names]
        row_names += [""] * (self._stubs - len(row_names))
        # A lone factor is named above its values, several beside theirs, and metrics never.
        if len(factors) == 1 and factors != ("metric",):
            name = _stacked(layout.stub(layout.columns.names[0]), "b", "c")
            yield _row([""] * self._stubs + [self._across(self._columns, name)])
            yield self._rules([self._columns])
        names_last = len(factors) > 1 and factors[-1] != "metric"
        for level, factor in enumerate(factors):
            last = level == len(factors) - 1
            groups = spans(layout.columns, level, self._columns)
            headings = [self._heading(level, group, last=last) for group in groups]
            if last and not names_last:
                yield _row(row_names + headings)
            else:
                yield _row(self._factor_name(level, factor) + headings)
            if not last:
                yield self._rules(groups)
        if layout.rows.factors and names_last:
            yield _row(row_names)

    def _factor_name(self, level: int, factor: str) -> list[str]:
        if factor == "metric":
            return [""] * self._stubs
        name = _stacked(self._layout.stub(self._layout.columns.names[level]), "b", "r")
        return [rf"\multicolumn{{{self._stubs}}}{{@{{}}r}}{{\itshape {name}}}"]

    def _heading(self, level: int, group: range, *, last: bool) -> str:
        lines = self._layout.heading(level, group)
        if last and self._count(group) == 1:
            return _stacked(lines, "b", "r")
        return self._across(group, _stacked(lines, "b", "c"))

    def _count(self, span: range) -> int:
        return sum(1 + self._layout.shapes[column].tailed for column in span)

    def _across(self, span: range, content: str) -> str:
        edge = "@{}" if span.stop == self._columns.stop else ""
        return rf"\multicolumn{{{self._count(span)}}}{{c{edge}}}{{{content}}}"

    def _rules(self, groups: list[range]) -> str:
        rules, first = [], self._stubs + 1
        for group in groups:
            last = first + self._count(group) - 1
            trim = "l" if group.stop == self._columns.stop else "lr"
            rules.append(rf"\cmidrule({trim}){{{first}-{last}}}")
            first = last + 1
        return "".join(rules)

    def _body(self) -> Iterator[str]:
        layout = self._layout
        levels = range(len(layout.rows.factors))
        starts = [{span[0] for span in spans(layout.rows, each, self._rows)} for each in levels]
        for row in self._rows:
            if row in layout.spaced and row != self._rows[0]:
                yield r"\addlinespace"
            stubs = [
                _stacked(layout.stub(label), "t", "l") if row in starts[level] else ""
                for level, label in enumerate(layout.rows.labels[row])
            ]
            stubs += [""] * (self._stubs - len(stubs))
            yield _row(stubs + [self._value(row, column) for column in self._columns])
            if layout.style.beneath and any(layout.grid[row][c].interval for c in self._columns):
                intervals = [self._beneath(row, column) for column in self._columns]
                yield r"\noalign{\vskip-0.2em}"
                yield _row([""] * self._stubs + intervals) + "[0.2em]"

    def _value(self, row: int, column: int) -> str:
        layout = self._layout
        entry, shape = layout.grid[row][column], layout.shapes[column]
        value = rf"\textbf{{{escaped(entry.value)}}}" if entry.best else escaped(entry.value)
        marks = entry.superscript
        is_number = entry.value[-1].isdigit() or entry.fraction
        if is_number and (padding := _padding(entry.fraction, shape.fraction)):
            value += (marks and rf"\rlap{{{marks}}}") + padding
            marks = marks and rf"\phantom{{{marks}}}"
        # TeX would give all the room under a wide heading to the last column there.
        if row == self._rows[0] and (spare := layout.widths_em[column] - shape.values_em) > 0.3:
            value = rf"\hspace{{{spare / (1 + shape.tailed):.2f}em}}{value}"
        if not shape.tailed:
            return value
        small = self._small(entry.small_print(with_interval=not layout.style.beneath))
        return f"{value} & {marks}" + (small and f"~{small}")

    def _beneath(self, row: int, column: int) -> str:
        interval, shape = self._layout.grid[row][column].interval, self._layout.shapes[column]
        if not shape.tailed:
            return self._small(interval)
        if interval.startswith("±"):
            return f"{self._small(interval)} &"
        return self._across(range(column, column + 1), self._small(interval))

    def _small(self, text: str) -> str:
        return text and rf"{{\bysmall {escaped(text)}}}"


def _padding(fraction: str, widest: str) -> str:
    """Lines up the decimal points."""
    if width_em(fraction) >= width_em(widest):
        return ""
    return rf"\phantom{{{escaped(widest[len(fraction) :])}}}"


def _stacked(lines: Lines, anchor: str, alignment: str) -> str:
    text = r"\\".join(map(escaped, lines))
    if len(lines) == 1:
        return text
    return rf"\begin{{tabular}}[{anchor}]{{@{{}}{alignment}@{{}}}}{text}\end{{tabular}}"


def _row(cells: list[str]) -> str:
    return " & ".join(cells) + r" \\"
