# SPDX-License-Identifier: Apache-2.0
"""Progress and complaints go to stderr, so that stdout holds only results."""

import sys
import threading
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import Console
    from rich.live import Live

_PLAIN_REPEAT_S = 3.0


def complain(message: str) -> None:
    print(f"boardyard: {printable(message)}", file=sys.stderr)


def say(message: str) -> None:
    print(printable(message), file=sys.stderr, flush=True)


def printable(text: str) -> str:
    """Text from boards and users must not steer the terminal."""
    return "".join(c if c.isprintable() or c == "\n" else " " for c in text)


def name_in_lab(path: Path, otherwise: str) -> str:
    """A file's name, as the lab takes one."""
    return " ".join(printable(path.name or path.resolve().name).split())[:200] or otherwise


def one_line(text: str) -> str:
    """A line break in someone's text cannot pass for the start of a line of ours."""
    return printable(text).replace("\n", " ")


def print_line(text: str) -> None:
    print(one_line(text).rstrip())


def print_facts(facts: Mapping[str, object]) -> None:
    """Leaves out those that are empty or false."""
    known = {label: fact for label, fact in facts.items() if fact}
    for label, fact in known.items():
        print_line(f"{label:<{max(map(len, known))}}  {fact}")


def aligned(rows: Sequence[Sequence[str]], *, left: int, gap: int = 3) -> str:
    """Never cut or folded to a terminal's width. The first `left` columns are flush left."""
    from rich.cells import cell_len

    texts = [[one_line(text) for text in row] for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*texts, strict=True)]

    def padded(column: int, text: str) -> str:
        space = " " * (widths[column] - cell_len(text))
        return text + space if column < left else space + text

    lines = ((" " * gap).join(padded(*each) for each in enumerate(row)) for row in texts)
    return "\n".join(line.rstrip() for line in lines)


def print_table(headings: list[str], rows: list[list[str]], left: int) -> None:
    print(aligned([headings, *rows], left=left, gap=2))


def console(*, stderr: bool = False) -> "Console":
    from rich.console import Console

    return Console(stderr=stderr, markup=False, highlight=False, emoji=False)


class StatusLines:
    """A line for each thing under way: redrawn on a terminal, and appended to a log otherwise."""

    def __init__(self, live: "Live | None") -> None:
        self._live = live
        self._lines: dict[str, str] = {}
        self._printed_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def show(self, subject: str, status: str) -> None:
        with self._lock:
            before, self._lines[subject] = self._lines.get(subject, ""), status
            if self._live:
                self._redraw()
            elif status != before and self._worth_a_line(subject, before, status):
                self._printed_at[subject] = time.monotonic()
                say(f"{subject}: {status}")

    def is_shown(self, subject: str) -> bool:
        return subject in self._lines

    def finish(self, subject: str, last_word: str | None = None) -> None:
        with self._lock:
            self._lines.pop(subject, None)
            self._redraw()
            if last_word:
                say(f"{subject}: {last_word}")

    def _worth_a_line(self, subject: str, before: str, status: str) -> bool:
        """A counter that ticks, such as a download's, is logged only now and then."""
        only_counts_differ = _without_digits(before) == _without_digits(status)
        waited_s = time.monotonic() - self._printed_at.get(subject, 0)
        return not only_counts_differ or waited_s > _PLAIN_REPEAT_S

    def _redraw(self) -> None:
        if self._live:
            lines = (f"{subject}: {status}" for subject, status in self._lines.items())
            self._live.update(printable("\n".join(lines)), refresh=True)


def _without_digits(text: str) -> str:
    return "".join(character for character in text if not character.isdigit())


@contextmanager
def status_lines() -> Iterator[StatusLines]:
    if not sys.stderr.isatty():
        yield StatusLines(None)
        return
    from rich.live import Live

    with Live(console=console(stderr=True), transient=True, redirect_stdout=False) as live:
        yield StatusLines(live)
