# SPDX-License-Identifier: Apache-2.0
"""What each cell of a table prints, and the key that explains its marks."""

from typing import NamedTuple

from boardyard_backend.publishing.captions import cells_of, origin_key, origin_mark, usual_count
from boardyard_backend.publishing.latex.text import MATH, escaped, signed
from boardyard_schemas.analysis.answers import Answer, Cell, Estimate, State

_MISSING = "\N{EM DASH}"
_STATE_MARKS: dict[State, tuple[str, str]] = {
    "baseline": ("b", "the baseline"),
    "single": ("s", "a single run or boot, so no interval"),
    "unbounded": ("u", "no bounded interval"),
    "weak": ("w", "an interval of lower confidence"),
}
_MARK_EM = 0.45


class Entry(NamedTuple):
    value: str
    best: bool
    marks: str
    n: str
    """Empty if it is the usual one."""
    interval: str

    @property
    def fraction(self) -> str:
        """What stands right of the units' digit."""
        whole = self.value.lstrip("+\N{MINUS SIGN}")
        return whole.lstrip("0123456789,") if whole[:1].isdigit() else ""

    @property
    def marks_em(self) -> float:
        return _MARK_EM * len(self.marks)

    @property
    def superscript(self) -> str:
        marks = "".join(MATH.get(mark, rf"\mathrm{{{mark}}}") for mark in self.marks)
        return marks and f"$^{{{marks}}}$"

    def small_print(self, *, with_interval: bool) -> str:
        """What follows the value and its marks."""
        return f"{self.interval * with_interval} {self.n}".strip()


def entries(answer: Answer, *, own_units: bool) -> list[list[Entry]]:
    usual, marked = usual_count(answer), _marked_states(answer)
    even = all(cell.shown.margin_text for cell in cells_of(answer) if cell.shown.low_text)

    def entry(cell: Cell) -> Entry:
        shown = cell.shown
        state_mark = _STATE_MARKS[shown.state][0] if shown.state in marked else ""
        value = f"{signed(shown.text)} {shown.unit * own_units}".strip()
        return Entry(
            value=_MISSING if shown.state == "missing" else value,
            best=cell.best,
            marks=origin_mark(answer, cell) + state_mark,
            n=_count(cell) if _is_unusual(cell, usual) else "",
            interval=_interval(shown, even=even) if answer.exhibit.intervals else "",
        )

    return [[entry(cell) for cell in row] for row in answer.pivot.cells]


def key(answer: Answer) -> str:
    """LaTeX, empty if nothing needs explaining."""
    cells, usual = cells_of(answer), usual_count(answer)
    parts = [escaped(part).replace(" ", "~") for part in origin_key(answer)]
    if any(cell.best for cell in cells):
        parts.append("the best of a column is bold")
    if any(cell.shown.state == "missing" for cell in cells):
        parts.append(f"{escaped(_MISSING)}~missing")
    for state in _marked_states(answer):
        mark, meaning = _STATE_MARKS[state]
        parts.append(rf"$^{{\mathrm{{{mark}}}}}$\,{meaning}")
    if usual and (unusual := [cell for cell in cells if _is_unusual(cell, usual)]):
        runs, boots = usual
        rule = f"$n={runs}$" + (f" in {boots} boot{'s' * (boots > 1)}" if boots != runs else "")
        shared = any(cell.boots != len(cell.runs) for cell in unusual)
        parts.append(f"{rule} unless in parentheses{', as runs/boots' * shared}")
    return f"Key: {'; '.join(parts)}." if parts else ""


def _marked_states(answer: Answer) -> list[State]:
    """A mark on every cell would tell none apart, and the notes already say as much."""
    states = {cell.shown.state for cell in cells_of(answer)}
    if states == {"single"}:
        return []
    if not answer.exhibit.intervals:
        states -= {"weak", "unbounded"}
    if "ok" not in states:
        states -= {"weak"}
    return [state for state in _STATE_MARKS if state in states]


def _is_unusual(cell: Cell, usual: tuple[int, int] | None) -> bool:
    return bool(cell.runs) and (len(cell.runs), cell.boots) != usual


def _count(cell: Cell) -> str:
    return f"({cell.boots})" if cell.boots == len(cell.runs) else f"({len(cell.runs)}/{cell.boots})"


def _interval(estimate: Estimate, *, even: bool) -> str:
    if not estimate.low_text:
        return ""
    ends = f"[{signed(estimate.low_text)}, {signed(estimate.high_text)}]"
    return f"±{estimate.margin_text}" if even else ends
