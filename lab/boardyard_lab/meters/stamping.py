# SPDX-License-Identifier: Apache-2.0
"""Times for readings that are taken one by one, each known only to lie between two moments."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from boardyard_lab.errors import LabError
from boardyard_lab.meters.conversion import Conversion
from boardyard_lab.meters.protocol import SILENCE_LIMIT_S, SampleBlock

_GAP_INTERVALS = 5


class Round(NamedTuple):
    """A reading of each input, all taken between two moments."""

    before_ns: int
    after_ns: int
    readings: Sequence[float]


def gap_limit_ns(gap_ms: float | None, interval_ns: int) -> int:
    return round(gap_ms * 1e6) if gap_ms else _GAP_INTERVALS * interval_ns


class Stamper:
    """Leaves a gap at a step longer than `gap_ns`, and in place of a round that took longer.

    `update_ns` is for an instrument that gives the latest of its own readings. Such a reading may
    be an interval old, and be the mean over the interval before.
    """

    def __init__(self, conversion: Conversion, gap_ns: int, update_ns: int = 0) -> None:
        self._conversion = conversion
        self._gap_ns = gap_ns
        self._age_ns = update_ns * 3 // 2
        self._last_ns: int | None = None
        self._slow_since_ns: int | None = None

    def blocks(self, rounds: Sequence[Round]) -> Iterator[SampleBlock]:
        if not (timely := [each for each in rounds if self._is_timely(each)]):
            return
        earliest_ns = np.array([each.before_ns for each in timely]) - self._age_ns
        errors_ns = (np.array([each.after_ns for each in timely]) - earliest_ns + 1) // 2
        times_ns = earliest_ns + errors_ns
        values = self._conversion.values(np.transpose([each.readings for each in timely]))
        after_gap = np.diff(times_ns, prepend=self._last_ns or times_ns[0]) > self._gap_ns
        self._last_ns = int(times_ns[-1])
        for part in np.split(np.arange(len(timely)), np.flatnonzero(after_gap[1:]) + 1):
            yield SampleBlock(
                start_ns=int(times_ns[part[0]]),
                values=values[:, part],
                times_ns=times_ns[part],
                stamp_error_ns=int(errors_ns[part].max()),
                after_gap=bool(after_gap[part[0]]),
            )

    def _is_timely(self, taken: Round) -> bool:
        took_ns = taken.after_ns - taken.before_ns
        if took_ns <= self._gap_ns:
            self._slow_since_ns = None
            return True
        if self._slow_since_ns is None:
            self._slow_since_ns = taken.after_ns
        if taken.after_ns - self._slow_since_ns > SILENCE_LIMIT_S * 1e9:
            raise LabError(
                f"A round of the meter's readings takes {took_ns / 1e6:.0f} ms, but "
                f"{self._gap_ns / 1e6:g} ms without one is a gap. Raise its 'gap_ms'."
            )
        return False
