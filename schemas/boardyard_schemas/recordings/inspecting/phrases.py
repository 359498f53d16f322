# SPDX-License-Identifier: Apache-2.0
"""Finds a word in many short texts, without reading them all."""

from collections.abc import Iterable

import numpy as np

from boardyard_schemas.recordings.layout import Records

_SEARCHED_CHARACTERS = 200


def _bytes_of(text: str) -> Records:
    return np.frombuffer(text.encode(errors="replace"), np.uint8)


def _triples(data: Records) -> Records:
    """A 16-bit hash of each run of three bytes."""
    wide = data.astype(np.uint16)
    hashes: Records = wide[:-2] << 10 ^ wide[1:-1] << 5 ^ wide[2:]
    return hashes


class Phrases:
    """Keeps where each run of three bytes occurs. Case is folded."""

    def __init__(self, texts: Iterable[str]) -> None:
        lines = [text[:_SEARCHED_CHARACTERS].casefold().replace("\n", " ") for text in texts]
        self._count = len(lines)
        self._data = _bytes_of("\n".join([*lines, ""]))
        self._lines = np.cumsum(self._data == ord("\n"), dtype=np.uint32)
        triples = _triples(self._data)
        self._places = np.argsort(triples, kind="stable").astype(np.uint32)
        self._bounds = np.append(0, np.cumsum(np.bincount(triples, minlength=1 << 16)))

    def holding(self, word: str) -> Records:
        """Whether each text has it. It is folded already, and has no line end."""
        wanted = _bytes_of(word)
        starts = self._candidates(wanted)
        for offset, byte in enumerate(wanted.tolist()):
            is_there = self._data.take(starts + offset, mode="clip") == byte
            starts = starts if is_there.all() else starts[is_there]
        found = np.zeros(self._count, bool)
        found[self._lines.take(starts)] = True
        return found

    def _candidates(self, wanted: Records) -> Records:
        if len(wanted) < 3:
            head = self._data[:-1] == wanted[0]
            return np.flatnonzero(head & (self._data[1:] == wanted[1]) if wanted[1:].size else head)
        triples = _triples(wanted).astype(np.intp)
        lows, highs = self._bounds[triples], self._bounds[triples + 1]
        rarest = int((highs - lows).argmin())
        starts = self._places[lows[rarest] : highs[rarest]].astype(np.intp) - rarest
        return starts.compress(starts >= 0)
