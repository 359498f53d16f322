# SPDX-License-Identifier: Apache-2.0
"""What a reader is told beside a table or a figure. Print is bounded; the data files are not."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable

from boardyard_backend.publishing.lettering import one_line, sentence, shortened
from boardyard_schemas.analysis.answers import ORIGIN_MARKS, Answer, Cell

_MOST_REASONS = 5
_MOST_RUNS = 6
_LONGEST_REASON = 160
LONGEST_NOTE = 500

Clip = Callable[[str, int], str]
"""Cuts a text down to a length."""


def cells_of(answer: Answer) -> list[Cell]:
    return [cell for row in answer.pivot.cells for cell in row]


def usual_count(answer: Answer) -> tuple[int, int] | None:
    """The runs and boots that most cells have."""
    counts = Counter((len(cell.runs), cell.boots) for cell in cells_of(answer) if cell.runs)
    return counts.most_common(1)[0][0] if counts else None


def origin_mark(answer: Answer, cell: Cell) -> str:
    return ORIGIN_MARKS.get(cell.origin, "") if cell.origin and len(answer.origins) > 1 else ""


def origin_key(answer: Answer) -> list[str]:
    if len(answer.origins) < 2:
        return []
    return [f"{ORIGIN_MARKS.get(origin, 'unmarked is')} {origin}" for origin in answer.origins]


def title_of(answer: Answer) -> str:
    """One that was made for the exhibit starts with a capital, unless with a name like time_ms."""
    title = one_line(answer.title)
    is_a_word = not answer.exhibit.title and re.match(r"[a-z]+( |,|$)", title)
    return title[0].upper() + title[1:] if is_a_word else title


def remarks(answer: Answer, clip: Clip = shortened) -> list[str]:
    notes = [clip(one_line(note), LONGEST_NOTE) for note in (answer.method, *answer.notes)]
    return [*notes, *_exclusions(answer, clip)]


def _exclusions(answer: Answer, clip: Clip) -> list[str]:
    runs_by_reason = defaultdict[str, list[int]](list)
    for exclusion in answer.exclusions:
        runs_by_reason[one_line(exclusion.reason)].append(exclusion.run)
    groups = list(runs_by_reason.items())
    listed = [
        f"{_runs(runs)} ({clip(reason, _LONGEST_REASON)})"
        for reason, runs in groups[:_MOST_REASONS]
    ]
    if rest := sum(len(runs) for _, runs in groups[_MOST_REASONS:]):
        listed.append(f"{rest:,} more, which the data files list")
    return [sentence(f"Excluded: {'; '.join(listed)}")] if listed else []


def _runs(runs: list[int]) -> str:
    if len(runs) > _MOST_RUNS:
        return f"{len(runs):,} runs"
    return f"run{'s' * (len(runs) > 1)} {', '.join(map(str, runs))}"
