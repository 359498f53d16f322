# SPDX-License-Identifier: Apache-2.0
"""The events that pass a filter, as rows that can be counted, paged and found."""

import numpy as np

from boardyard_schemas.recordings import layout
from boardyard_schemas.recordings.inspecting.index import EventIndex
from boardyard_schemas.recordings.inspecting.words import ValueTest, Word, read_words
from boardyard_schemas.recordings.layout import Flag, Kind, Records
from boardyard_schemas.recordings.models import EventFilter

_BLOCK = 1 << 16


class Selection:
    """Keeps a bit for each event, and a count for each block."""

    def __init__(self, index: EventIndex, wanted: EventFilter, also: str = "") -> None:
        words = read_words(wanted.q, index) + read_words(also, index)
        sorts = np.ones(len(index.sort_kinds), bool)
        if wanted.kinds:
            sorts &= layout.is_any(index.sort_kinds, tuple(Kind[k.upper()] for k in wanted.kinds))
        if not wanted.unfold:
            sorts &= index.sort_flags & Flag.REPEAT == 0
        cases = _passing_cases(index, sorts, words)
        stop = len(index) if wanted.last is None else min(wanted.last + 1, len(index))
        self._bits: dict[int, Records] = {}
        counts = np.zeros(len(index) // _BLOCK + 2, np.int64)
        for block in range(wanted.first // _BLOCK, -(-stop // _BLOCK)):
            start = block * _BLOCK
            passed = cases.take(index.cases[start : min(start + _BLOCK, stop)], mode="clip")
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


def _passing_cases(index: EventIndex, sorts: Records, words: list[Word]) -> Records:
    for word in words:
        if word.negated or not word.tests:
            sorts = sorts & (word.sorts != word.negated)
    passed: Records = sorts.take(index.case_sorts)
    for word in words:
        hits = [_cases_that_meet(test, index) for test in word.tests]
        if word.negated:
            for cases in hits:
                passed[cases] = False
        elif hits:
            matched = word.sorts.take(index.case_sorts)
            for cases in hits:
                matched[cases] = True
            passed &= matched
    return passed


def _cases_that_meet(test: ValueTest, index: EventIndex) -> Records:
    values = index.case_values
    mask = test.mask & int(np.iinfo(values.dtype).max)
    cases = np.flatnonzero(values & mask == test.wanted)
    return cases.compress(test.sorts.take(index.case_sorts[cases]))
