# SPDX-License-Identifier: Apache-2.0
"""The words beside a table or a figure. They are bounded in print, and whole in the data files."""

import re
from collections import defaultdict

from boardyard_backend.publishing.latex.text import clipped
from boardyard_backend.publishing.lettering import sentence
from boardyard_schemas.analysis.answers import Answer

_MOST_REASONS = 5
_MOST_RUNS = 6
_LONGEST_REASON = 160
LONGEST_NOTE = 500


def title_of(answer: Answer) -> str:
    """One that was made for the exhibit starts with a capital, unless with a name like time_ms."""
    title = clipped(answer.title, LONGEST_NOTE)
    is_a_word = not answer.exhibit.title and re.match(r"[a-z]+( |,|$)", title)
    return title[0].upper() + title[1:] if is_a_word else title


def remarks(answer: Answer) -> list[str]:
    notes = [clipped(note, LONGEST_NOTE) for note in (answer.method, *answer.notes)]
    return [*notes, *_exclusions(answer)]


def _exclusions(answer: Answer) -> list[str]:
    runs_by_reason = defaultdict[str, list[int]](list)
    for exclusion in answer.exclusions:
        runs_by_reason[exclusion.reason].append(exclusion.run)
    groups = list(runs_by_reason.items())
    listed = [
        f"{_runs(runs)} ({clipped(reason, _LONGEST_REASON)})"
        for reason, runs in groups[:_MOST_REASONS]
    ]
    if rest := sum(len(runs) for _, runs in groups[_MOST_REASONS:]):
        listed.append(f"{rest:,} more, which the data files list")
    return [sentence(f"Excluded: {'; '.join(listed)}")] if listed else []


def _runs(runs: list[int]) -> str:
    if len(runs) > _MOST_RUNS:
        return f"{len(runs):,} runs"
    return f"run{'s' * (len(runs) > 1)} {', '.join(map(str, runs))}"
