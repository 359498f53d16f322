# SPDX-License-Identifier: Apache-2.0
"""Aligns two long sequences that are mostly alike, in about linear time.

It walks along both while they agree. Where they part, it looks for the nearest place at which a run
of them agrees again, in a window that grows only as far as it must. What lies between is aligned
the same way by the next level, which asks for less. This is not always the shortest edit, but the
first difference is exact.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from boardyard_schemas.recordings.layout import Records

MAX_SEARCHES = 20_000
"""For each level. One that has used them up leaves the rest to the next."""
_FIRST_WINDOW = 16
_MULTIPLIER = 0x9E3779B97F4A7C15


class Level(NamedTuple):
    a: Records
    b: Records
    run: int
    """How many in a row must agree. A power of 2."""


class Alignment(NamedTuple):
    """For each row, a position in each sequence, or -1."""

    a: Records
    b: Records
    is_complete: bool


def mix(first: Records, second: Records | int) -> Records:
    """A 64-bit hash of both."""
    mixed = (first ^ first >> 29) * np.uint64(_MULTIPLIER)
    result: Records = (mixed ^ mixed >> 32) + second
    return result


def align(levels: Sequence[Level]) -> Alignment:
    aligner = _Aligner(levels)
    aligner.pair(0, 0, len(levels[0].a), 0, len(levels[0].b))
    pieces = np.array(aligner.pieces, np.int32).reshape(-1, 3)
    lengths = pieces[:, 2]
    steps = np.arange(lengths.sum(), dtype=np.int32)
    steps -= np.repeat(np.cumsum(lengths, dtype=np.int32) - lengths, lengths)
    a, b = (np.repeat(pieces[:, side], lengths) for side in (0, 1))
    return Alignment(
        np.where(a < 0, -1, a + steps), np.where(b < 0, -1, b + steps), aligner.is_complete
    )


class _Aligner:
    def __init__(self, levels: Sequence[Level]) -> None:
        self._levels = levels
        self._searches = [0] * len(levels)
        self.pieces: list[tuple[int, int, int]] = []
        self.is_complete = True

    def pair(self, depth: int, i: int, i_stop: int, j: int, j_stop: int) -> None:
        if depth == len(self._levels) or i == i_stop or j == j_stop:
            self.pieces += [(i, -1, i_stop - i), (-1, j, j_stop - j)]
            return
        a, b, run = self._levels[depth]
        while True:
            agreed = _common_start(a[i:i_stop], b[j:j_stop])
            self.pieces.append((i, j, agreed))
            i, j = i + agreed, j + agreed
            if i == i_stop or j == j_stop:
                break
            if self._searches[depth] == MAX_SEARCHES:
                self.is_complete &= depth < len(self._levels) - 1
                break
            self._searches[depth] += 1
            skip_a, skip_b = _nearest_agreement(a[i:i_stop], b[j:j_stop], run)
            self.pair(depth + 1, i, i + skip_a, j, j + skip_b)
            i, j = i + skip_a, j + skip_b
        self.pair(depth + 1, i, i_stop, j, j_stop)


def _common_start(a: Records, b: Records) -> int:
    done, step, most = 0, 256, min(len(a), len(b))
    while done < most:
        stop = min(done + step, most)
        if (differs := a[done:stop] != b[done:stop]).any():
            return done + int(differs.argmax())
        done, step = stop, min(step * 4, 1 << 18)
    return most


def _nearest_agreement(a: Records, b: Records, run: int) -> tuple[int, int]:
    """The fewest to skip in both, all told. Their ends always agree."""
    window = _FIRST_WINDOW
    while True:
        runs_a, runs_b = _runs(a, window, run), _runs(b, window, run)
        different, firsts = np.unique(runs_b, return_index=True)
        found = np.minimum(np.searchsorted(different, runs_a), len(different) - 1)
        in_a = np.flatnonzero(different[found] == runs_a)
        in_b = firsts[found[in_a]]
        is_all = window >= max(len(a), len(b))
        if len(in_a):
            # Of equally near ones, that which takes the most for changed in place.
            best = np.lexsort((abs(in_a - in_b), in_a + in_b))[0]
            if is_all or in_a[best] + in_b[best] <= window:
                return int(in_a[best]), int(in_b[best])
        window *= 4


def _runs(keys: Records, window: int, run: int) -> Records:
    """A hash of the run at each position up to `window`. Past the end, keys count as 0."""
    hashes = np.zeros(min(window, len(keys)) + run, np.uint64)
    head = keys[: len(hashes)]
    hashes[: len(head)] = head
    step = 1
    while step < run:
        hashes = mix(hashes[:-step], hashes[step:])
        step *= 2
    return hashes
