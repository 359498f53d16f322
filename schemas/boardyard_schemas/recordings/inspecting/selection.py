# SPDX-License-Identifier: Apache-2.0
"""The events that pass a filter, as rows that can be counted, paged and found."""

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.words import Word, read_words
from boardyard_schemas.recordings.layout import Flag, Kind, Records
from boardyard_schemas.recordings.models import EventFilter

_BLOCK = 1 << 16
"""Events that are judged at once. So few stay in the CPU's cache from one word to the next."""


class Selection:
    """Keeps a bit for each event, and a count for each block."""

    def __init__(self, index: EventIndex, wanted: EventFilter, also: str = "") -> None:
        words = read_words(wanted.q, index) + read_words(also, index)
        sorts = np.ones(len(index.sort_kinds), bool)
        if wanted.kinds:
            sorts &= layout.is_any(index.sort_kinds, tuple(Kind[k.upper()] for k in wanted.kinds))
        if not wanted.unfold:
            sorts &= index.sort_flags & Flag.REPEAT == 0
        judge = _Judge(index, sorts, words)
        stop = len(index) if wanted.last is None else min(wanted.last + 1, len(index))
        self._bits: dict[int, Records] = {}
        counts = np.zeros(len(index) // _BLOCK + 2, np.int64)
        for block in range(wanted.first // _BLOCK, -(-stop // _BLOCK)):
            start = block * _BLOCK
            passed = judge.passing(slice(start, min(start + _BLOCK, stop)))
            passed[: max(wanted.first - start, 0)] = False
            counts[block + 1] = np.count_nonzero(passed)
            self._bits[block] = np.packbits(passed)
        self._rows_before = np.cumsum(counts)

    def __len__(self) -> int:
        return int(self._rows_before[-1])

    def _members(self, block: int) -> Records:
        bits = self._bits.get(block, np.zeros(0, np.uint8))
        return np.flatnonzero(np.unpackbits(bits).view(bool)) + block * _BLOCK

    def events(self, offset: int, limit: int) -> list[int]:
        found: list[int] = []
        while len(found) < limit and (row := offset + len(found)) < len(self):
            block = int(np.searchsorted(self._rows_before, row, "right")) - 1
            members = self._members(block)[row - self._rows_before[block] :]
            found += members[: limit - len(found)].tolist()
        return found

    def rows_before(self, event: int) -> int:
        block = min(event // _BLOCK, len(self._rows_before) - 1)
        return int(self._rows_before[block] + np.searchsorted(self._members(block), event))


class _Judge:
    """Looking events up is the slow part, so one table has a bit for each question of a sort."""

    def __init__(self, index: EventIndex, sorts: Records, words: list[Word]) -> None:
        self._index = index
        self._questions: list[Records] = []
        largest = int(np.iinfo(index.values.dtype).max)
        self._words: list[tuple[int, list[tuple[int, int, int]], bool]] = []
        for word in words:
            tests = [
                (self._ask(test.sorts), test.mask & largest, test.wanted)
                for test in word.tests
                if test.wanted <= largest
            ]
            if tests:
                self._words.append((self._ask(word.sorts), tests, word.negated))
            else:
                sorts = sorts & (word.sorts != word.negated)
        self._passes = self._ask(sorts)
        self._tables = np.zeros((-(-len(self._questions) // 8), len(sorts)), np.uint8)
        for number, question in enumerate(self._questions):
            self._tables[number // 8] |= question.view(np.uint8) << number % 8

    def _ask(self, sorts: Records) -> int:
        same = (n for n, asked in enumerate(self._questions) if np.array_equal(asked, sorts))
        if (number := next(same, None)) is None:
            self._questions.append(sorts)
        return len(self._questions) - 1 if number is None else number

    def passing(self, events: slice) -> Records:
        sorts, values = self._index.sorts[events].astype(np.intp), self._index.values[events]
        answers = [table.take(sorts, mode="clip") for table in self._tables]

        def answer(question: int) -> Records:
            holds: Records = answers[question // 8] & 1 << question % 8 != 0
            return holds

        passed = answer(self._passes)
        for question, tests, negated in self._words:
            matched = answer(question)
            for applies, mask, wanted in tests:
                matched |= answer(applies) & (values & mask == wanted)
            passed &= ~matched if negated else matched
        return passed
