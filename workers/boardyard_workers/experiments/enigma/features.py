# SPDX-License-Identifier: Apache-2.0
"""What an observer in Linux can tell about each disk's share of one activity."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from boardyard_workers.experiments.enigma.service import Saw, Sightings

_FIRST_CALLS, _CALL_KINDS, _REQUEST_KINDS = 12, 5, 6
_SHAPE = ["kind", "file", "start", "count"]


class Onlooker:
    """It remembers every stream of calls that it has seen, since a new one is suspect."""

    def __init__(self) -> None:
        self._times_seen: Counter[bytes] = Counter()
        self._last_seen: dict[bytes, int] = {}
        self._activities = 0

    def look(self, sightings: Sightings, disks: Sequence[int]) -> NDArray[np.float64]:
        """A row for each disk. Its second half is the first, less the mean of all disks."""
        calls, requests, exchanges = (
            sightings[sightings["what"] == what] for what in (Saw.CALL, Saw.REQUEST, Saw.EXCHANGE)
        )
        streams = [calls[calls["disk"] == disk] for disk in disks]
        shapes = [np.array(stream[_SHAPE].tolist(), np.int64).tobytes() for stream in streams]
        rows = np.array(
            [
                [
                    self._times_seen[shape],
                    self._activities - self._last_seen.get(shape, np.nan),
                    shapes.count(shape),
                    *_of_calls(stream),
                    *_of_requests(requests[requests["disk"] == disk]),
                    *_of_gaps(stream, exchanges),
                ]
                for disk, stream, shape in zip(disks, streams, shapes, strict=True)
            ],
            np.float64,
        )
        self._times_seen.update(shapes)
        self._last_seen.update(dict.fromkeys(shapes, self._activities))
        self._activities += 1
        return np.hstack((rows, rows - np.nan_to_num(rows).mean(axis=0)))


def _spread(values: NDArray[np.generic]) -> list[float]:
    numbers = values.astype(np.float64)
    return [numbers.min(), numbers.mean(), numbers.max()] if len(numbers) else [np.nan] * 3


def _of_calls(calls: Sightings) -> list[float]:
    first = np.full((_FIRST_CALLS, len(_SHAPE) + 1), np.nan)
    for row, call in zip(first, calls, strict=False):
        row[:] = call[[*_SHAPE, "took_ns"]].tolist()
    return [
        len(calls),
        *np.bincount(calls["kind"], minlength=_CALL_KINDS),
        *np.bincount(calls["kind"], calls["count"], _CALL_KINDS),
        *(each for field in ("file", "start", "took_ns") for each in _spread(calls[field])),
        *_spread(np.diff(calls["start"].astype(np.int64))),
        *first.flat,
    ]


def _of_requests(requests: Sightings) -> list[float]:
    by_kind = (requests[requests["kind"] == kind] for kind in range(_REQUEST_KINDS))
    return [
        number
        for each in by_kind
        for number in (
            len(each),
            each["count"].sum(),
            *_spread(each["start"]),
            *_spread(each["took_ns"]),
        )
    ]


def _of_gaps(calls: Sightings, exchanges: Sightings) -> list[float]:
    """The secure world's time after each round: would it fit these calls being the real ones?"""
    gaps = exchanges["took_ns"][1:].astype(np.float64)
    blocks = np.zeros(len(gaps))
    blocks[: len(calls)] = calls["count"][: len(gaps)]
    around_the_end = [
        gaps[at] if 0 <= at < len(gaps) else np.nan for at in range(len(calls) - 2, len(calls) + 2)
    ]
    varies = len(gaps) > 1 and blocks.std() and gaps.std()
    return [
        *_spread(gaps[blocks > 0]),
        *_spread(gaps[blocks == 0]),
        *around_the_end,
        around_the_end[1] / around_the_end[2],
        np.corrcoef(blocks, gaps)[0, 1] if varies else np.nan,
    ]
